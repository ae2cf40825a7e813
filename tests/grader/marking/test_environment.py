"""Points that the grader's environment may have cost are held. Ordinary mistakes are not."""

import subprocess
import sys

import pytest

from grader._course.settings import LimitSettings
from grader._judge.submission import mark_submission
from tests.grader.marking.helpers import FULL, answer, cell, check, filled, job, keys, place, points
from tests.grader.sandbox.helpers import needs_sandbox

pytestmark = needs_sandbox
TIGHT = LimitSettings(cell_seconds=1, file_mb=1, memory_mb=200)


def doubling(*lines):
    return "import os, sys, time\ndef double(x):\n" + "".join(f"    {line}\n" for line in lines)


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("input()", "asks-for-input"),
        ("import not_installed", "missing-module"),
        ("from numpy import removed_long_ago", "missing-module"),
        ("open('/home/ana/data.csv')", "refused"),
        ("import socket; socket.socket()", "refused"),
        ("os.system('echo x > /usr/lib/not-ours'); return 0", "refused"),
        ("open('big', 'wb').write(bytes(3 << 20))", "over-limit"),
        ("bytes(400 << 20)", "over-limit"),
        ("os._exit(0)", "over-limit"),
        ("time.sleep(60)", "too-slow"),
        ("for _ in range(10**10): pass", "too-slow"),
        ("import queue\n    while True: queue.Queue().get()", "too-slow"),
        ("import multiprocessing; multiprocessing.Pool(-1)", "unexplained"),
        ("import tarfile; tarfile.open(mode='r:no-such-codec', name='x')", "unexplained"),
        ("try: import not_installed\n    except ImportError: raise ValueError from None", "missing-module"),
        ("try: import not_installed\n    except ImportError: return 0", "caught-failure"),
        ("try: input()\n    except: return 0", "caught-failure"),
        ("try: bytes(400 << 20)\n    except Exception: return 0", "caught-failure"),
        ("try: open('/home/ana/data.csv')\n    except OSError: return 0", "caught-failure"),
        ("os.system('not_installed'); return 0", "caught-failure"),
        ("return np.NaN", "unexplained"),
        ("try: int('a')\n    except ValueError: return 0", None),
        ("try: os.mkdir('.')\n    except OSError: return 0", None),
        ("raise ValueError('see http://example.org')", None),
        ("return np.tahn(x)", None),
        ("return x + 2", None),
        ("return y", None),
        ("return np.ones(3) @ x", None),
        ("return np.linalg.inv(np.zeros((2, 2)))", None),
        ("return np.stack([x, [1]])", None),
        ("return double(x)", None),
        ("raise RuntimeError('to do')", None),
        ("sys.exit()", None),
        ("return (", None),
        ("while x is not None: print(np.linalg.norm(x))", None),
        ("import itertools\n    for _ in itertools.count(): pass", None),
    ],
)
def test_a_loss_is_held_unless_it_is_plainly_the_students(sandbox, body, reason):
    outcome = mark_submission(job(filled(double=doubling(body)), limits=TIGHT), sandbox)
    assert keys(outcome.reasons) == ([reason] if reason else [])
    assert points(outcome) == {**FULL, "double-test": None if reason else 0}
    assert not outcome.held([("hw", "double-test")])


@pytest.mark.parametrize(
    ("scratch", "own", "expected"),
    [
        ("import seaborn_of_old as sns\nsns.set()", "total = 5", 0),
        ("name = input()", "total = 5", 0),
        ("!pip --version > /dev/null; false", "total = 5", 0),
        ("1 / 0", "total = 5", 0),
        ("import not_installed\nsix = 6", "total = six", None),
        ("six = 5\nsix += int(input())\ndef f(): return six", "total = globals().get('six')", None),
        ("import not_installed\nfor six in [6]: pass", "def f(): return six\ntotal = f()", None),
        ("import not_installed", "total = 6", 3),
    ],
)
def test_an_added_cell_holds_only_what_may_depend_on_it(sandbox, scratch, own, expected):
    cells = filled(total=own)
    cells.insert(5, cell(scratch))
    assert points(mark_submission(job(cells), sandbox)) == {**FULL, "total-test": expected}


@pytest.mark.parametrize(
    ("before", "after", "own", "reasons"),
    [
        ("import os, not_installed", "", "x = 0", ["missing-module"]),
        ("import os, not_installed", "", "x = 1", []),
        ("open('../../data.csv')", "", "x = 0", ["refused"]),
        ("import numpy as np\nnp.ones(1).floating_point", "", "x = 0", ["provided-cell-failed"]),
        ("", "1 / 0", "x = 0", ["provided-cell-failed"]),
        ("from google.colab import drive", "", "x = 0", []),
        ("try: import not_installed\nexcept ImportError: pass", "!not_installed", "x = 0", []),
        ("", "print(1 / x)", "x = 0", []),
        ("", "print(x)", "pass", []),
    ],
)
def test_a_provided_cell_that_fails_by_itself_holds_the_losses_below(sandbox, before, after, own, reasons):
    issued = [cell(before), answer("a"), cell(after), check("t", "assert x == 1")]
    outcome = mark_submission(job(filled({"a": own}, issued), issued), sandbox)
    assert (keys(outcome.reasons), outcome.retry) == (reasons, bool(reasons))


@pytest.mark.slow
@pytest.mark.parametrize(
    "pool",
    [
        "import multiprocessing\ntotal = multiprocessing.Pool(2).map(f, [0])",
        "import concurrent.futures as c\ntotal = c.ThreadPoolExecutor(2).submit(f, 0).result()",
        "import joblib\ntotal = joblib.Parallel(n_jobs=2)(joblib.delayed(f)(x) for x in [0, 1])",
    ],
)
def test_an_ordinary_mistake_stays_one_in_a_pool(sandbox, pool):
    function = "def f(x):\n    try: int('a')\n    except ValueError: pass\n    return 1 / x\n"
    outcome = mark_submission(job(filled(total=function + pool)), sandbox)
    assert (outcome.reasons, points(outcome)["total-test"]) == ((), 0)
    assert b"ZeroDivisionError" in outcome.notebooks["hw.ipynb"]


@pytest.mark.parametrize(("saved", "expected"), [([], None), ([{"output_type": "error"}], 0)])
def test_a_cell_that_ran_with_the_students_own_libraries_is_held(sandbox, saved, expected):
    cells = filled(total="total = np.ones(6).of_another_version()")
    cells[place(cells, "total")] |= {"execution_count": 3, "outputs": saved}
    assert points(mark_submission(job(cells), sandbox))["total-test"] == expected


def test_a_library_that_breaks_as_it_is_imported_is_held(sandbox):
    broken = "exec(compile('int(None)', 'library.py', 'exec'), {'__name__': 'library'})"
    assert keys(mark_submission(job(filled(total=broken)), sandbox).reasons) == ["unexplained"]


ON_A_SMALL_DISK = """
import pathlib, sys
from grader._judge.submission import mark_submission
from grader._sandbox import Sandbox
from tests.grader.marking.helpers import filled, job, keys, points
filler = pathlib.Path(sys.argv[1], "filler")
filler.write_bytes(bytes(5 << 20))
saves = "np.save('a', np.ones(500_000))\\ntotal = 6"
hides = "try:\\n    np.save('a', np.ones(500_000)); total = 6\\nexcept Exception:\\n    total = 0"
with Sandbox() as sandbox:
    for _ in range(2):
        for source in saves, hides:
            outcome = mark_submission(job(filled(total=source)), sandbox)
            print(*keys(outcome.reasons), outcome.retry, points(outcome)["total-test"])
        filler.unlink(missing_ok=True)
"""


def test_a_full_disk_is_held_and_does_not_stick(tmp_path):
    mount = ["unshare", "-Urm", "sh", "-c", 'mount -t tmpfs -o size=8m none "$0" && TMPDIR="$0" "$@"', tmp_path]
    if subprocess.run([*mount, "true"], capture_output=True).returncode:
        pytest.skip("this system lets no process mount a small disk of its own")
    done = subprocess.run([*mount, sys.executable, "-c", ON_A_SMALL_DISK, tmp_path], capture_output=True, text=True)
    assert done.stdout.splitlines() == ["disk-full True None"] * 2 + ["False 3"] * 2, done.stderr
