"""However Gabarito is installed, and wherever the course lies, neither can be read."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import venv
from pathlib import Path

import pytest

import grader
from tests.grader.sandbox.helpers import needs_sandbox

pytestmark = needs_sandbox
SOURCE = Path(grader.__file__).parents[1]
PROBE = """
import json, sys
from grader._sandbox import Sandbox
courses, paths = json.loads(sys.argv[1])
with Sandbox(hidden=courses) as sandbox, sandbox.session({"reference.py": b"mine = 1"}) as session:
    assert session.run("import neighbour, reference; reference.mine").status == "ok"
    assert session.run("import assignments").status == "error"
    print(json.dumps([path for path in paths if session.run(f"open({path!r})").status == "ok"]))
"""


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


@pytest.mark.parametrize("editable", [False, True], ids=["wheel in the course folder", "checkout holding all"])
def test_only_libraries_are_readable(editable, tmp_path):
    prefix = tmp_path / ".venv" if editable else tmp_path
    venv.create(prefix, symlinks=True)
    libraries = next(prefix.glob("lib/python*/site-packages"))
    home = tmp_path if editable else libraries
    for package in ("grader/_sandbox", "reference"):
        shutil.copytree(SOURCE / package, home / package)
    for package in ("grader", "assignments"):
        write(home / package / "__init__.py")
    shutil.copy(SOURCE / "assignments" / "_errors.py", home / "assignments" / "internal.py")
    shutil.copy(SOURCE / "grader" / "_limits.py", home / "grader")
    write(libraries / "gabarito-0.dist-info" / "METADATA")
    write(libraries / "paths.pth", f"{sysconfig.get_path('purelib')}\n{tmp_path}\n")
    (libraries / "shortcut").symlink_to(home / "reference")
    courses = [tmp_path / "demo" if editable else tmp_path, prefix / "share" / "course", libraries / "course"]
    neighbour = write(libraries / "neighbour.py")
    secrets = [
        home / "reference" / "__init__.py",
        home / "assignments" / "internal.py",
        libraries / "shortcut" / "__init__.py",
        write(home / "reference" / "__pycache__" / "rnn.pyc"),
        write(tmp_path / ".git" / "objects" / "pack"),
        *(write(course / ".gabarito-secret") for course in courses),
    ]
    argument = json.dumps([courses, [neighbour, *secrets]], default=str)
    done = subprocess.run([prefix / "bin" / "python", "-P", "-c", PROBE, argument], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == [str(neighbour)]


@pytest.mark.skipif(not shutil.which("setpriv") or os.geteuid() != 0, reason="the other tests already ran as a user")
def test_the_guards_and_limits_also_hold_for_an_ordinary_user():
    user = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
    if subprocess.run([*user, "env", sys.executable, "-c", "import grader"], capture_output=True).returncode:
        # Python is in root's home: let this user read it. That only makes the guards' work harder.
        user += ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]
    files = [Path(__file__).with_name(name) for name in ("test_guards.py", "test_limits.py")]
    with tempfile.TemporaryDirectory() as home:
        os.chown(home, 65534, 65534)
        done = subprocess.run(
            [*user, sys.executable, "-m", "pytest", "-q", "--noconftest", "-p", "no:cacheprovider", *files],
            env={"PATH": os.environ["PATH"], "HOME": home, "TMPDIR": home, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
            cwd=SOURCE,
            capture_output=True,
            text=True,
        )
    assert done.returncode == 0, done.stdout + done.stderr
