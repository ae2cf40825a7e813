"""`Keys.wait` asked directly, at the exact moments when its answer changes."""

from datetime import timedelta

import pytest

from grader._course.files import write_whole
from grader._course.folder import Course
from grader._course.issued import read_issued
from grader._homework.release import release
from grader._keys import Keys, Source, Wait
from grader._keys.variants import fresh_seeds
from grader._quizzes import extra_time
from tests.grader.site.helpers import ANA, BIA, NINE, TEACHER, at, configure, exam_table, make_course, sit

SECOND = timedelta(seconds=1)
HOMEWORK, EXAM, NOTEBOOK = Source("homework", "hw"), Source("exam", "final"), Source("assignment", "lab")
SETTINGS = """
[quizzes.hw]
mode = "homework"
questions = ["product", "f1", "f2"]
due = 2027-03-01T09:00:00

[quizzes.final]
questions = ["tiny", "f2"]
closes = 2027-03-02T09:00:00

[assignments.lab]
exercises = ["f3"]
due = 2027-03-01T09:00:00
extensions.bia = 2027-03-02T09:00:00
publish_solutions = true
"""
NEXT_DAY = NINE + timedelta(days=1)


@pytest.fixture
def course(tmp_path):
    return Course.open(make_course(tmp_path, SETTINGS))


def test_a_homeworks_shared_key_waits_until_its_last_moment_has_passed(course):
    for source in (HOMEWORK, None):
        assert Keys(course, NINE).wait("ana", "f1", source) == Wait("in-use", HOMEWORK, NINE)
        assert Keys(course, NINE + SECOND).wait("ana", "f1", source) is None
    assert Keys(course, NINE).wait("ana", "product", HOMEWORK) is None


def test_a_homework_with_no_deadline_never_gives_up_a_shared_key(tmp_path):
    course = Course.open(make_course(tmp_path, '[quizzes.hw]\nmode = "homework"\nquestions = ["f1"]'))
    assert Keys(course, NEXT_DAY).wait("ana", "f1", HOMEWORK) == Wait("in-use", HOMEWORK)


def test_a_reserved_question_is_kept_from_practice_only(tmp_path):
    reserved = SETTINGS.replace('"f1", "f2"]', '"f3"]\nreserve = true')
    keys = Keys(Course.open(make_course(tmp_path, reserved)), NEXT_DAY)
    assert keys.wait("ana", "f3") == keys.wait("ana", "product") == Wait("in-use", HOMEWORK)
    assert keys.wait("ana", "f3", NOTEBOOK) is None


def test_a_key_that_an_exam_also_asks_waits_for_its_close_and_is_never_practised(course):
    assert Keys(course, NEXT_DAY - SECOND).wait("ana", "f2", HOMEWORK) == Wait("in-use", EXAM, NEXT_DAY)
    keys = Keys(course, NEXT_DAY)
    assert keys.wait("ana", "f2", HOMEWORK) is None and keys.wait("ana", "f2") == Wait("in-use", EXAM)
    assert keys.wait("ana", "tiny", EXAM) == Wait("unpublished", EXAM)  # she did not sit it


def test_an_assignment_publishes_by_each_students_deadline_and_for_a_guest_by_the_last(course):
    assert Keys(course, NINE).wait("ana", None, NOTEBOOK) == Wait("not-due", NOTEBOOK, NINE)
    waits = [Keys(course, NINE + SECOND).wait(student, "f3", NOTEBOOK) for student in ("ana", "bia", None)]
    assert waits == [None, Wait("not-due", NOTEBOOK, NEXT_DAY), Wait("not-due", NOTEBOOK, NEXT_DAY)]
    assert Keys(course, NEXT_DAY).wait("ana", None, Source("assignment", "unlisted")).reason == "unpublished"


def test_practice_never_shows_the_numbers_that_count_for_a_students_mark(course):
    keys = Keys(course, NINE)
    anas = course.bank.draw("product", course.seed("ana", "hw", "product", 1))
    assert keys.wait("ana", "product", variant=anas) == Wait("own-variant")
    assert keys.wait("bia", "product", variant=anas) is None
    assert keys.wait("ana", "product", HOMEWORK, anas) is None


def test_a_draft_shows_no_key(tmp_path):
    write_whole(make_course(tmp_path) / "exercises/f4/DRAFT", "")
    assert Keys(Course.open(tmp_path), NINE).wait("ana", "f4") == Wait("draft")


@pytest.mark.parametrize(
    ("exercise", "shared"), [("product", False), (None, False), ("f1", True), ("rnn-forward", True), ("gone", True)]
)
def test_a_key_is_shared_unless_it_is_known_to_differ_between_students(course, exercise, shared):
    assert Keys(course, NINE).is_shared(exercise) is shared


def test_an_exercise_with_few_variants_shares_its_key(tmp_path):
    logic = make_course(tmp_path) / "exercises/tiny/exercise.py"
    logic.write_text(logic.read_text().replace('name="x",', 'name="x", few_variants="only six",'))
    assert Keys(Course.open(tmp_path), NINE).is_shared("tiny")


def test_what_a_student_sat_and_will_sit_again_is_read_from_the_store(site):
    table = exam_table('results = "after-attempt"\nattempts = 2', ["product"])
    configure(site, table)
    sit(site, ANA)
    course, exam = site.course, Source("exam", "exam")
    first, second = (course.bank.draw("product", course.seed("ana", "exam", "product", n)) for n in (1, 2))
    keys = Keys(course, NINE)
    assert keys.wait("ana", "product", exam, first) is None
    assert keys.wait("ana", "product", exam, second) == Wait("attempts-left", exam)
    sit(site, ANA)
    assert [Keys(course, NINE).can_attempt_again(student, "exam") for student in ("ana", "bia")] == [False, True]
    configure(site, "")  # the exam is no longer listed, but her marks still rest on those numbers
    with site.store.reading() as db:
        assert Keys(site.course, NINE, "ana", db).wait("ana", "product", variant=first) == Wait("own-variant")


def test_where_an_exercise_is_set_and_who_can_still_sit_an_exam(course):
    keys = Keys(course, NINE)
    assert keys.set_in("f2") == [HOMEWORK, EXAM] and keys.exercises(NOTEBOOK) == ("f3",)
    assert [Keys(course, now).can_attempt_again("ana", "final") for now in (NINE, NEXT_DAY)] == [True, False]


def test_an_assignments_key_waits_through_the_grace_period(tmp_path):
    course = Course.open(make_course(tmp_path, SETTINGS + "late.grace_minutes = 15"))
    end = at(15)
    assert Keys(course, end).wait("ana", "f3", NOTEBOOK) == Wait("not-due", NOTEBOOK, end)
    assert Keys(course, end + SECOND).wait("ana", "f3", NOTEBOOK) is None


def test_an_unpublished_shared_key_is_kept_until_late_work_earns_nothing(tmp_path):
    course = Course.open(make_course(tmp_path, SETTINGS.replace("publish_solutions = true", "late.cutoff_days = 1")))
    assert Keys(course, NEXT_DAY).wait("ana", "f3") == Wait("in-use", NOTEBOOK, NEXT_DAY)
    assert Keys(course, NEXT_DAY + SECOND).wait("ana", "f3") is None


def test_a_running_attempt_shows_no_key_until_that_students_own_time_is_over(site, clock):
    configure(site, exam_table('results = "after-attempt"\nminutes = 30\nextra_minutes = {ana = 15}'))
    sit(site, ANA, submit=False)
    exam = Source("exam", "exam")

    def waits_until(minutes):
        end = at(minutes)
        assert Keys(site.course, end - SECOND).wait("ana", "product", exam) == Wait("not-due", exam, end)
        assert Keys(site.course, end).wait("ana", "product", exam) is None

    waits_until(45)
    extra_time.grant(site, TEACHER, "exam", "ana", 5, "Power cut")
    waits_until(50)
    clock.advance(100)
    extra_time.grant(site, TEACHER, "exam", "ana", 5, "Another power cut")
    waits_until(105)


def test_an_attempt_with_no_time_limit_shows_no_key_until_it_is_handed_in(site):
    configure(site, exam_table('results = "after-attempt"'))
    sit(site, ANA, submit=False)
    exam = Source("exam", "exam")
    assert Keys(site.course, NEXT_DAY).wait("ana", "product", exam) == Wait("not-due", exam)


@pytest.mark.parametrize(("granted_at", "last"), [(0, 70), (100, 110)])
@pytest.mark.parametrize("has_begun", [False, True])
def test_time_granted_to_one_student_holds_back_everyones_keys(site, clock, has_begun, granted_at, last):
    homework = '\n[quizzes.hw]\nmode = "homework"\nquestions = ["f1"]\ndue = 2027-03-01T09:00:00'
    configure(site, exam_table("closes = 2027-03-01 10:00:00") + homework)
    sit(site, ANA)
    if has_begun:
        sit(site, BIA, submit=False)
    clock.advance(granted_at)
    extra_time.grant(site, TEACHER, "exam", "bia", 10, "Power cut")
    exam, end = Source("exam", "exam"), at(last)
    before, after = Keys(site.course, end - SECOND), Keys(site.course, end)
    assert before.wait("ana", "f1", exam) == Wait("unpublished", exam)
    assert before.wait("ana", "f1", HOMEWORK) == Wait("in-use", exam, end)
    assert after.wait("ana", "f1", exam) is after.wait("ana", "f1", HOMEWORK) is None


def test_practice_hides_the_numbers_of_each_attempt_to_come_and_of_a_handout(tmp_path):
    lab = '\n[assignments.lab]\nexercises = ["product"]'
    course = Course.open(make_course(tmp_path, exam_table("attempts = 2", ["product"]) + lab))

    def is_hidden(*drawn_for):
        variant = course.bank.draw("product", course.seed("ana", *drawn_for))
        return Keys(course, NINE).wait("ana", "product", variant=variant) == Wait("own-variant")

    assert [is_hidden("exam", "product", attempt) for attempt in (1, 2, 3)] == [True, True, False]
    assert is_hidden("lab", "product")
    release(course, "lab")
    issued = course.bank.restore(read_issued(course.root, "lab", "ana").variants[0])
    write_whole(tmp_path / ".gabarito-secret", "another secret, which draws other numbers")
    assert Keys(Course.open(tmp_path), NINE).wait("ana", "product", variant=issued) == Wait("own-variant")


def test_granted_time_keeps_a_further_attempt_open(site):
    configure(site, exam_table('results = "after-attempt"\nattempts = 2\ncloses = 2027-03-01 10:00:00'))
    sit(site, ANA)
    extra_time.grant(site, TEACHER, "exam", "ana", 10, "Power cut")
    exam, end = Source("exam", "exam"), at(70)
    assert Keys(site.course, end - SECOND).wait("ana", "f1", exam) == Wait("attempts-left", exam, end)
    assert Keys(site.course, end).wait("ana", "f1", exam) is None


def test_an_exam_that_never_shows_results_keeps_its_keys_after_it_closes(site):
    configure(site, exam_table('results = "never"\ncloses = 2027-03-01 10:00:00'))
    sit(site, ANA)
    exam = Source("exam", "exam")
    assert Keys(site.course, NEXT_DAY).wait("ana", "product", exam) == Wait("unpublished", exam)


def test_an_exam_does_not_hold_back_a_key_that_has_other_numbers(tmp_path):
    course = Course.open(make_course(tmp_path, SETTINGS.replace('"tiny"', '"product"')))
    assert Keys(course, NINE).wait("ana", "product", HOMEWORK) is None


def test_a_homeworks_tries_never_repeat_their_numbers(course):
    prompts = [course.bank.draw("tiny", seed).text("prompt", "en") for seed in fresh_seeds(course, "ana", "hw", "tiny")]
    assert len(prompts) == len(set(prompts)) == 6
