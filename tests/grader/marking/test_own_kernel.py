"""Work that was right on the student's machine is held, whatever hides the difference. Ordinary wrong work is not."""

import pytest

from grader._course.contents import read_checkpoints, read_folder
from grader._course.files import write_whole
from grader._judge.submission import mark_submission
from tests.grader.marking import personal
from tests.grader.marking.helpers import FULL, STUB, cell, filled, job, keys, notebook, place, points
from tests.grader.sandbox.helpers import needs_sandbox

pytestmark = needs_sandbox
CHECKPOINT = ".ipynb_checkpoints/hw-checkpoint.ipynb"
FALLS_BACK = "try:\n    import not_installed\n    six = 6\nexcept ImportError:\n    six = 0\n"
DECORATED = "import functools\n@functools.cache\ndef f():\n    try: open('absent.csv')\n    except OSError: return 0\n"
CAPTURED = "import subprocess\ntotal = len(subprocess.run('{}', shell=True, capture_output=True).stdout)"


@pytest.fixture
def total(sandbox, tmp_path):
    """The points for `total`, given its answer, a cell added above that, and other files."""

    def mark(own, above="", files=None):
        cells = filled(total=own)
        cells.insert(place(cells, "total"), cell(above))
        for name, content in {"hw.ipynb": notebook(cells), **(files or {})}.items():
            write_whole(tmp_path / name, content)
        read = read_folder(tmp_path)
        outcome = mark_submission(job(read, checkpoints=read_checkpoints(tmp_path, read)), sandbox)
        assert points(outcome)["double-test"] == FULL["double-test"]
        assert bool(outcome.reasons) == (points(outcome)["total-test"] is None)
        return points(outcome)["total-test"]

    return mark


@pytest.mark.parametrize(
    ("own", "files", "expected"),
    [
        (STUB, {CHECKPOINT: notebook(filled())}, None),
        (STUB, {".answer.py": b"total = 6"}, None),
        (STUB, {".ipynb_checkpoints/Untitled-checkpoint.ipynb": notebook([cell("total = 6")])}, None),
        (STUB, {CHECKPOINT: notebook(filled(total=STUB, double=STUB))}, 0),
        (STUB, {CHECKPOINT: notebook(filled(total="total = 5"))}, 0),
        (STUB, {CHECKPOINT: b"{", ".gitignore": b"*.pyc\n", ".DS_Store": b"\0", ".vscode/a.json": b'{"a": 1}'}, 0),
        ("total = 5", {CHECKPOINT: notebook(filled(total="total = 4"))}, 0),
        ("total = 5", {CHECKPOINT: notebook(filled()), ".old.py": b"total = 4"}, 0),
        ("total = 6", {CHECKPOINT: notebook(filled(total=STUB))}, 3),
    ],
)
def test_a_hidden_file_holds_only_an_answer_that_was_left_open(total, own, files, expected):
    assert total(own, files=files) == expected


def test_a_written_answer_that_is_only_in_a_checkpoint_is_held(sandbox):
    blank = job(filled(why="YOUR ANSWER HERE"), checkpoints={CHECKPOINT: notebook(filled())})
    assert [unread.file for unread in mark_submission(blank, sandbox).unread] == [CHECKPOINT]


@pytest.mark.parametrize(
    ("above", "own", "expected"),
    [
        ("%reset -f", "total = np.sum([1, 2, 3])", None),
        ("get_ipython().run_line_magic('reset', '-f')", "total = np.sum([1, 2, 3])", None),
        ("six = 6\ndel six", "total = six", None),
        ("", "total = 6\ndel total", None),
        ("%reset -f", "total = 5", 0),
        ("big = 1\ndel big", "total = 5", 0),
        ("", "parts = [1, 2, 3]\ndel parts[0]\ntotal = sum(parts)", 0),
        (
            "import os",
            "total = 0\nif os.path.exists('/home/ana/six'):\n    total = int(open('/home/ana/six').read())",
            None,
        ),
        ("", "total = 6 if type(get_ipython()).__name__ == 'ZMQInteractiveShell' else 0", None),
        ("import sys\nIN_JUPYTER = 'ipykernel' in sys.modules", "total = 0\nif IN_JUPYTER: total = 6", None),
        ("import os", "if not os.path.exists('plots'): os.mkdir('plots')\ntotal = 5", 0),
        ("", "total = 5 if True else 6", 0),
        ("import helper", "total = helper.six", None),
        ("", "from helper import six\ntotal = six", None),
        ("import helper", "total = 5", 0),
        ("try:\n    import fast\nexcept ImportError:\n    fast = None", "total = 6 if fast else 0", None),
        ("import math\n" + FALLS_BACK, "total = math.floor(5.5)", 0),
        (DECORATED, "total = f()", None),
        ("from contextlib import suppress", "total = 0\nwith suppress(Exception):\n    import not_installed", None),
        ("from contextlib import suppress", "total = 0\nwith suppress(Exception):\n    int('a')", 0),
        ("", CAPTURED.format("not_installed"), None),
        ("", "found = !not_installed\ntotal = len(found)", None),
        ("", CAPTURED.format("echo a"), 0),
        ("", "import multiprocessing.pool, xml.etree.ElementTree, zoneinfo\ntotal = 5", 0),
        ("", "total = np.of_another_version([6])", None),
        ("", "total = np.summ([6])", 0),
        ("", "total = np.ones(6).length", 0),
    ],
)
def test_what_may_have_run_differently_for_the_student(total, above, own, expected):
    assert total(own, above, {"helper.py": FALLS_BACK.encode()}) == expected


@pytest.mark.parametrize(
    ("own", "answer_ran", "expected"),
    [
        ("return x", 1, None),
        ("return x", 3, 0),  # it was changed after the test had passed
        ("return np.full_like(x, 2)", 1, 0),  # only the hidden test fails
    ],
)
def test_a_visible_test_that_was_saved_as_passing_is_held_if_it_fails_here(sandbox, own, answer_ran, expected):
    cells = filled(double=f"def double(x):\n    {own}")
    cells[place(cells, "double")]["execution_count"] = answer_ran
    cells[place(cells, "double-test")]["execution_count"] = 2
    assert points(mark_submission(job(cells), sandbox))["double-test"] == expected


def test_the_same_holds_in_a_personal_assignment(sandbox, class_):
    right = class_.n * 2
    jobs = [
        class_.job(class_.solved(twice=None), checkpoints={CHECKPOINT: notebook(class_.solved())}),
        class_.job(class_.solved(shift="one = 1\ndef shift(x):\n    return x + one\ndel one")),
        class_.job(class_.solved(twice=f"import os\ndoubled = {right - 1} + 1 if os.path.isdir('/home/ana') else 0")),
    ]
    for one, held in zip(jobs, ["twice", "shift", "twice"], strict=True):
        outcome = mark_submission(one, sandbox)
        assert personal.scores(outcome) == {**personal.FULL, held: None}
        assert keys(outcome.reasons) == ["unread-cell"]
