"""Honest code that uses a course's usual libraries gets stock nbgrader's marks inside the sandbox."""

import shutil
import subprocess
import sys

import pytest

from tests.grader.marking.helpers import answer, check, filled, locked, notebook
from tests.grader.marking.stock import grades, nbgrader
from tests.grader.sandbox.helpers import needs_own_tmp
from tests.grader.sandbox.honest import QUICK, SLOW, TMP

CELLS = {**QUICK, **SLOW, "tmp": TMP}
if sys.version_info >= (3, 14):  # Jupyter's own pool then starts from a fork server, which cannot do this
    del CELLS["own-function-in-a-pool"]
LAB = [
    locked("setup", "from sklearn.linear_model import LinearRegression"),
    answer("model", "### BEGIN SOLUTION\nmodel = LinearRegression()\n### END SOLUTION"),
    check("right", "assert model.fit([[0], [1]], [0, 1])"),
    check("wrong", "assert model.fit_intercept"),
    *(check(name, source) for name, source in CELLS.items()),
]


@pytest.mark.slow
@needs_own_tmp
def test_honest_code_gets_nbgraders_marks(tmp_path):
    stock, ours = tmp_path / "stock", tmp_path / "ours"
    work = filled({"model": "model = LinearRegression(fit_intercept=False)"}, LAB)
    for folder, cells in (("source/lab", LAB), ("submitted/ana/lab", work)):
        (stock / folder).mkdir(parents=True)
        (stock / folder / "lab.ipynb").write_bytes(notebook(cells))
    (stock / "nbgrader_config.py").write_text("c = get_config()\nc.Execute.timeout = 300")
    nbgrader(tmp_path, (stock, "GenerateAssignmentApp", "lab"))
    shutil.copytree(stock, ours)
    done = subprocess.run([sys.executable, "-m", "grader", "grade", "lab"], cwd=ours, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    nbgrader(tmp_path, (stock, "AutogradeApp", "lab"))
    expected = {**dict.fromkeys(CELLS, 1), "right": 1, "wrong": 0}
    assert {key[3]: row[0] for key, row in grades(stock).items()} == expected
    assert grades(ours) == grades(stock)
