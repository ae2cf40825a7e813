"""The course in `examples/course` is verified, released, graded and sat."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from nbgrader.api import Gradebook
from packaging.requirements import Requirement

from assignments._verify.proof import prove
from grader._access.refusals import Refused
from grader._admin.create import create_course
from grader._ci.templating import requirement
from grader._course.files import write_whole
from grader._course.folder import Course
from grader._course.issued import read_issued
from grader._course.roster import Student, write_roster
from grader._homework.release import release
from grader._homework.run.grade import grade
from grader._quizzes import asking
from tests.grader.sandbox.helpers import needs_sandbox

EXAMPLE = Path(__file__).parents[1] / "examples/course"
GUIDE = Path(__file__).parents[1] / "docs/writing-exercises.md"
EXERCISES = sorted(folder.name for folder in (EXAMPLE / "exercises").iterdir())
STUDENTS = ("model", "other-way", "slips", "blank")

OTHER_RIDGE = """from sklearn import linear_model
class Ridge:
    def fit(self, X, y):
        self.model = linear_model.Ridge({alpha}, fit_intercept=False).fit(X, y)
        self.w = list(self.model.coef_)
        return self.model
    def predict(self, X):
        return self.model.predict(X)[:, None]"""
OTHER_CLASSIFIER = """import pandas as pd
def classify(X, y, X_test):
    return pd.Series(np.hypot(*X_test.T) {sign} np.hypot(*X.T).mean())"""


def answers(student, variants):
    def letters(exercise, *names):
        return [chr(ord("a") + variants[exercise].parts[0].order.index(name)) for name in names]

    alpha = variants["ridge"].given.alpha
    if student == "other-way":
        return {
            "ridge": OTHER_RIDGE.format(alpha=alpha),
            "classifier": OTHER_CLASSIFIER.format(sign=">"),
            "overfitting": f"overfitting = {set(letters('overfitting', 'penalty', 'more-data'))}",
            "model-selection": f"model_selection = {letters('model-selection', 'split', 'scale', 'tune', 'test')}",
            "name-the-method": "name_the_method = 'The LASSO.'",
        }
    return {
        "ridge": OTHER_RIDGE.format(alpha=2 * alpha),
        "classifier": OTHER_CLASSIFIER.format(sign="<"),
        "overfitting": f"overfitting = {letters('overfitting', 'penalty', 'more-data', 'more-features')}",
        "model-selection": f"model_selection = {letters('model-selection', 'scale', 'split', 'tune', 'test')}",
        "name-the-method": "name_the_method = 'Ridge'",
    }


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = create_course(tmp_path_factory.mktemp("example") / "course").root
    shutil.copytree(EXAMPLE, root, dirs_exist_ok=True)
    write_roster(root, [Student(student, f"Simulated {student}") for student in STUDENTS])
    course = Course.open(root)
    release(course, "models")
    for student in STUDENTS:
        folder = "solutions" if student == "model" else "handouts"
        notebook = json.loads((root / folder / student / "models/models.ipynb").read_bytes())
        variants = {
            each["exercise"]: course.bank.restore(each) for each in read_issued(root, "models", student).variants
        }
        cells = {cell["metadata"]["nbgrader"]["grade_id"]: cell for cell in notebook["cells"]}
        for exercise, source in answers(student, variants).items() if student in ("other-way", "slips") else ():
            cells[f"{exercise}-answer"]["source"] = f"# gabarito: answer {exercise}\n{source}"
        write_whole(root / "submitted" / student / "models/models.ipynb", json.dumps(notebook))
    return course


def scores(root, student):
    with Gradebook(f"sqlite:///{root}/gradebook.db") as gradebook:
        grades = gradebook.find_submission_notebook("models", "models", student).grades
        return {each.name.removesuffix("-check"): each.auto_score for each in grades}


@pytest.mark.slow
@pytest.mark.parametrize("exercise", EXERCISES)
def test_each_exercise_is_short_and_holds(exercise):
    assert all(path.read_text("utf-8").count("\n") <= 40 for path in (EXAMPLE / "exercises" / exercise).glob("*.py"))
    assert prove(EXAMPLE, exercise, seeds=2).faults == ()


def test_the_guide_teaches_from_these_files():
    guide = GUIDE.read_text("utf-8")
    for name in (f"{each}/exercise.py" for each in ("k-means-step", "best-shop", "ridge", "classifier")):
        lines = set((EXAMPLE / "exercises" / name).read_text("utf-8").splitlines())
        quoted = guide.partition(f"exercises/{name}")[2].partition("```python\n")[2].partition("```")[0]
        assert quoted and set(quoted.splitlines()) <= lines
    assert all(path.read_text("utf-8") in guide for path in EXAMPLE.glob("exercises/*/question.toml"))


@pytest.mark.slow
@needs_sandbox
def test_it_is_graded_with_diagnoses_and_stock_nbgrader_agrees(course):
    stock = shutil.copytree(course.root, course.root.with_name("stock"))
    totals = {mark.student: mark.points for mark in grade(course, "models").marks}
    assert [totals[student] for student in ("model", "other-way", "blank")] == [5, 5, 0]
    slips = scores(course.root, "slips")
    assert slips.pop("ridge") < 1
    assert slips == {"classifier": 0, "overfitting": 0.5, "model-selection": 0.6667, "name-the-method": 0}
    (page,) = (course.root / "feedback/slips/models").glob("*.html")
    for words in ("twice too strong", "0 and 1 are swapped", "More features let", "take part in", "the squares of"):
        assert words in page.read_text("utf-8")
    subprocess.run(
        [sys.executable, "-m", "nbgrader", "autograde", "models"], cwd=stock, capture_output=True, check=True
    )
    assert [scores(stock, student) for student in STUDENTS] == [scores(course.root, student) for student in STUDENTS]


@pytest.mark.slow
@needs_sandbox
def test_a_class_that_raises_is_marked_as_a_function_is_and_a_misnamed_one_is_held(course, tmp_path):
    root = shutil.copytree(course.root, tmp_path / "copy", ignore=shutil.ignore_patterns("submitted"))
    for student, (old, new) in {
        "model": ("def predict", "def guess"),
        "slips": ("class Ridge", "class Ridge2"),
    }.items():
        solution = course.solution(student, "models").read_text("utf-8")
        write_whole(root / "submitted" / student / "models/models.ipynb", solution.replace(old, new))
    marks = {mark.student: mark for mark in grade(Course.open(root), "models").marks}
    assert (marks["model"].status, marks["model"].points, marks["slips"].status) == ("graded", 4, "needs-review")


@pytest.mark.slow
@pytest.mark.parametrize(("student", "code"), [("other-way", 0), ("blank", 1)])
def test_check_runs_the_visible_checks(gabarito, course, student, code):
    gabarito("check", course.root / "submitted" / student / "models/models.ipynb", expect=code)


def test_its_questions_have_fields_on_the_site(course):
    variants = [course.bank.draw(exercise, 0) for exercise in course.settings.quizzes["ideas"].exercises]
    typed = [{"overfitting": "a, c"}, {"model_selection": "DCBA"}, {"name_the_method": "![x](y) `$a$`"}]
    fields = [
        asking.question(v, asking.valid_answers(v, t), "en").fields[0] for v, t in zip(variants, typed, strict=True)
    ]
    assert [(field.control, len(field.options), field.read_as) for field in fields] == [
        ("checkboxes", 4, ""),
        ("order", 4, "d → c → b → a"),
        ("line", 0, "`![x](y) '$a$'`"),
    ]
    assert (
        "each of these letters once" in asking.question(variants[1], {"model_selection": "a"}, "en").fields[0].problem
    )
    with pytest.raises(Refused):
        asking.valid_answers(variants[0], {"overfitting": "a, z"})


def test_it_is_installed_elsewhere_with_scikit_learn(course, tmp_path):
    settings = (course.root / "course.toml").read_text("utf-8")
    copy = shutil.copytree(course.root, tmp_path / "copy")
    write_whole(copy / "course.toml", f'install_url = "https://example.test/g.git"\n{settings}')
    needed = Requirement(requirement(Course.open(copy)))
    assert (needed.name, needed.extras, needed.url) == ("gabarito", {"data"}, "git+https://example.test/g.git")


@pytest.mark.slow
@needs_sandbox
def test_its_figure_and_data_files_are_released_and_graded(course):
    assert release(course, "data").warnings == ()
    with_pandas = """import pandas as pd
table = pd.read_csv("sales.csv").merge(pd.read_csv("prices.csv"))
best_shop = (table.units * table.price).groupby(table.shop).sum().{}()"""
    for student, total in (("other-way", "max"), ("slips", "sum")):
        notebook = json.loads(course.handout(student, "data").read_bytes())
        cells = {cell["id"]: cell for cell in notebook["cells"]}
        points = np.array(read_issued(course.root, "data", student).variants[0]["given"]["points"])
        cells["k-means-step-answer"]["source"] = f"k_means_step = {points.mean(axis=0).round(2).tolist()}"
        cells["best-shop-answer"]["source"] = with_pandas.format(total)
        write_whole(course.submitted(student, "data") / "data.ipynb", json.dumps(notebook))
    write_whole(course.submitted("model", "data") / "data.ipynb", course.solution("model", "data").read_bytes())
    totals = {mark.student: mark.points for mark in grade(course, "data").marks}
    assert totals["model"] == 2 and 1 <= totals["other-way"] < 2 and totals["slips"] < 1
    page = course.feedback("slips", "data").read_text("utf-8")
    assert all(words in page for words in ('alt="Dots at', "averaged all six", "revenue of all the shops"))
