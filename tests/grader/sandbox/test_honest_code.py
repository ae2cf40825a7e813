"""What honest notebooks do works in the sandbox. The slow cells are compared with nbgrader in marking/."""

import os
from pathlib import Path

import pytest

from grader._sandbox import Sandbox
from tests.grader.sandbox.helpers import needs_own_tmp, needs_sandbox, shown
from tests.grader.sandbox.honest import QUICK, TMP

pytestmark = needs_sandbox


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox() as sandbox:
        yield sandbox


def test_threads_processes_and_asyncio(sandbox):
    with sandbox.session() as session:
        for name, source in QUICK.items():
            result = session.run(source)
            assert (result.status, result.cause) == ("ok", ""), (name, result)
        session.run("def in_the_loop(): return asyncio.get_running_loop().is_running()")
        assert session.call("in_the_loop").value is True


def test_an_endless_loop_is_interrupted_inside_the_event_loop_too(sandbox):
    with sandbox.session() as session:
        result = session.run("import asyncio\nkept = 1\nwhile True: pass", seconds=0.5)
        assert (result.status, result.cause, shown(session.run("await asyncio.sleep(0, kept)"))) == ("timeout", "", "1")


@needs_own_tmp
def test_each_session_has_a_tmp_of_its_own(sandbox):
    name = f"/tmp/gabarito-test-{os.getpid()}"
    with sandbox.session_for([TMP], {}) as first, sandbox.session_for([], {"mine.py": b"'/tmp/x'"}) as second:
        assert first.run(f"{TMP}\nopen({name!r}, 'w').close()").status == "ok"
        assert shown(second.run(f"import os; open('/tmp/x', 'w').close(); os.path.exists({name!r})")) == "False"
        assert not Path(name).exists()
