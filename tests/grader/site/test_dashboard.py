import json
import re

import numpy as np
import pytest
from scipy import stats

from grader._admin.simulation import simulated_notebook
from grader._course.files import write_whole
from grader._course.issued import read_issued
from grader._homework.release import release
from grader._homework.run.grade import grade
from grader._marks import mistakes
from grader._marks.mistake_examples import example_of
from grader._quizzes import adjustments, exams, practice, statistics
from tests.grader.sandbox.helpers import needs_sandbox
from tests.grader.site.helpers import ANA, BIA, CLASS, TEACHER, configure, exam_table, reply, sit

RNG = np.random.default_rng(1)
RIGHT = RNG.normal(size=(20, 1)) + RNG.normal(size=(20, 4)) > 0


def alpha(scores):
    covariance = np.cov(scores.T)
    return len(covariance) / (len(covariance) - 1) * (1 - covariance.trace() / covariance.sum())


def sit_class(site, students=CLASS):
    return [sit(site, who, lambda number, row=row: row[number - 1]) for who, row in zip(students, RIGHT, strict=False)]


def test_the_report_of_a_simulated_class(either_database, site):
    configure(site, exam_table("as_choice = true", ("product", "f1", "f2", "f3")))
    sit_class(site)
    sit(site, ANA, submit=False)
    report = statistics.exam_report(site, TEACHER, "exam")
    states = {row.student: (row.state, row.points) for row in report.progress}
    assert (states["ana"], states["bia"]) == (("running", None), ("not-started", None))
    assert [states[who.id] for who in CLASS] == [("finished", total) for total in RIGHT.sum(axis=1)]
    percentages = 100 * RIGHT.mean(axis=1)
    assert list(report.histogram) == np.histogram(percentages, range(0, 101, 10))[0].tolist()
    assert (report.mean, report.deviation) == pytest.approx((percentages.mean(), stats.tstd(percentages)))
    assert report.reliability == pytest.approx(alpha(RIGHT))
    for question, column in zip(report.questions, RIGHT.T, strict=True):
        assert question.difficulty == pytest.approx(column.mean())
        assert question.discrimination == pytest.approx(stats.pearsonr(column, RIGHT.sum(axis=1) - column).statistic)
        assert [(option.right, option.count) for option in question.options] == [
            (True, column.sum()),
            (False, 20 - column.sum()),
            (False, 0),
        ]
    assert [option.text for option in report.questions[1].options] == ["Red", "Green", "Blue"]

    adjustments.void(site, TEACHER, "exam", "f3", "r")
    report, others = statistics.exam_report(site, TEACHER, "exam"), RIGHT[:, :3]
    assert (report.reliability, report.mean) == pytest.approx((alpha(others), 100 * others.mean()))
    assert report.questions[3].voided
    assert report.questions[3].discrimination == pytest.approx(
        stats.pearsonr(RIGHT[:, 3], others.sum(axis=1)).statistic
    )


def test_a_pool_is_one_item_of_the_reliability(site):
    configure(site, exam_table('pools = [{questions = ["f2", "f3", "f4"], pick = 2, points = 2}]'))
    sit_class(site)
    report = statistics.exam_report(site, TEACHER, "exam")
    assert report.reliability == pytest.approx(alpha(np.column_stack([RIGHT[:, :2], 2 * RIGHT[:, 2:].sum(axis=1)])))
    assert sum(question.students for question in report.questions[2:]) == 40


@pytest.mark.parametrize("count", [0, 4, 9])
def test_too_few_are_said_to_be_too_few(site, count):
    configure(site, exam_table())
    sit_class(site, CLASS[:count])
    report = statistics.exam_report(site, TEACHER, "exam")
    question = report.questions[0]
    assert (report.reliability, question.discrimination) == (None, None)
    assert (report.mean is None, question.difficulty is None) == (count < 5, count < 5)
    assert f"Too few answers: {count}" in report.note and f"Too few answers: {count}" in question.note


@needs_sandbox
def test_common_mistakes_count_each_student_once_across_places(either_database, site):
    configure(site, exam_table() + '\n[assignments.hw]\nexercises = ["product"]\n')
    release(site.course, "hw")
    for student in ("ana", "s00"):
        notebook = simulated_notebook(site.course, issued := read_issued(site.root, "hw", student), "blank")
        [part] = site.course.bank.restore(issued.variants[0]).parts
        [answer] = [cell for cell in notebook["cells"] if cell["id"] == "product-answer"]
        answer["source"] = f"{part.name} = {part.mistakes['adds']}"
        write_whole(site.course.submitted(student, "hw") / "hw.ipynb", json.dumps(notebook))
    grade(site.course, "hw")
    sit(site, ANA, right=lambda number: False)
    for ticket in ("product.1", "product.2"):
        practice.answer(site, BIA, ticket, reply(practice.question(site, BIA, ticket, "en"), right=False), "en")
    adds, green = mistakes.common_mistakes(site, TEACHER)
    assert (adds.title, adds.makers) == ("Product", (ANA.name, "Bia", "Simulated 0"))
    factor = int(re.search(r"Multiply (\d+)", adds.example.prompt)[1])
    assert adds.example.typed == f"x = {factor + 37.5}" and f"{factor * 37.5:.1f}" in adds.example.key
    assert (green.title, green.example.chosen, green.example.is_real) == ("Fact", ("Green",), True)
    assert [tuple(vars(row).values())[:8] for row in (adds, green)] == [
        ("product", "adds", "You added.", 3, 1, 1, 2, 0),
        ("f1", "green", "Green it is not.", 1, 1, 0, 0, 0),
    ]


def test_a_mistake_in_a_choice_is_shown_by_its_options_text(site):
    example = example_of(site, "som-update", "picks-farthest", [], "pt")
    assert example.chosen in (("Unidade 1",), ("Unidade 2",))


def test_an_attempt_is_shown_as_the_student_saw_it(site):
    configure(site, exam_table(questions=["chapter-01"]))
    attempt = exams.start(site, ANA, "exam").id
    seen = exams.save(site, ANA, attempt, 1, {"chapter_01": "b"}, "zh")
    assert exams.review(site, TEACHER, attempt)[0].question == seen
