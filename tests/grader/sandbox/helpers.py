import subprocess
import time
from pathlib import Path

import pytest

from grader._sandbox import unavailable

needs_sandbox = pytest.mark.skipif(unavailable() is not None, reason=str(unavailable()))
needs_own_tmp = pytest.mark.skipif(
    unavailable() is not None or subprocess.run("unshare -Urm true", shell=True, capture_output=True).returncode != 0,
    reason="this system lets no process have its own mounts",
)


def printed(result):
    return "".join(output.get("text", "") for output in result.outputs)


def shown(result):
    assert result.status == "ok", result
    return result.outputs[-1]["data"]["text/plain"]


def alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] not in "ZX"
    except OSError:
        return False


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
