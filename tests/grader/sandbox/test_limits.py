"""Each greedy cell runs under a generous limit, and is stopped by a tight one."""

import os
from dataclasses import replace
from pathlib import Path

import pytest

from grader._sandbox import Limits, Sandbox
from grader._sandbox.session import CUT
from tests.grader.sandbox.helpers import needs_sandbox, printed, shown

pytestmark = needs_sandbox
PRELUDE = "import mmap, os, tempfile, threading, time\nkept = 1"
GREEDY = {
    "memory": ("memory_mb", 200, "bytes(400 << 20);", "MemoryError"),
    "memory over children": (
        "memory_mb",
        100,
        "r, w = os.pipe()\nfor _ in range(3):\n    if not os.fork():\n"
        "        x = b'x' * (40 << 20); os.write(w, b'.'); time.sleep(60)\n    os.read(r, 1)",
        "100 MB of memory",
    ),
    "shared memory": ("memory_mb", 60, "m = mmap.mmap(-1, 70 << 20)\nm[::4096] = b'x' * (70 << 8)", "60 MB of memory"),
    "processes": ("processes", 4, "for _ in range(6):\n    os.fork() or time.sleep(60)", "more than 4 processes"),
    "zombies": ("processes", 4, "for _ in range(6):\n    os.fork() or os._exit(0)", "more than 4 processes"),
    "threads": (
        "processes",
        4,
        "for _ in range(6):\n    threading.Thread(target=time.sleep, args=[60]).start()",
        "more than 4 processes",
    ),
    "one file": ("file_mb", 1, "open('big', 'wb').write(bytes(3 << 20))", "File too large"),
    "many files": ("disk_mb", 2, "for n in 'abc': open(n, 'wb').write(bytes(1 << 20))", "2 MB of files"),
    "deleted files": ("disk_mb", 2, "f = tempfile.TemporaryFile(); f.write(bytes(3 << 20))", "2 MB of files"),
}


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox() as sandbox:
        yield sandbox


@pytest.mark.parametrize("case", GREEDY)
def test_a_limit_stops_the_cell_and_spares_the_rest(case, sandbox):
    field, most, source, reason = GREEDY[case]
    with sandbox.session() as session:
        assert session.run(f"{PRELUDE}\n{source}\ntime.sleep(0.15)").status == "ok"
    with sandbox.session(limits=replace(Limits(), **{field: most})) as session:
        session.run(PRELUDE)
        result = session.run(f"{source}\ntime.sleep(20)")
        assert reason in result.outputs[-1]["traceback"][-1]
        assert session.read("kept").value == 1


def test_processes_that_have_ended_do_not_count(sandbox):
    with sandbox.session(limits=Limits(processes=5)) as session:
        result = session.run("import os\nfor _ in range(15): os.system('echo x | cat')")
        assert (result.status, printed(result)) == ("ok", "x\n" * 15)


def test_a_crowd_of_processes_yields_the_processor(sandbox):
    with sandbox.session() as session:
        session.run("import subprocess\ncrowd = [subprocess.Popen(['sleep', '60']).pid for _ in range(6)]")
        priorities = [os.getpriority(os.PRIO_PROCESS, pid) for pid in session.read("crowd").value]
    assert priorities == [os.nice(0)] * 3 + [19] * 3


def test_files_that_were_given_do_not_count(sandbox):
    with sandbox.session({"data": bytes(3 << 20)}, limits=Limits(disk_mb=1)) as session:
        assert session.run("import time; time.sleep(0.3)").status == "ok"


def test_countless_empty_files_are_stopped(sandbox):
    with sandbox.session() as session:
        result = session.run(
            "import os, time\nopen('f', 'w')\nfor n in range(10_100): os.link('f', str(n))\ntime.sleep(20)"
        )
        assert "10000 files" in result.reason


def test_a_folder_too_deep_to_measure_is_stopped_and_removed(sandbox):
    with sandbox.session() as session:
        session.run("import os, time; folder = os.getcwd()")
        folder = session.read("folder").value
        result = session.run("for _ in range(1100): os.mkdir('deep', 0o300); os.chdir('deep')\ntime.sleep(20)")
        assert "cannot be measured" in result.reason
    assert not Path(folder).exists()


@pytest.mark.parametrize("flood", ["print('x' * 100_000)", "os.write(1, b'x' * 100_000)", "display('x' * 100_000)"])
def test_a_flood_of_output_is_cut_and_the_result_kept(flood, sandbox):
    with sandbox.session(limits=Limits(output_kb=64)) as session:
        result = session.run(f"import os\nfor _ in range(30): {flood}\n1.5")
        assert (printed(result)[:4], shown(result)) == (CUT, "1.5")
        assert len(str(result.outputs)) < 64 << 10
        assert printed(session.run("print('next')")) == "next\n"


def test_output_is_also_bounded_over_the_whole_session(sandbox):
    with sandbox.session(limits=Limits(output_kb=4)) as session:
        results = [session.run("display('x' * 1800); 2") for _ in range(60)]
    assert {shown(result) for result in results} == {"2"}
    assert (printed(results[0]), printed(results[-1]), len(results[-1].outputs)) == ("", CUT, 2)


def test_finishing_returns_regular_files_and_follows_no_link(sandbox, tmp_path):
    (tmp_path / "secret").write_text("key")
    with sandbox.session({"data/in.txt": b"in"}) as session:
        source = f"""
import os
open('out.txt', 'w').write('out')
os.mkfifo('pipe'); os.symlink({str(tmp_path)!r}, 'folder'); os.symlink('folder/secret', 'file')
"""
        assert session.run(source).status == "ok"
        assert session.finish() == {"data/in.txt": b"in", "out.txt": b"out"}
    with sandbox.session() as session:
        session.run(f"import os; os.chdir('..'); os.rmdir('work'); os.symlink({str(tmp_path)!r}, 'work')")
        assert session.finish() == {}
    assert (tmp_path / "secret").read_text() == "key"
