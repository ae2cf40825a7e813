"""Who sees which key in practice and in exam results."""

import pytest

from grader._access.identity import GUEST
from grader._course.files import write_record, write_whole
from grader._course.issued import Plan, plan_path
from grader._keys import Keys
from grader._quizzes import exams, practice, setup, withholding
from tests.grader.site.helpers import ANA, BIA, configure, exam_table, factor, outcome, reply

DAY = 24 * 60
HOMEWORK = '[assignments.hw]\nexercises = ["f1", "product"]\n'
DUE = "due = 2027-03-01T10:00:00\n"  # an hour from now
NO_LATE_WORK = "late.cutoff_days = 0\n"
AT_ONCE = 'results = "after-attempt"\n'


def can_practise(site, who, exercise="f1"):
    shown = outcome(practice.question, site, who, f"{exercise}.1", "en") != "no-question"
    assert shown == (exercise in practice._offered(site, who))
    return shown


def sit(site, who, name="exam"):
    attempt = exams.start(site, who, name).id
    question = exams.question(site, who, attempt, 1, "en")
    exams.save(site, who, attempt, 1, reply(question, right=False), "en")
    exams.submit(site, who, attempt)
    return attempt


def withheld(site, who, attempt):
    return [bool(review.withheld) for review in exams.review(site, who, attempt, "en")]


def test_an_assignments_fixed_question_waits_for_each_deadline_and_a_guest_for_the_last(site, clock):
    late = "late = { grace_minutes = 15, cutoff_days = 0 }"
    configure(site, HOMEWORK + DUE + "extensions.bia = 2027-03-02T10:00:00\n" + late)
    assert can_practise(site, GUEST, "product") and can_practise(site, GUEST, "f2")
    for minutes, expected in ((74, []), (2, [ANA]), (DAY, [GUEST, ANA, BIA])):
        clock.advance(minutes)
        assert [who for who in (GUEST, ANA, BIA) if can_practise(site, who)] == expected


def test_it_also_waits_for_the_cutoff_unless_the_keys_are_published(site, clock):
    table = HOMEWORK + DUE + "late.cutoff_days = 2\n"
    configure(site, table + "publish_solutions = true")
    assert not can_practise(site, GUEST)
    clock.advance(DAY)
    assert can_practise(site, GUEST)
    configure(site, table)
    assert not can_practise(site, GUEST)
    clock.advance(2 * DAY)
    assert can_practise(site, GUEST)


@pytest.mark.parametrize(("late", "offered"), [("late.percent_per_day = 25", True), ("", False)])
def test_it_waits_for_as_long_as_late_work_earns_points(site, clock, late, offered):
    configure(site, HOMEWORK + DUE + late)
    clock.advance(3 * DAY)
    assert not can_practise(site, GUEST)
    clock.advance(DAY)
    assert can_practise(site, GUEST) == offered


def test_raising_the_attempts_gives_none_to_a_student_who_has_seen_a_fixed_key(site):
    configure(site, exam_table(AT_ONCE, ["f1"]))
    attempt = sit(site, ANA)
    sit(site, BIA)
    assert withheld(site, ANA, attempt) == [False]
    configure(site, exam_table(AT_ONCE + "attempts = 2", ["f1"]))
    assert outcome(exams.start, site, ANA, "exam") == "keys-seen"
    assert exams.start(site, BIA, "exam").number == 2


def test_a_released_assignment_with_no_deadline_keeps_its_keys_until_they_are_published(site):
    write_record(plan_path(site.root, "hw"), vars(Plan("en", "# Homework", {"f1": 1})))
    assert not can_practise(site, GUEST)
    configure(site, "[assignments.hw]\npublish_solutions = true")
    assert can_practise(site, GUEST)


def test_a_draft_is_neither_practised_nor_sat(site, monkeypatch):
    monkeypatch.setattr("grader._access.site.EXERCISES_CHECK_SECONDS", 0)
    write_whole(site.root / "exercises/product/DRAFT", "")
    configure(site, exam_table(questions=["product"]))
    assert not can_practise(site, GUEST, "product")
    assert outcome(exams.start, site, ANA, "exam") == "exam-broken"
    assert "delete exercises/product/DRAFT" in setup.setup_problems(site.course)[0]
    (site.root / "exercises/product/DRAFT").unlink()
    assert can_practise(site, GUEST, "product") and exams.start(site, ANA, "exam")


@pytest.mark.parametrize("results", ['"after-attempt"', "2027-03-01T08:00:00"])
def test_a_fixed_question_tells_nothing_between_attempts(site, results):
    configure(site, exam_table(f"results = {results}\nattempts = 2", ["f1", "product"]))
    first = sit(site, ANA)
    fact, product = exams.review(site, ANA, first, "en")
    assert fact.withheld and (fact.fields, fact.solution, fact.points) == ((), "", 0)
    assert "The working gives" in product.solution
    sit(site, ANA)
    assert exams.review(site, ANA, first, "en")[0].fields[0].diagnosis == "Green it is not."


def test_unused_attempts_hold_nothing_back_after_the_close(site, clock):
    configure(site, exam_table(AT_ONCE + "attempts = 2\ncloses = 2027-03-01T10:00:00", ["f1"]))
    attempt = sit(site, ANA)
    assert withheld(site, ANA, attempt) == [True]
    clock.advance(61)
    assert withheld(site, ANA, attempt) == [False]


def test_numbers_that_a_later_attempt_draws_again_are_withheld(site):
    configure(site, exam_table(AT_ONCE + "attempts = 8", ["tiny"]))  # it has six variants
    factors, hidden = [], []
    for _ in range(8):
        attempt = sit(site, ANA)
        [review] = exams.review(site, ANA, attempt, "en")
        factors.append(factor(review.question))
        hidden.append(bool(review.withheld))
    assert any(hidden) and hidden == [each in factors[i + 1 :] for i, each in enumerate(factors)]


def test_a_question_shared_by_two_exams_waits_for_both(site, clock):
    final = '\n[quizzes.final]\nquestions = ["f1"]\ncloses = 2027-03-01T10:00:00\nextra_minutes.bia = 30\n'
    configure(site, exam_table(AT_ONCE, ["f1", "f2"]) + final)
    attempt = sit(site, ANA)
    sit(site, ANA, "final")
    clock.advance(61)
    assert withheld(site, ANA, attempt) == [True, False]
    clock.advance(30)
    assert withheld(site, ANA, attempt) == [False, False]


def test_exam_results_keep_the_key_of_an_open_assignment(site, clock):
    configure(site, exam_table(AT_ONCE, ["f1", "product"]) + "\n" + HOMEWORK + DUE + NO_LATE_WORK)
    attempt = sit(site, ANA)
    assert withheld(site, ANA, attempt) == [True, False]
    clock.advance(61)
    assert withheld(site, ANA, attempt) == [False, False]


def test_an_extension_gives_no_new_attempt_to_someone_who_has_seen_the_keys(site, clock):
    table = exam_table("attempts = 2\ncloses = 2027-03-01T10:00:00\n", ["f1"])
    configure(site, table)
    attempt = sit(site, ANA)
    sit(site, BIA)
    clock.advance(61)
    assert withheld(site, ANA, attempt) == [False]
    assert withholding.warnings(Keys(site.course, clock()), "exam") == []
    configure(site, table + "extensions = {ana = 2027-03-02, bia = 2027-03-02}")
    assert outcome(exams.start, site, ANA, "exam") == "keys-seen"
    assert exams.start(site, BIA, "exam").number == 2
    [warning] = withholding.warnings(Keys(site.course, clock()), "exam")
    (site.root / warning.partition("delete ")[2].rstrip(".")).unlink()
    assert exams.start(site, ANA, "exam").number == 2


def test_everyone_waits_for_the_last_section(site, clock):
    configure(site, HOMEWORK + DUE + NO_LATE_WORK + "sections.evening.due = 2027-03-02T10:00:00")
    clock.advance(61)
    assert not can_practise(site, ANA) and not can_practise(site, GUEST)
    clock.advance(24 * 60)
    assert can_practise(site, ANA) and can_practise(site, GUEST)
