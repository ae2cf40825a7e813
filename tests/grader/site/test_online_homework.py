"""Online homework, against marks worked by hand. The clock starts on 1 March at 09:00, an hour before the deadline."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assignments.internal import InputError
from grader._access.identity import GUEST
from grader._course.files import write_whole
from grader._course.folder import Course
from grader._course.homework_times import Times
from grader._course.late_policy import LatePolicy
from grader._course.roster import Student, write_roster
from grader._keys import Keys, Source
from grader._marks import mistakes
from grader._marks.assessments import assessments
from grader._marks.status import stages
from grader._quizzes import adjustments, exams, extra_time, practice, record, statistics
from grader._quizzes.homework import showing, working
from grader._quizzes.homework.standing import shared_tries
from tests.grader.site.helpers import (
    ANA,
    BIA,
    CLASS,
    NINE,
    TEACHER,
    configure,
    factor,
    make_course,
    outcome,
    refused,
    reply,
    sit,
)

DAY = 24 * 60
LATE = "late = { percent_per_day = 10, grace_minutes = 15, cutoff_days = 3 }\n"


def table(extra="", questions=("product", "f1"), due="2027-03-01T10:00:00"):
    return f'[quizzes.hw]\nmode = "homework"\nshuffle = false\nquestions = {list(questions)}\ndue = {due}\n{extra}'


def seen(site, who, exercise):
    return next(each for each in showing.questions(site, who, "hw", "en")[1] if each.exercise == exercise)


def answer(site, who, exercise, right=True):
    """Spends one try, drawing it first if need be."""
    working.try_again(site, who, "hw", exercise, len(seen(site, who, exercise).tries))
    latest = seen(site, who, exercise).tries[-1]
    working.check(site, who, "hw", exercise, latest.number, reply(latest.question, right), "en")
    return seen(site, who, exercise)


def homework(site):
    return next(each for each in assessments(site.course, site.now(), site) if each.name == "hw")


def mark(site, who=ANA):
    found = homework(site).mark_of(who.id)
    assert found == homework(site).marks[who.id]
    return found.status, found.points


def with_four_options(site):
    write_whole(site.root / "exercises/f4/question.toml", 'options = ["red", "green", "blue", "pink"]\nright = "red"')
    words = site.root / "exercises/f4/en.md"
    write_whole(words, words.read_text() + "## option pink\nPink\n")


def test_a_retry_has_new_numbers_and_the_best_try_counts(either_database, site):
    configure(site, table())
    [first] = answer(site, ANA, "product", right=False).tries
    assert first.review.fields[0].diagnosis == "You added." and "The working gives" in first.review.solution
    assert mark(site) == ("unmarked", None)
    question = answer(site, ANA, "product")
    assert factor(question.tries[1].question) != factor(first.question) and not question.can_earn
    assert mark(site) == ("unmarked", None) and homework(site).mark_of("ana").provisional == 1
    answer(site, ANA, "f1", right=False)
    assert mark(site) == ("graded", 1)
    found = {(each.mistake, each.in_homework, each.in_exams) for each in mistakes.common_mistakes(site, TEACHER)}
    assert found == {("adds", 1, 0), ("green", 1, 0)}


def test_numbers_never_repeat_and_practice_avoids_those_still_to_come(site):
    configure(site, table("attempts = 5", ["tiny"]))
    practised = {factor(practice.question(site, ANA, f"tiny.{nonce}", "en")) for nonce in range(12)}
    for _ in range(5):
        question = answer(site, ANA, "tiny", right=False)
    asked = {factor(each.question) for each in question.tries}
    assert len(asked) == 5 and asked | practised == set(range(11, 17)) and not asked & practised
    with refused("nothing-to-earn"):
        working.try_again(site, ANA, "hw", "tiny", 5)
    assert mark(site) == ("graded", 0)


def test_an_unreadable_or_blank_answer_spends_nothing_and_a_draft_is_kept(either_database, site):
    configure(site, table())
    before = seen(site, ANA, "product").tries[0]
    working.keep_draft(site, ANA, "hw", "product", 1, {"x": "12 +"})
    for typed, reason in (("12 +", "unreadable"), (" ", "blank"), ("1" * 3000, "answer-too-long")):
        with refused(reason):
            working.check(site, ANA, "hw", "product", 1, {"x": typed}, "en")
    working.try_again(site, ANA, "hw", "product", 1)
    [after] = seen(site, ANA, "product").tries
    assert (after.spent, after.review, after.question.prompt) == (False, None, before.question.prompt)
    assert after.question.fields[0].answer == "12 +"


def test_repeated_and_simultaneous_requests_spend_one_try(either_database, site):
    configure(site, table())
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: working.open_homework(site, ANA, "hw"), range(4)))
        checks = pool.map(lambda x: outcome(working.check, site, ANA, "hw", "product", 1, {"x": x}, "en"), "1122")
        assert sorted(checks, key=str) == [None, None, "already-checked", "already-checked"]
        list(pool.map(lambda _: working.try_again(site, ANA, "hw", "product", 1), range(4)))
    working.keep_draft(site, ANA, "hw", "product", 1, {"x": "9"})
    first, second = seen(site, ANA, "product").tries
    assert first.question.fields[0].answer in "12" and not second.spent


@pytest.mark.parametrize(
    ("attempts", "options", "tries"), [(3, [2], 1), (3, [3], 1), (3, [4], 2), (2, [4], 1), (1, [4], 1), (9, [], 2)]
)
def test_a_question_that_does_not_vary_has_fewer_tries(attempts, options, tries):
    assert shared_tries(attempts, options) == tries


def test_a_shared_key_waits_for_everyones_late_work_by_every_route(site, clock):
    with_four_options(site)
    other = '[quizzes.exam]\nquestions = ["f4"]\nresults = "after-attempt"\ncloses = 2027-03-01T09:30:00\n'
    configure(site, table(LATE + "extensions = { bia = 2027-03-02T10:00:00 }\n", ["f4"]) + other)
    assert answer(site, ANA, "f4", right=False).can_earn
    assert not answer(site, ANA, "f4", right=False).can_earn
    attempt = sit(site, ANA)
    assert "asks the same question" in homework(site).key_warnings()[0]
    clock.advance(4 * DAY + 60)  # the last moment of Bia's late work
    shown = repr(seen(site, ANA, "f4"))
    assert "Green it is not" not in shown and "The working" not in shown
    assert exams.review(site, ANA, attempt.id)[0].withheld
    with refused("key-waits"):
        working.ask_for_key(site, ANA, "hw", "f4")
    clock.advance(1)
    assert seen(site, ANA, "f4").tries[0].review.fields[0].diagnosis == "Green it is not."
    assert not exams.review(site, ANA, attempt.id)[0].withheld


def test_practice_gets_a_shared_question_back_at_the_end_unless_it_is_reserved(site, clock):
    configure(site, table(LATE))
    clock.advance(3 * DAY)
    assert [outcome(practice.question, site, who, "f1.0", "en") for who in (ANA, GUEST)] == ["no-question"] * 2
    clock.advance(61)
    assert practice.question(site, GUEST, "f1.0", "en").title == "Fact"
    configure(site, table(LATE + "reserve = true"))
    assert Keys(site.course, site.now()).wait(None, "f1").on == Source("homework", "hw")


def test_the_exam_routes_neither_list_nor_open_it(site):
    configure(site, table())
    answer(site, ANA, "f1", right=False)
    id_ = working.standing(site, ANA, "hw").attempts[0].id
    assert exams.exams(site, ANA) == ()
    assert outcome(exams.start, site, ANA, "hw") == "no-exam"
    assert outcome(exams.review, site, ANA, id_) == "no-attempt"
    assert outcome(exams.attempt_with_questions, site, ANA, id_, "en") == "no-attempt"
    assert outcome(exams.save, site, ANA, id_, 1, {"x": "1"}, "en") == "no-attempt"
    assert outcome(extra_time.grant, site, TEACHER, "hw", "ana", 10, "ill") == "use-extend"
    assert outcome(working.open_homework, site, GUEST, "hw") == "students-only"
    assert outcome(working.open_homework, site, ANA, "other") == "no-homework"


def test_each_try_bears_its_own_penalty_and_an_extension_lifts_it(either_database, site, clock, gabarito):
    configure(site, table(LATE, ["product", "tiny", "f1"]))
    answer(site, ANA, "product", right=False)
    clock.advance(75)  # the end of the grace period
    answer(site, ANA, "f1")
    clock.advance(DAY)
    answer(site, ANA, "product")
    answer(site, ANA, "tiny", right=False)
    assert mark(site) == ("unmarked", None) and mark(site, BIA) == ("unmarked", None)
    clock.advance(2 * DAY)
    assert mark(site) == ("graded", 1.8) and homework(site).mark_of("ana").penalty == 0.2
    assert mark(site, BIA) == ("missing", None)
    assert homework(site).handed_in("ana") == NINE + timedelta(minutes=75 + DAY)
    with refused("closed"):
        answer(site, ANA, "tiny")
    gabarito("extend", "hw", "ana", "2027-03-05", "--note", "ill", cwd=site.root)
    assert mark(site) == ("unmarked", None)
    answer(site, ANA, "tiny")
    assert mark(site) == ("graded", 3)
    assert [(each.action, each.reason) for each in record.entries(site, TEACHER)] == [("extend", "ill")]
    assert "before the deadline" in gabarito("extend", "hw", "ana", "2027-02-01", cwd=site.root, expect=2).err
    assert "roster" in gabarito("extend", "hw", "nobody", "2027-04-01", cwd=site.root, expect=2).err


def test_a_late_try_never_lowers_points_earned_on_time(site, clock):
    configure(site, table(LATE, ["product"]))
    answer(site, ANA, "product", right=False)
    adjustments.override(site, TEACHER, working.standing(site, ANA, "hw").attempts[0].id, 1, 0.85, "nearly")
    clock.advance(120)
    assert answer(site, ANA, "product", right=False).best == 0.85 and mark(site) == ("unmarked", None)
    clock.advance(DAY)  # a right answer would now earn 0.8
    assert mark(site) == ("graded", 0.85)


@given(st.floats(0.1, 100), st.integers(0, 3000), st.none() | st.floats(0, 30))
def test_tries_end_exactly_when_the_late_policy_leaves_nothing(percent, grace, cutoff):
    times = Times(None, NINE, LatePolicy(percent_per_day=percent, grace_minutes=grace, cutoff_days=cutoff))
    second = timedelta(seconds=1)
    assert times.share_lost(times.ends - second) < 1
    assert times.share_lost(times.ends + second) == pytest.approx(1)


def test_asking_for_a_key_keeps_its_question_closed_after_an_extension(site, clock, gabarito):
    configure(site, table())
    for who in (ANA, BIA):
        working.open_homework(site, who, "hw")
    clock.advance(61)
    assert seen(site, ANA, "f1").key_on_request and not seen(site, ANA, "f1").tries[0].review
    working.ask_for_key(site, ANA, "hw", "f1")
    assert seen(site, ANA, "f1").tries[0].review and not seen(site, ANA, "product").tries[0].review
    assert "seen the key of f1" in gabarito("extend", "hw", "ana", "2027-03-05", cwd=site.root).err
    gabarito("extend", "hw", "bia", "2027-03-05", cwd=site.root)
    assert seen(site, BIA, "f1").can_earn and seen(site, ANA, "product").can_earn
    with refused("nothing-to-earn"):
        answer(site, ANA, "f1")


def test_sections_opening_and_an_extension_that_the_deadline_has_passed(site, clock):
    write_roster(site.root, [Student("ana", "Ana"), Student("bia", "Bia", section="B")])
    dates = "sections.B = { opens = 2027-03-02, due = 2027-03-03T10:00:00 }\nextensions = { bia = 2027-03-02 }"
    configure(site, table(dates))
    assert homework(site).deadline("bia") - homework(site).deadline("ana") == timedelta(days=2)
    with refused("not-open"):
        working.open_homework(site, BIA, "hw")
    answer(site, ANA, "f1")
    clock.advance(2 * DAY)
    assert mark(site) == ("graded", 1) and not seen(site, ANA, "f1").tries[0].review
    assert answer(site, BIA, "product").best == 1


def test_typing_without_checking_is_held_and_not_a_zero(site, clock):
    configure(site, table())
    for who in (ANA, BIA):
        found = working.open_homework(site, who, "hw")
    working.keep_draft(site, BIA, "hw", "product", 1, reply(seen(site, BIA, "product").tries[0].question))
    clock.advance(61)
    assert (mark(site), mark(site, BIA)) == (("missing", None), ("needs-review", None))
    adjustments.override(site, TEACHER, found.attempts[0].id, 1, 1, "typed in time")
    assert mark(site, BIA) == ("graded", 1)


def test_void_statistics_status_and_export(site, gabarito):
    configure(site, table())
    for number, who in enumerate(CLASS[:5]):
        answer(site, who, "product", right=False)
        answer(site, who, "product")
        answer(site, who, "f1", right=number < 2)
    answer(site, ANA, "f1")
    report = statistics.exam_report(site, TEACHER, "hw")
    assert report.mean == 70 and [each.difficulty for each in report.questions] == [1, 0.4]
    stage = next(each for each in stages(site.course, site.now()) if each.name == "hw")
    assert (stage.kind, stage.counts) == ("homework", {"graded": 5, "unmarked": 17})
    adjustments.void(site, TEACHER, "hw", "f1", "ambiguous")
    assert mark(site, CLASS[4]) == ("graded", 2) and mark(site) == ("unmarked", None)
    gabarito("export", "grades", "--output", "grades.csv", cwd=site.root)
    rows = {line.split(",")[0]: line for line in (site.root / "grades.csv").read_text("utf-8-sig").splitlines()}
    assert ",2," in rows["s04"] and "graded" in rows["s04"] and "unmarked" in rows["ana"]


def test_changing_the_mode_or_breaking_an_exercise_holds_the_mark(site):
    configure(site, table())
    answer(site, ANA, "product", right=False)
    answer(site, ANA, "product")
    configure(site, table().replace('mode = "homework"', ""))
    assert mark(site) == ("needs-review", None)
    (site.root / "exercises/product/exercise.py").write_text("broken(")
    write_whole(site.root / "course.toml", table())
    [found] = assessments(Course.open(site.root), site.now())
    assert found.mark_of("ana").status == "needs-review"


def test_a_clone_without_the_store_gives_no_zero_even_after_extend(tmp_path, gabarito):
    root = make_course(tmp_path / "course", table(due="2020-01-01"))
    gabarito("extend", "hw", "ana", "2020-01-02", cwd=root)
    assert assessments(Course.open(root))[0].counts == {"needs-review": 22}


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [(table("minutes = 5"), "only for exams"), (table(LATE).replace("homework", "exam"), "no late work")],
)
def test_a_setting_of_the_other_mode_is_refused(tmp_path, settings, complaint):
    with pytest.raises(InputError, match=complaint):
        _ = Course.open(make_course(tmp_path, settings)).settings
