import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from grader._homework.run import cluster
from tests.grader.grading.helpers import GABARITO, HALF_RIGHT, RIGHT, hand_in, points, sql, stock_totals

distributed = pytest.importorskip("distributed")

SERVE = """
import asyncio, sys
from distributed import Scheduler, Worker

async def serve(role, file):
    shared = dict(host="127.0.0.1", port=0, dashboard=False, dashboard_address="127.0.0.1:0", scheduler_file=file)
    async with Scheduler(**shared) if role == "scheduler" else Worker(nthreads=1, **shared) as node:
        await node.finished()

asyncio.run(serve(*sys.argv[1:]))
"""


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    """A scheduler and two worker processes that know nothing of the course folder."""
    home = tmp_path_factory.mktemp("cluster")
    file = home / "scheduler.json"
    with ExitStack() as stack:
        nodes = []
        for role in ("scheduler", "worker", "worker"):
            command = [sys.executable, "-c", SERVE, role, str(file)]
            nodes.append(
                stack.enter_context(subprocess.Popen(command, cwd=home, env={**os.environ, "TMPDIR": str(home)}))
            )
            stack.callback(nodes[-1].kill)
        client = stack.enter_context(distributed.Client(scheduler_file=str(file), timeout=180, set_as_default=False))
        client.wait_for_workers(2, timeout=180)
        yield client, nodes[1:]


def test_marks_equal_a_local_runs_though_a_worker_is_killed(dask, ungraded, graded_template):
    client, workers = dask
    expected = points(graded_template)
    for number in range(10):
        hand_in(ungraded, f"s{number}", f"import time; time.sleep(0.3)\n{HALF_RIGHT if number % 2 else RIGHT}")
        expected[f"s{number}"] = 2 if number % 2 else 8
    # Only the sandbox stops this one from earning its points.
    hand_in(ungraded, "spy", f"open({str(ungraded / 'gradebook.db')!r}).close()\n{RIGHT}")
    expected["spy"] = "needs-review"
    command = [*GABARITO, "grade", "hw", "--json", "--scheduler", client.scheduler.address]
    with subprocess.Popen(command, cwd=ungraded, stdout=subprocess.PIPE, text=True) as run:
        while not (list(ungraded.glob("results/hw/*.json")) and all(client.processing().values())):
            assert run.poll() is None
            time.sleep(0.05)
        workers[0].kill()
        assert not (ungraded / "results/hw/spy.json").exists()
        report = json.loads(run.communicate(timeout=300)[0])
    assert (report["graded"], len(report["students"])) == (14, 15)
    assert points(ungraded) == expected
    assert len(stock_totals(ungraded)) == 14 and sql(ungraded, "select count(*) from grade") == [(3 * 14,)]
    for file in ("autograded/bo/hw/p1.ipynb", "feedback/bo/hw/p1.html"):
        assert (ungraded / file).read_bytes() == (graded_template / file).read_bytes()


def test_a_worker_with_other_code_is_refused(dask, ungraded, gabarito, monkeypatch):
    monkeypatch.setattr(cluster, "own_code", lambda personal: "an older reference")
    address = dask[0].scheduler.address
    assert "another version" in gabarito("grade", "hw", "--scheduler", address, cwd=ungraded, expect=2).err
    assert not list(ungraded.glob("results/hw/*.json"))


def test_a_malformed_address_is_named(ungraded, gabarito):
    assert "pigeon://" in gabarito("grade", "hw", "--scheduler", "pigeon://127.0.0.1", cwd=ungraded, expect=2).err
