"""From a student's tries to their homework mark, worked by hand. No store is needed, so these are quick."""

import json
from dataclasses import replace
from datetime import timedelta

import pytest

from grader._course.files import write_whole
from grader._course.folder import Course
from grader._course.homework_times import last_end, times_of
from grader._course.roster import Student, write_roster
from grader._keys import shown
from grader._quizzes.attempts import StoredAttempt
from grader._quizzes.homework.standing import Standing, shared_tries
from grader._quizzes.items import Item
from grader._quizzes.record import say
from tests.grader.site.helpers import HEAD, NINE, make_course

DUE = NINE
DAY, SECOND = timedelta(days=1), timedelta(seconds=1)
OVER = DUE + 2 * DAY + SECOND
HOMEWORK = """
[late]
percent_per_day = 50

[quizzes.hw]
mode = "homework"
pools = [{ questions = ["product", "tiny"], points = 2 }, { questions = ["f1"], points = 3 }]
opens = 2027-02-20T09:00:00
due = 2027-03-01T09:00:00
late = { percent_per_day = 25, cutoff_days = 2 }
"""


@pytest.fixture
def course(tmp_path):
    return Course.open(make_course(tmp_path, HOMEWORK))


def changed(course, settings):
    write_whole(course.root / "course.toml", HEAD + settings)
    return Course.open(course.root)


@pytest.fixture
def tried(course):
    """One try, checked `late` after the deadline. The textbook's product is 450, and its fact's answer is `a`."""

    def item(exercise, answer=None, late=-SECOND, **changes):
        variant = course.bank.textbook(exercise)
        answers = answer and json.dumps({variant.parts[0].name: answer})
        worth, saved_at = 3 if exercise == "f1" else 2, DUE + late if answer else None
        made = Item(
            course.bank, False, 1, exercise, "", worth, json.dumps(variant.stored()), answers, "en", saved_at, None
        )
        return replace(made, **changes)

    return item


def standing(course, now, *rounds, **changes):
    """The n-th of `rounds` holds the n-th try at each question."""
    attempts = [
        StoredAttempt(10 + n, "hw", "ana", n, DUE, None, None, False, False, tuple(items), **changes)
        for n, items in enumerate(rounds, 1)
    ]
    return Standing(course, "hw", "ana", attempts, now)


def test_the_best_try_at_each_question_counts_with_its_own_penalty(course, tried):
    first = [tried("product", "49.5"), tried("tiny", "1", override=1.25), tried("f1", "a", late=SECOND)]
    second = [tried("product", "450", late=DAY + SECOND), tried("tiny", "450", late=2 * DAY)]
    found = standing(course, OVER, first, second)
    # product: 0, then 2 * 0.5.  tiny: 1.25, then 2 * 0.5.  f1: 3 * 0.75.  All on time would have earned 7.
    mark = found.mark("pt")
    assert (mark.student, mark.status, mark.points, mark.max_points, mark.penalty) == ("ana", "graded", 4.5, 7, 2.5)
    assert (mark.mistakes, mark.reason) == ((("product", "adds"),), say("late-tries", "pt"))
    assert [(each.best.number, each.best.attempt_id) for each in found.counted] == [(2, 12), (1, 11), (1, 11)]
    assert (found.best_tries.id, found.best_tries.items) == (11, (second[0], first[1], first[2]))


def test_points_set_by_staff_bear_no_penalty(course, tried):
    mark = standing(course, OVER, [tried("product", "1", late=DAY, override=2)]).mark()
    assert (mark.points, mark.penalty, mark.reason) == (7, 0, "")


def test_a_students_extension_lifts_the_penalty(course, tried):
    course = changed(course, HOMEWORK + "extensions.ana = 2027-03-02T09:00:00")
    assert standing(course, DUE + DAY, [tried("product", "450", late=DAY)]).mark().points == 7


def test_the_other_questions_make_up_for_a_voided_one(course, tried):
    items = [tried("product", "450", voided=True), tried("tiny", "1", override=1 / 3), tried("f1", "a", late=DAY)]
    mark = standing(course, OVER, items).mark()
    # (1/3 + 2.25) / 5 * 7, where (1/3 + 3) / 5 * 7 = 4.6667 was to be had on time.
    assert (mark.points, mark.penalty) == (3.6167, 1.05)


def test_a_try_that_is_open_does_not_hide_one_that_was_checked(course, tried):
    rounds = [tried("product", "1"), tried("tiny", "450")], [tried("product", draft='{"x": "450"}')]
    found = standing(course, OVER, *rounds)
    assert found.questions["product"].best.number == 1
    assert (found.mark().points, found.mark().reason) == (3.5, say("some-unchecked", "en", names="product"))


def test_without_a_checked_try_there_is_a_zero_only_for_work_on_a_voided_question(course, tried):
    def outcome(now, *rounds):
        mark = standing(course, now, *rounds).mark("zh")
        return mark.status, mark.points, mark.provisional, mark.reason

    blank, voided = tried("product"), tried("f1", "a", voided=True)
    assert outcome(OVER - SECOND) == outcome(DUE, [blank]) == ("unmarked", None, None, say("can-still-earn", "zh"))
    assert outcome(OVER) == outcome(OVER, [blank]) == ("missing", None, None, say("nothing-checked", "zh"))
    assert outcome(OVER, [replace(blank, draft="{}")]) == ("needs-review", None, None, say("never-checked", "zh"))
    assert outcome(OVER, [blank, voided]) == ("graded", 0, 0, say("only-voided", "zh"))
    assert outcome(OVER, [voided]) == ("needs-review", None, None, "Every question was voided.")


def test_a_try_that_cannot_be_marked_holds_the_mark_until_staff_set_its_points(course, tried):
    broken = tried("f1", "a", answers='{"gone": "a"}')
    assert "no longer has the part" in standing(course, OVER, [broken], [tried("f1", "a")]).mark().reason
    gone = replace(broken, variant_json=broken.variant_json.replace('"f1"', '"gone"'))
    assert standing(course, OVER, [gone]).mark().status == "needs-review"
    assert standing(course, OVER, [replace(broken, override=1.5)]).mark().points == 3.5
    assert standing(course, OVER, [tried("f1", "a")], mode_fault="It was an exam.").mark().status == "needs-review"


def test_another_try_is_allowed_only_while_it_could_raise_the_mark(course, tried):
    def can_earn(now, *items):
        found = standing(course, now, *([item] for item in items))
        return found.can_earn(found.questions[items[0].exercise])

    wrong, partly = tried("product", "1"), tried("product", "1", override=1.5)
    assert [can_earn(DUE, *[wrong] * tries) for tries in (1, 2, 3)] == [True, True, False]
    assert [can_earn(now, partly) for now in (DUE, DUE + SECOND)] == [True, False]  # late, the most is 2 * 0.75
    assert [can_earn(now, wrong) for now in (OVER - SECOND, OVER)] == [True, False]
    assert not can_earn(DUE, replace(wrong, voided=True))
    assert can_earn(DUE, tried("f1")) and not can_earn(DUE, tried("f1", "b"))  # one try at three options
    shown.note_shown(course.root, "homework/hw/f1", "ana", DUE)
    assert not can_earn(DUE, tried("f1"))


def test_only_a_question_that_does_not_vary_shares_its_key_between_tries(course, tried):
    questions = standing(course, DUE, [tried("product"), tried("f1")]).counted
    assert [(each.shared, each.allowed) for each in questions] == [(False, 3), (True, 1)]
    assert [shared_tries(9, [count]) for count in (3, 4, 5, 6)] == [1, 2, 2, 2]


def test_it_opens_and_ends_to_the_second(course):
    times, opens = times_of(course, "hw", "ana"), DUE - 9 * DAY
    assert [times.is_upcoming(now) for now in (opens - SECOND, opens)] == [True, False]
    assert [times.is_over(now) for now in (OVER - SECOND, OVER)] == [False, True]
    assert [times.share_lost(DUE + late) for late in (0 * DAY, SECOND, 2 * DAY)] == [0, 0.25, 0.5]


def test_with_no_deadline_nothing_is_late_and_it_never_ends(course):
    course = changed(course, HOMEWORK.replace("due =", "# due =").replace("opens =", "# opens ="))
    times = times_of(course, "hw", "ana")
    assert (times.share_lost(OVER), times.is_over(OVER), times.is_upcoming(DUE)) == (0, False, False)
    assert last_end(course, "hw") is None


@pytest.mark.parametrize(
    ("late", "span"), [("", DAY), ("late = { grace_minutes = 15 }", timedelta(minutes=15)), ("late = {}", 0 * DAY)]
)
def test_the_courses_late_policy_applies_unless_the_homework_has_its_own(course, late, span):
    course = changed(course, HOMEWORK.partition("late = {")[0] + late)
    assert times_of(course, "hw", "ana").ends == last_end(course, "hw") == DUE + span


@pytest.mark.parametrize(("section", "extension", "days"), [(3, 2, 2), (3, 5, 4)])
def test_the_later_of_a_sections_deadline_and_an_extension_counts(course, section, extension, days):
    write_roster(course.root, [Student("ana", "Ana"), Student("bia", "Bia", section="B")])
    dates = f"sections.B.due = 2027-03-0{section}T09:00:00\nextensions.bia = 2027-03-0{extension}T09:00:00\n"
    course = changed(course, HOMEWORK + dates + "sections.C.opens = 2027-02-25")
    assert [times_of(course, "hw", student).due for student in ("ana", "bia")] == [DUE, DUE + days * DAY]
    assert last_end(course, "hw") == DUE + (days + 2) * DAY
