import csv
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import text

from assignments._errors import InputError
from grader._access.identity import GUEST
from grader._access.site import Site
from grader._course.roster import Student, write_roster
from grader._quizzes import exams, extra_time, setup
from grader._quizzes.draw import draw_questions
from tests.grader.site.helpers import (
    ANA,
    BIA,
    CLASS,
    NINE,
    TEACHER,
    configure,
    exam_table,
    factor,
    mark_of,
    outcome,
    refused,
    reply,
    sit,
)

TIMED = "opens = 2027-03-01T09:00:00\ncloses = 2027-03-01T11:00:00\nminutes = 30\n"
POOLED = (
    '[quizzes.exam]\nquestions = ["product"]\npools = [{questions = ["f1", "f2", "f3", "f4"], pick = 2, points = 3}]\n'
)


def test_papers_differ_between_students_and_attempts_but_not_between_runs(site):
    configure(site, POOLED)

    def drawn(student, attempt=1):
        return [
            (each.exercise, each.variant.stored(), each.points)
            for each in draw_questions(site.course, "exam", student, attempt)
        ]

    papers = [drawn(student.id) for student in CLASS]
    assert papers[0] == drawn("s00") != drawn("s00", 2)
    assert all(sorted(points for *_, points in paper) == [1, 3, 3] for paper in papers)
    assert all(len({name for name, *_ in paper}) == 3 for paper in papers)
    assert {paper[0][0] for paper in papers} == {"product", "f1", "f2", "f3", "f4"}
    with pytest.raises(InputError, match="Its quizzes: exam"):
        draw_questions(site.course, "exma", "ana")


def test_an_attempt_survives_a_restart_and_a_change_of_language(either_database, site, clock):
    configure(site, exam_table(TIMED))
    attempt = exams.start(site, ANA, "exam")
    asked = exams.question(site, ANA, attempt.id, 1, "en")
    typed = str(factor(asked) * 37.5).replace(".", ",")
    assert (asked.saved_at, attempt.deadline) == (None, NINE + timedelta(minutes=30))
    clock.advance(5)
    assert exams.save(site, ANA, attempt.id, 1, {"x": typed}, "pt").saved_at == clock.now
    with Site(site.root, clock) as restarted:
        resumed = exams.start(restarted, ANA, "exam")
        again = exams.question(restarted, ANA, resumed.id, 1, "zh")
    assert (resumed.id, resumed.deadline, resumed.answered) == (attempt.id, attempt.deadline, (True, False))
    assert (again.prompt, again.fields[0].answer, again.saved_at) == (asked.prompt, typed, clock.now)
    assert (mark_of(site, ANA).status, mark_of(site, ANA).points, mark_of(site, ANA).provisional) == (
        "unmarked",
        None,
        1,
    )
    clock.advance(25)
    assert (mark_of(site, ANA).status, mark_of(site, ANA).points) == ("graded", 1)


def test_nobody_is_missing_while_they_can_still_sit_the_exam(site, clock):
    configure(site, exam_table(TIMED + "\nextra_minutes = { ana = 10 }\nextensions = { s00 = 2027-03-02T11:00:00 }"))
    extra_time.grant(site, TEACHER, "exam", "s01", 20, "Late bus")
    people = (BIA, ANA, CLASS[1], CLASS[0])
    for minutes, absent in ((-1, 0), (119, 0), (120, 1), (130, 2), (140, 3), (120 + 24 * 60, 4)):
        clock.now = NINE + timedelta(minutes=minutes)
        assert [mark_of(site, who).status for who in people] == ["missing"] * absent + ["unmarked"] * (4 - absent)


def test_exam_marks_go_out_through_export_grades(site, gabarito):
    configure(site, exam_table())
    sit(site, ANA, right=lambda number: number == 1)
    gabarito("export", "grades", "--zeros", "--output", "marks.csv", cwd=site.root)
    rows = csv.DictReader((site.root / "marks.csv").read_text("utf-8-sig").splitlines())
    marks = {row["id"]: (row["exam"], row["exam max"], row["exam status"]) for row in rows}
    assert (marks["ana"], marks["bia"]) == (("1", "2", "graded"), ("", "2", "unmarked"))


def test_tabs_that_start_together_share_one_attempt(either_database, site):
    configure(site, exam_table("attempts = 5"))
    with ThreadPoolExecutor(6) as threads:
        assert len({each.id for each in threads.map(lambda _: exams.start(site, ANA, "exam"), range(6))}) == 1


def test_the_window_and_the_time_limit(either_database, site, clock):
    configure(site, exam_table(TIMED))
    clock.advance(-0.01)
    assert (exams.exam(site, ANA, "exam").state, outcome(exams.start, site, ANA, "exam")) == ("upcoming", "not-open")
    clock.now = NINE
    attempt = exams.start(site, ANA, "exam")
    question = exams.question(site, ANA, attempt.id, 1, "en")
    clock.advance(29.99)
    exams.save(site, ANA, attempt.id, 1, reply(question, right=False), "en")
    clock.now = attempt.deadline
    assert outcome(exams.save, site, ANA, attempt.id, 1, reply(question), "en") == "time-up"
    assert outcome(exams.question, site, ANA, attempt.id, 2, "en") == "time-up"
    assert outcome(exams.start, site, ANA, "exam") == "no-attempts-left"
    assert (mark_of(site, ANA).points, mark_of(site, ANA).mistakes) == (0, (("product", "adds"),))
    clock.advance(80)
    assert exams.start(site, BIA, "exam").deadline == NINE + timedelta(hours=2)
    clock.advance(10)
    assert outcome(exams.start, site, CLASS[0], "exam") == "closed"


def test_extra_time_and_extensions_apply_at_once_and_hold_back_the_results(site, clock):
    configure(site, exam_table(TIMED))
    done, running = sit(site, BIA), exams.start(site, ANA, "exam")
    configure(site, exam_table(TIMED + "extra_minutes = {ana = 15}\nextensions = {s00 = 2027-03-01T12:00:00}"))
    assert exams.attempt(site, ANA, running.id).deadline == NINE + timedelta(minutes=45)
    assert exams.exam(site, ANA, "exam").closes == NINE + timedelta(minutes=135)
    clock.advance(179)
    assert (exams.exam(site, CLASS[0], "exam").state, exams.exam(site, CLASS[1], "exam").state) == ("open", "closed")
    assert outcome(exams.review, site, BIA, done.id) == "results-hidden"
    clock.advance(1)
    assert [review.points for review in exams.review(site, BIA, done.id)] == [1, 1]


@pytest.mark.parametrize(
    ("results", "visible"),
    [
        ('"after-attempt"', [True, True, True]),
        ('"after-close"', [False, True, True]),
        ("2027-03-02", [False, False, True]),
        ('"never"', [False, False, False]),
    ],
)
def test_when_results_are_visible(site, clock, results, visible):
    configure(site, exam_table(f"{TIMED}results = {results}"))
    attempt = sit(site, ANA, submit=False)
    assert outcome(exams.review, site, ANA, attempt.id) == "results-hidden"
    exams.submit(site, ANA, attempt.id)
    for minutes, shown in zip((0, 120, 24 * 60), visible, strict=True):
        clock.advance(minutes)
        assert (outcome(exams.review, site, ANA, attempt.id) != "results-hidden") == shown
        views = exams.attempt(site, ANA, attempt.id), exams.exams(site, ANA)[0].attempts[0]
        assert [view.points for view in views] == [2 if shown else None] * 2


def test_nothing_handed_out_during_an_exam_tells_right_from_wrong(site):
    configure(site, exam_table())
    attempt = exams.start(site, ANA, "exam")
    questions = [exams.question(site, ANA, attempt.id, number, "en") for number in (1, 2)]
    saved = [exams.save(site, ANA, attempt.id, n, reply(q, right=False), "en") for n, q in enumerate(questions, 1)]
    handed = repr([questions, saved, exams.submit(site, ANA, attempt.id), exams.exams(site, ANA)])
    for secret in (f"{factor(questions[0]) * 37.5:g}", "working", "You added", "'red'", "'green'", "is not"):
        assert secret not in handed
    assert [option.id for option in questions[1].fields[0].options] == ["a", "b", "c"]


@pytest.mark.parametrize(("keep", "points"), [("best", 2), ("last", 1)])
def test_several_attempts(site, keep, points):
    configure(site, exam_table(f'attempts = 2\nkeep = "{keep}"\nresults = "after-attempt"'))
    first = sit(site, ANA)
    assert outcome(exams.save, site, ANA, first.id, 1, {"x": "1"}, "en") == "submitted"
    second = sit(site, ANA, right=lambda number: number == 1, submit=False)
    assert outcome(exams.review, site, ANA, first.id) == "results-hidden"
    exams.submit(site, ANA, second.id)
    assert (mark_of(site, ANA).points, outcome(exams.start, site, ANA, "exam")) == (points, "no-attempts-left")


def test_pools_are_weighted_and_numbers_can_be_asked_as_choices(site):
    configure(site, POOLED + "as_choice = true\nshuffle = false")
    attempt = sit(site, ANA, right=lambda number: number != 2)
    reviews = exams.review(site, TEACHER, attempt.id)
    assert [review.question.fields[0].control for review in reviews] == ["radio"] * 3
    assert [(review.points, review.fields[0].verdict) for review in reviews] == [
        (1, "right"),
        (0, "wrong"),
        (3, "right"),
    ]
    assert (reviews[1].fields[0].key, reviews[1].fields[0].diagnosis) == ("Red", "Green it is not.")
    assert (mark_of(site, ANA).points, mark_of(site, ANA).max_points) == (4, 7)


def test_an_attempt_keeps_its_questions_when_the_quiz_is_changed(site):
    configure(site, exam_table())
    attempt = sit(site, ANA, right=lambda number: number == 1)
    configure(site, exam_table(questions=["f2", "f3", "f4"]))
    assert [review.exercise for review in exams.review(site, TEACHER, attempt.id)] == ["product", "f1"]
    assert (mark_of(site, ANA).points, mark_of(site, ANA).max_points) == (1.5, 3)


def test_only_its_student_reaches_an_attempt(site):
    configure(site, exam_table('results = "after-attempt"'))
    hers = exams.start(site, ANA, "exam").id
    sit(site, BIA)
    calls = [
        (exams.attempt,),
        (exams.question, 1, "en"),
        (exams.save, 1, {"x": "1"}, "en"),
        (exams.submit,),
        (exams.review,),
    ]
    for function, *arguments in calls:
        assert outcome(function, site, BIA, hers, *arguments) == "no-attempt"
        assert outcome(function, site, BIA, 10**30, *arguments) == "no-attempt"
        assert outcome(function, site, GUEST, hers, *arguments) == "students-only"
    assert outcome(exams.exams, site, GUEST) == outcome(exams.start, site, TEACHER, "exam") == "students-only"
    write_roster(site.root, [Student("bia", "Bia")])
    assert outcome(exams.attempt, site, ANA, hers) == "students-only"
    assert mark_of(site, ANA).status == "unmarked"


def test_what_cannot_be_read_is_kept_and_said_to_be_so(either_database, site):
    configure(site, exam_table())
    attempt = exams.start(site, ANA, "exam").id
    for typed in ("\0'; DROP TABLE items --\ud800", "about ten"):
        exams.save(site, ANA, attempt, 1, {"x": typed}, "en")
        [field] = exams.question(site, ANA, attempt, 1, "pt").fields
        assert (field.answer, field.read_as) == (typed, "") and field.problem
    assert exams.save(site, ANA, attempt, 1, {"x": None}, "en").fields[0].answer == "about ten"
    for number, answers, reason in [
        (1, {"x": "1" * 2001}, "answer-too-long"),
        (1, {"y": "1"}, "wrong-form"),
        (2, {"f1": "red"}, "wrong-form"),
        (3, {"x": "1"}, "no-question"),
    ]:
        assert outcome(exams.save, site, ANA, attempt, number, answers, "en") == reason
    exams.submit(site, ANA, attempt)
    assert "could not be read" in mark_of(site, ANA).reason


def test_the_preview_keeps_every_digit_and_an_answer_can_be_cleared(site):
    configure(site, exam_table())
    attempt = exams.start(site, ANA, "exam").id
    assert exams.save(site, ANA, attempt, 1, {"x": "12345,678"}, "pt").fields[0].read_as == "$12345{,}678$"
    assert exams.save(site, ANA, attempt, 1, {"x": "3/4"}, "en").fields[0].read_as == "$0.75$"
    exams.save(site, ANA, attempt, 1, {"x": " "}, "en")
    assert exams.attempt(site, ANA, attempt).answered == (False, False)


@pytest.mark.parametrize("typed", ["1,541", "1.541", "1 541", "1,5", "1.234,5"])
def test_an_answer_means_the_same_after_a_change_of_language(site, typed):
    configure(site, exam_table())
    attempt = exams.start(site, ANA, "exam").id
    exams.save(site, ANA, attempt, 1, {"x": typed}, "pt")
    readings = [exams.question(site, ANA, attempt, 1, lang).fields[0].read_as for lang in ("en", "pt", "zh")]
    assert len({reading.replace("{,}", ".") for reading in readings}) == 1


def test_an_answer_that_the_database_refuses_is_not_shown_as_saved(site):
    configure(site, exam_table())
    attempt = exams.start(site, ANA, "exam").id
    with site.store.writing("") as db:
        db.execute(text("CREATE TRIGGER refuse BEFORE UPDATE ON items BEGIN SELECT RAISE(FAIL, 'disk full'); END"))
    with refused("not-saved"):
        exams.save(site, ANA, attempt, 1, {"x": "1"}, "en")


def test_a_slip_in_course_toml_does_not_stop_an_exam(site):
    configure(site, exam_table(TIMED))
    attempt = exams.start(site, ANA, "exam").id
    (site.root / "course.toml").write_text(exam_table("minuts = 40"))
    assert exams.save(site, ANA, attempt, 1, {"x": "1"}, "en").saved_at
    roster = (site.root / "roster.json").read_bytes()
    assert "minuts" in setup.problems(site, TEACHER)[0]
    (site.root / "roster.json").write_text('{"format": 1, "students": [{"nome": "Ana"}]}')
    (site.root / "course.toml").write_text(exam_table())
    assert exams.save(site, ANA, attempt, 1, {"x": "2"}, "en").saved_at
    (site.root / "roster.json").write_bytes(roster)
    configure(site, exam_table("extra_minutes = {anna = 5}", ["prodcut"]))
    assert outcome(exams.start, site, BIA, "exam") == "exam-broken"
    unknown, stranger = setup.problems(site, TEACHER)
    assert "Did you mean product?" in unknown and "'anna'" in stranger
    configure(site, exam_table().replace("quizzes.exam", "quizzes.renamed"))
    assert "Attempts at 'exam' give no marks" in setup.problems(site, TEACHER)[0]


@pytest.mark.parametrize(
    ("table", "complaint"),
    [
        ("[quizzes.exam]", "list 1 to"),
        (exam_table('pools = [{questions = ["f2"], pick = 2}]'), "only 1 questions"),
        (exam_table('pools = [{questions = ["f1"]}]'), "listed twice"),
        (exam_table("opens = 2027-03-02\ncloses = 2027-03-01"), "must come after"),
        (exam_table('results = "soon"'), "after-attempt"),
        (exam_table('closes = "01/03/2027"'), "year first"),
        (exam_table("closes = 9999-12-31"), "leave the date out"),
        (exam_table("minutes = nan"), "minutes"),
        ('[oidc]\nissuer = "http://other.test"\nclient_id = "x"\nsite_url = "https://course.test"', "https://"),
    ],
)
def test_bad_settings_are_explained(site, table, complaint):
    (site.root / "course.toml").write_text(table)
    with pytest.raises(InputError, match=complaint):
        Site(site.root)
