import contextlib
import json
import os
import sysconfig
from dataclasses import dataclass

import pytest
from hypothesis import settings

from grader.cli import main

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]  # stock nbgrader runs `alembic`
for name in ("GABARITO_SECRET", "GABARITO_DATABASE_URL"):
    os.environ.pop(name, None)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")

# These start stock nbgrader, servers, workers or large libraries, or grade a class, in nearly every test.
SLOW_FILES = {
    "test_accidents.py",
    "test_check.py",
    "test_cluster.py",
    "test_crashes.py",
    "test_demo.py",
    "test_environment.py",
    "test_gradescope.py",
    "test_installs.py",
    "test_instant.py",
    "test_launcher.py",
    "test_launches.py",
    "test_limits.py",
    "test_members.py",
    "test_owners.py",
    "test_paper.py",
    "test_parity.py",
    "test_passback.py",
    "test_reviews.py",
    "test_similarity.py",
    "test_stock.py",
    "test_stock_nbgrader.py",
    "test_two_servers.py",
    "test_workflows.py",
}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks the slow tests. The longest files start first, so that the workers finish together."""
    for item in items:
        if item.path.name in SLOW_FILES or "postgresql" in item.name:
            item.add_marker(pytest.mark.slow)
    items.sort(key=lambda item: (not item.path.name.endswith("browser.py"), item.path.name not in SLOW_FILES))


@dataclass(frozen=True)
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def gabarito(capsys, tmp_path):
    """Runs a command in this process, in `cwd`, and checks its exit code unless `expect` is None."""

    def run(*arguments, cwd=tmp_path, expect=0):
        capsys.readouterr()
        with contextlib.chdir(cwd), pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        result = Run(stopped.value.code or 0, *capsys.readouterr())
        assert expect in (None, result.code), result.out + result.err
        return result

    return run
