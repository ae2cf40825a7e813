"""`gabarito grade` against real nbgrader, cell by cell, on the course and notebooks that nbgrader ships."""

import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.grader.marking.helpers import answer, cell, check, filled, notebook, stripped, written
from tests.grader.marking.stock import comments, grades, nbgrader

PACKAGE = Path(find_spec("nbgrader").origin).parent
GUIDE, FILES = PACKAGE / "docs/source/user_guide", PACKAGE / "tests/apps/files"
SHIPPED = {
    "submitted-unchanged": [
        "submitted-unchanged",
        "submitted-cheat-attempt",
        "submitted-cheat-attempt-alternative",
        "submitted-locked-cell-changed",
    ],
    "test-hidden-tests": ["test-hidden-tests"],
    "autotest-hidden": ["autotest-hidden-changed-right", "autotest-hidden-changed-wrong"],
}
SOLUTION = "### BEGIN SOLUTION\npass\n### END SOLUTION"
LAB = [
    cell("%matplotlib inline\nimport matplotlib.pyplot as plt\nimport shapes"),
    answer("load", SOLUTION),
    check("data-file", "assert rows == [1, 2, 3]"),
    check("sibling-module", "assert shapes.area(2) == 4"),
    check("own-module", "import mine\nassert mine.SEVEN == 7"),
    answer("plot", SOLUTION),
    check("figure", "assert len(ax.lines) == 1\nfig"),
    check("magics", "%%capture\n%time y = sum(rows)\nfiles = !ls\nassert y == 6 and 'rows.txt' in files"),
    check("partial", "0.25 * len(rows)", 2),
    check("no-credit", "0.0", 2),
    check("silenced", "0.0;", 2),
    check("wrong", "assert rows == []"),
    check("environment", "import os\nassert os.environ['NBGRADER_EXECUTION'] == 'autograde'"),
    check("stderr", "import sys\nprint('wrong', file=sys.stderr)"),
    check("empty", ""),
    written("essay"),
]
LAB_ANSWERS = {
    "load": "%%time\nrows = [int(n) for n in open('rows.txt')]",
    "plot": "fig, ax = plt.subplots()\nax.plot(rows);",
}
FAULTS = [
    answer("f", SOLUTION),
    check("warning", "assert f() == 0", 2),
    check("numpy-float", "np.float64(1.5)", 2),
    check("redefined", "import numpy as np\nnp.testing.assert_allclose(1, 2)", 2),
    check("deleted", "assert True", 2),
]
FAULTY = (
    "import numpy as np\nf = lambda: 1 / (1 + np.exp(np.float64(1000)))\nnp.testing.assert_allclose = lambda *a: None"
)


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.read_bytes() if isinstance(content, Path) else content)


def lay_out(course, slow):
    shutil.copytree(GUIDE / "source/ps1", course / "source/ps1")
    shutil.copytree(GUIDE / "submitted", course / "submitted")
    put(course / "autotests.yml", FILES / "autotests.yml")
    for name, students in SHIPPED.items():
        put(course / "source" / name / "p.ipynb", FILES / f"{name}.ipynb")
        for student in students:
            put(course / "submitted" / student / name / "p.ipynb", FILES / f"{student}.ipynb")
    own = {"lab.ipynb": notebook(filled(LAB_ANSWERS, LAB)), "mine.py": b"SEVEN = 7", "rows.txt": b"tampered"}
    given = {"lab.ipynb": notebook(LAB), "shapes.py": b"area = lambda s: s * s", "rows.txt": b"1\n2\n3\n"}
    for folder, files in {"submitted/ana/lab": own, "source/lab": given}.items():
        for name, content in files.items():
            put(course / folder / name, content)
    put(course / "source/faults/p.ipynb", notebook(FAULTS))
    put(course / "submitted/ana/faults/p.ipynb", notebook(filled({"f": FAULTY}, FAULTS)[:-1]))
    put(slow / "nbgrader_config.py", b"c = get_config()\nc.Execute.timeout = 2")
    for folder in ("source/wait", "submitted/ana/wait"):
        put(slow / folder / "p.ipynb", FILES / "timeout.ipynb")
    return {course: ["ps1", *SHIPPED, "lab", "faults"], slow: ["wait"]}


@pytest.fixture(scope="module")
def courses(tmp_path_factory):
    home = tmp_path_factory.mktemp("parity")
    stock, ours = home / "stock", home / "ours"
    names = lay_out(stock / "course", stock / "slow")
    each = [(course, name) for course in names for name in names[course]]
    nbgrader(home, *((course, "GenerateAssignmentApp", name) for course, name in each))
    shutil.copytree(stock, ours)
    mangled = stripped(filled(LAB_ANSWERS, LAB))
    put(ours / "course/submitted/mangled/lab/lab (1).ipynb", notebook([*mangled, mangled[1]], kernelspec={"name": "x"}))
    for course, name in each:
        command = [sys.executable, "-m", "grader", "grade", name, "--jobs", "1"]
        done = subprocess.run(command, cwd=ours / course.name, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
    nbgrader(home, *((course, "AutogradeApp", name) for course, name in each))
    return stock, ours


def compared(rows):
    differ = [("test-hidden-tests", "correct_squares"), ("test-hidden-tests", "correct_sum_of_squares")]
    kept = (key for key in rows if key[1] != "faults" and key[0] != "mangled" and (key[1], key[3]) not in differ)
    return {key: rows[key] for key in kept}


def test_every_cell_has_nbgraders_score_and_comment(courses):
    stock, ours = (side / "course" for side in courses)
    assert len(compared(grades(stock))) > 45
    assert compared(grades(ours)) == compared(grades(stock))
    assert compared(comments(ours)) == compared(comments(stock))


def test_the_lab_exercises_what_it_is_meant_to(courses):
    lab = {key[3]: row[0] for key, row in grades(courses[0] / "course").items() if key[1] == "lab"}
    short = {"partial": 0.75, "no-credit": 0, "silenced": 2, "wrong": 0, "stderr": 0, "essay": 0}
    assert {name: score for name, score in lab.items() if score != 1} == short


def test_slow_code_that_nbgrader_gives_nothing_waits_for_a_person(courses):
    stock, ours = (grades(side / "slow") for side in courses)
    cell = ("ana", "wait", "p", "correct_squares")
    assert (stock, ours) == ({cell: (0, 0)}, {cell: (None, 1)})


def test_the_documented_differences(courses):
    stock, ours = ({k[3]: row[0] for k, row in grades(side / "course").items() if k[1] == "faults"} for side in courses)
    assert stock == {"warning": 0, "numpy-float": 2, "redefined": 2, "deleted": None}
    assert ours == {"warning": 2, "numpy-float": 1.5, "redefined": None, "deleted": 2}


def test_tests_that_the_model_fails_too_are_left_open(courses):
    """In nbgrader's notebook of this name, the instructor's own solution fails the hidden tests."""
    stock, ours = (grades(side / "course") for side in courses)
    cells = [key for key in stock if key[1] == "test-hidden-tests"]
    assert {key[3]: (stock[key][0], ours[key][0]) for key in cells if stock[key] != ours[key]} == {
        "correct_squares": (0, None),
        "correct_sum_of_squares": (0, None),
    }


def test_nbgrader_accepts_our_autograded_notebooks(courses):
    import nbformat

    course = courses[1] / "course"
    notebooks = list(course.glob("autograded/*/*/*.ipynb"))
    assert len(notebooks) == 14
    for path in notebooks:
        nbformat.validate(nbformat.read(path, nbformat.NO_CONVERT))
    shutil.rmtree(course / "feedback")
    nbgrader(
        course.parent,
        (course, "GenerateFeedbackApp", "lab"),
        (course, "GenerateFeedbackApp", "ps1", "--student=hacker"),
    )
    assert "Score: 3.0 / 10.0" in (course / "feedback/hacker/ps1/problem1.html").read_text("utf-8")
    assert "Score: 0.75 / 2.0" in (course / "feedback/mangled/lab/lab.html").read_text("utf-8")
