"""`Keys.wait` asked directly, at the exact moments when its answer changes."""

from datetime import timedelta

import pytest

from grader._course.files import write_whole
from grader._course.folder import Course
from grader._keys import Keys, Source, Wait
from tests.grader.site.helpers import ANA, NINE, configure, exam_table, make_course, sit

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
