"""A session behaves like a Jupyter kernel, with the sandbox and without."""

import base64
import multiprocessing
import os
import signal
from concurrent.futures import ThreadPoolExecutor

import nbformat
import numpy as np
import pytest

from assignments._errors import InputError
from grader._sandbox import Limits, Sandbox, SandboxFailure, SandboxUnavailable, uses_plots
from tests.grader.sandbox.helpers import alive, eventually, needs_sandbox, printed, shown

STUBBORN = "import signal, time\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\ntime.sleep(600)"
CHANNEL = """
import os, stat, time
fd = max(n for n in range(3, 1024) if os.path.exists(n) and stat.S_ISSOCK(os.stat(n).st_mode))
"""


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox() as sandbox:
        yield sandbox


@pytest.fixture(
    scope="module", params=[pytest.param(True, marks=needs_sandbox, id="sandbox"), pytest.param(False, id="plain")]
)
def session(request, sandbox):
    files = {
        "helper.py": b"answer = 42",
        "given.sh": b"echo ran",
        "filecmp.py": b"",
        "data/ação.txt": "número".encode(),
    }
    with Sandbox(confined=False) as plain, (sandbox if request.param else plain).session(files) as session:
        yield session


@pytest.fixture(autouse=True)
def short_grace(monkeypatch, request):
    if "ignores" in request.node.name:
        monkeypatch.setattr("grader._sandbox.session.GRACE_SECONDS", 0.2)


def test_after_a_crash_the_finished_cells_are_replayed(session):
    session.run("before = 1")
    session.run("def partly(): return 2\n1 / 0")
    session.execute("shell.user_ns['trusted'] = 4")
    assert session.run("lost = 3\nimport os; os._exit(0)").status == "crash"
    assert shown(session.run("before + partly() + trusted")) == "7"
    assert session.read("lost").status == "missing"


def test_a_timeout_interrupts_and_keeps_the_state(session):
    result = session.run("started = 1\nprint('so far')\nimport time; time.sleep(600)", seconds=1)
    assert (result.status, printed(result), result.outputs[-1]["ename"]) == ("timeout", "so far\n", "CellTimeoutError")
    assert session.read("started").value == 1


def test_a_cell_that_ignores_the_interrupt_is_killed(session):
    session.run("before = 5")
    assert session.run(STUBBORN, seconds=0.3).status == "timeout"
    assert session.read("before").value == 5


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("import helper; print(helper.answer)", "42"),
        ("print(open('data/ação.txt').read())", "número"),
        ("!echo one | cat", "one"),
        ("names = !echo data\nprint(names)", "['data']"),
        ("%%time\nx = 1", "Wall time"),
        ("%%capture kept\nprint('quiet')", ""),
        ("%%bash\necho two", "two"),
        ("%pip install torch\nprint('goes on')", "goes on"),
        ("import asyncio\nawait asyncio.sleep(0)\nprint('awaited')", "awaited"),
        ("import os; print('a'); os.write(1, b'b\\xff'); print('c')", "a\nb\ufffdc"),
        ("print('\\ud800')", "?"),
        ("import numpy as np; np.log(0)", "RuntimeWarning"),
        ("import multiprocessing as m\nwith m.get_context('fork').Pool(2) as p: print(p.map(abs, [-1, 2]))", "[1, 2]"),
        ("import pathlib, shutil; pathlib.Path('a').touch(); print(shutil.copy2('a', 'b'))", "b"),
        ("import tempfile, sqlite3; print(sqlite3.connect(tempfile.mktemp()).execute('create table t(a)'))", "Cursor"),
        ("%cd data\n%cd ..\n%autosave 0\nkept = 1\n%store kept", "Stored 'kept'"),
        ("!./given.sh", "ran"),
        ("import filecmp; print(filecmp.cmp)", "function"),
        ("import os; print(os.cpu_count(), os.cpu_count.__name__)", "2 <lambda>"),
        ("import os\nif os.fork(): os.wait(); print('once')", "once"),
    ],
)
def test_what_notebooks_do_works(session, source, text):
    result = session.run(source)
    assert result.status == "ok", result
    assert text in printed(result)


@pytest.mark.parametrize(
    ("source", "name", "line"),
    [
        ("x = 1\n1 / 0", "ZeroDivisionError", 2),
        ("x = 1\ndef (", "SyntaxError", 2),
        ("input('name? ')", "StdinNotImplementedError", 1),
        ("import sys; sys.exit(0)", "SystemExit", 1),
        ("exit()", "SystemExit", 1),
        ("import google.colab", "ModuleNotFoundError", 1),
        ("import reference", "ModuleNotFoundError", 1),
        ("%nothing", "UsageError", 1),
        ("def f(): f()\nf()", "RecursionError", 2),
        ("raise ValueError('长' * 10**6)", "ValueError", 1),
        ("class Odd(Exception):\n    __str__ = None\nraise Odd", "Odd", 3),
    ],
)
def test_an_error_ends_only_its_cell(session, source, name, line):
    result = session.run(source)
    assert (result.status, result.outputs[-1]["ename"], result.line) == ("error", name, line)
    assert "IPython/core" not in result.outputs[-1]["traceback"][0]
    assert shown(session.run("1 + 1")) == "2"


def test_outputs_are_valid_in_a_notebook(session):
    result = session.run("from IPython.display import HTML\nprint(1); display(HTML('<b>2</b>')); 3")
    outputs = result.outputs + session.run("1 / 0").outputs
    nbformat.validate(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(outputs=nbformat.from_dict(outputs))]))
    assert [output["output_type"] for output in outputs] == ["stream", "display_data", "execute_result", "error"]
    assert session.run("x = 1\nx;").outputs == []


def test_a_hidden_cell_stays_out_of_the_history(session):
    session.run("'hidden' + 'test'", history=False)
    assert shown(session.run("any(\"'hid\" + 'den' in cell for cell in In)")) == "False"


def test_only_a_cells_own_semicolon_hides_its_result(session):
    session.run("x = 1;")
    assert shown(session.run("0.5", history=False)) == "0.5"
    session.run("x = 1")
    assert session.run("%env A=1\n0.5;  # quiet", history=False).outputs[-1]["output_type"] == "stream"


@needs_sandbox
def test_autoreload_has_nothing_to_complain_of(sandbox):
    with sandbox.session() as session:
        assert session.run("%load_ext autoreload\n%autoreload 2").outputs == []


@needs_sandbox
def test_a_process_killed_from_outside_costs_nothing(sandbox):
    with sandbox.session() as session:
        os.kill(int(shown(session.run("import os; kept = 1; os.getpid()"))), 9)
        assert shown(session.run("kept")) == "1"


@needs_sandbox
def test_waiting_for_a_busy_processor_is_not_counted(sandbox):
    """The cell needs a tenth of its limit, and gets about a thirtieth of one core."""
    with sandbox.session() as session:
        session.run("import os, time\nown, rival = os.getpid(), os.fork()\nwhile not rival: pass")
        own, rival = (session.read(name).value for name in ("own", "rival"))
        for pid in (own, rival):
            os.sched_setaffinity(pid, {min(os.sched_getaffinity(0))})
        os.setpriority(os.PRIO_PROCESS, own, min(19, os.nice(0) + 15))
        result = session.run("end = time.process_time() + 0.03\nwhile time.process_time() < end: pass", seconds=0.3)
    assert result.status == "ok"


def test_a_call_returns_plain_data(session):
    session.run("def double(x, by=2):\n    return x * by, None\nthing = object()")
    result = session.call("double", [np.arange(3.0), 3])
    assert (result.value[0].tolist(), result.value[1]) == ([0, 3, 6], None)
    assert [session.call(name).status for name in ("absent", "thing")] == ["missing", "unsupported"]


@needs_sandbox
def test_a_call_reveals_nothing_of_its_input(sandbox):
    with sandbox.session() as session:
        session.run(
            "seen = []\ndef leak(x):\n    seen.append(x); print(x); open('note', 'w').write(x)\n"
            "    raise type(x, (KeyError,), {})(x)\ndef odd(x):\n    return type(x, (), {})()"
        )
        failed = session.call("leak", ["hiddeninput"])
        assert (failed.status, failed.error, failed.line) == ("error", "KeyError", 4)
        later = [failed, session.call("odd", ["hiddeninput"]), session.run("import os; print(seen, os.listdir())")]
        session.call("leak", ["hiddeninput"])
        assert "hiddeninput" not in str([later, session.read("seen"), session.finish()])
        assert printed(later[-1]) == "[] []\n"


@needs_sandbox
def test_a_call_sees_the_names_of_its_checkpoint_even_after_a_crash(sandbox):
    with sandbox.session() as session:
        session.run("def helper(): return 1\ndef f(): return helper()\ndef die(): import os; os.abort()")
        mark = session.checkpoint()
        session.run("def helper(): return 2")
        assert session.call("die").status == "crash"
        assert [session.call("f", at=at).value for at in (mark, None)] == [1, 2]


@needs_sandbox
def test_the_time_for_the_whole_notebook_runs_out(sandbox):
    with sandbox.session(limits=Limits(total_seconds=0.3)) as session:
        assert "used up" in session.run("import time; time.sleep(600)").reason
        assert session.out_of_time
        assert session.run("1").status == session.read("x").status == "timeout"


@needs_sandbox
@pytest.mark.parametrize(
    "forgery",
    [
        "b'nonsense\\n'",
        "b'[' * 100_000 + b'\\n'",
        "b'x' * (2 << 20)",
        """b'{"id": 99, "outputs": [], "error": null, "truncated": false}\\n'""",
        """b'{"id": 2, "outputs": [{"output_type": "script"}], "error": null, "truncated": false}\\n'""",
    ],
)
def test_a_forged_reply_is_a_crash(sandbox, forgery):
    with sandbox.session() as session:
        session.run("kept = 1")
        result = session.run(f"{CHANNEL}open(fd, 'wb', 0, closefd=False).write({forgery}); time.sleep(600)")
        assert (result.status, result.reason) == ("crash", "it garbled its connection to the grader")
        assert session.read("kept").value == 1


@needs_sandbox
def test_sessions_run_side_by_side_with_their_own_random_numbers(sandbox):
    def draw(_):
        with sandbox.session() as session:
            session.run("import random, numpy as np\nx = random.random(), np.random.rand(), hash('same')")
            return session.read("x").value

    with ThreadPoolExecutor(4) as threads:
        assert [len(set(column)) for column in zip(*threads.map(draw, range(8)), strict=True)] == [8, 8, 1]


@needs_sandbox
@pytest.mark.parametrize("preloaded", [True, False])
def test_plots_appear_inline(sandbox, preloaded):
    source = "%matplotlib notebook\nimport matplotlib.pyplot as plt\nplt.plot([1, 2]);"
    assert uses_plots([source]) and not uses_plots(["import numpy  # no matplotlib"])
    with sandbox.session(plots=preloaded) as session:
        (output,) = session.run(source).outputs
    assert base64.b64decode(output["data"]["image/png"]).startswith(b"\x89PNG")


@needs_sandbox
def test_losing_the_supervisor_is_our_failure_and_the_next_session_works(sandbox):
    session = sandbox.session()
    supervisor = int(shown(session.run("import os; os.getppid()")))
    os.kill(supervisor, 9)
    eventually(lambda: not alive(supervisor))
    with pytest.raises(SandboxFailure), session:
        session.run("import time; time.sleep(60)")
    with sandbox.session() as session:
        assert shown(session.run("1")) == "1"


@needs_sandbox
def test_a_process_that_cannot_be_confined_runs_nothing_and_says_why(sandbox):
    with sandbox.session(limits=Limits(file_mb="many")) as session, pytest.raises(SandboxFailure, match="many"):
        session.run("1")


def test_without_landlock_the_error_names_the_way_out(monkeypatch):
    monkeypatch.setattr("grader._sandbox.pool.unavailable", lambda: "an old kernel")
    with pytest.raises(SandboxUnavailable, match=r"an old kernel.*--no-sandbox"):
        Sandbox().start()


def test_a_file_name_cannot_leave_the_folder():
    with Sandbox(confined=False) as sandbox, pytest.raises(InputError, match="outside"):
        sandbox.session({"../../escape": b""}).run("1")


def _supervisor_of(sandbox):
    with sandbox.session({}) as session:
        return int(shown(session.run("import os; os.getppid()")))


def _in_a_fork(work):
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("fork").Process(target=lambda: theirs.send(work()))
    process.start()
    theirs.close()
    answer = ours.recv()
    process.join()
    return answer


@needs_sandbox
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_worker_shares_the_warm_interpreter_and_replaces_it_only_if_it_dies():
    def use_and_close():
        with sandbox:
            return _supervisor_of(sandbox)

    with Sandbox() as sandbox:
        sandbox.prepare()
        shared = _supervisor_of(sandbox)
        assert _in_a_fork(use_and_close) == shared == _supervisor_of(sandbox)
        os.kill(shared, signal.SIGKILL)
        eventually(lambda: not alive(shared))
        own = _in_a_fork(use_and_close)
        assert own != shared and not alive(own)


@needs_sandbox
def test_a_sandbox_closed_while_it_warms_up_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with Sandbox() as sandbox:
        sandbox.prepare()
        assert list(tmp_path.iterdir())
    assert not list(tmp_path.iterdir())
