"""What ticks add up to, and the rubric that an exercise's own words give, against values worked by hand."""

from dataclasses import replace

import pytest

from assignments.internal import InputError
from grader._course.files import write_whole
from grader._course.folder import Course
from grader._review.answers import QuestionToMark, ReviewRefused
from grader._review.notebook_answers import NotebookAnswers
from grader._review.rubrics import (
    MAX_ITEMS,
    MAX_TEXT,
    Rubric,
    RubricItem,
    check_items,
    read_rubric,
    store_if_new,
    write_rubric,
)
from tests.assignments.authoring import write

RUBRIC = Rubric((RubricItem("a", "Method", 2), RubricItem("b", "Result", 1.5), RubricItem("c", "No unit", -0.5)))
QUESTION = QuestionToMark("essay", "Essay", worth=6, exercise="sample")


def answers_to(root, rubric="- 1 point: all of it"):
    write(root, "exercise = Exercise(answer=Written())", f"# Essay\n## prompt\nWhy?\n## rubric\n{rubric}\n")
    write_whole(root / "course.toml", "")
    return NotebookAnswers(Course.open(root), "hw")


@pytest.mark.parametrize(
    ("ticks", "typed", "points"),
    [("", 0, 0), ("a", 0, 2), ("bc", 0, 1), ("ac", 0.25, 1.75), ("a", -0.75, 1.25), ("c", 0, 0), ("ab", 0, 3)],
)
def test_ticks_and_typed_points_add_up_to_between_zero_and_the_questions_worth(ticks, typed, points):
    assert RUBRIC.points(list(ticks), typed, worth=3) == points


def test_three_thirds_make_one_point():
    thirds = Rubric(tuple(RubricItem(id_, "A third", 1 / 3) for id_ in "abc"))
    assert [thirds.points(list(ticks), 0, worth=1) for ticks in ("a", "ab", "abc")] == [0.3333, 0.6667, 1]


def test_a_tick_of_a_deleted_item_and_a_change_of_points_are_noticed():
    assert RUBRIC.knows(["a", "b", "c"]) and not RUBRIC.knows(["a", "d"])
    assert RUBRIC.version != Rubric((replace(RUBRIC.items[0], points=1), *RUBRIC.items[1:])).version


def test_items_are_accepted_up_to_each_limit_and_no_further():
    largest = RubricItem("a", "x" * MAX_TEXT, -3)
    check_items([largest] * MAX_ITEMS, worth=3)
    for items, reason in [
        ([largest] * (MAX_ITEMS + 1), "rubric-too-long"),
        ([replace(largest, text=largest.text + "x")], "rubric-too-long"),
        ([replace(largest, points=-3.5)], "item-range"),
        ([replace(largest, points=3.5)], "item-range"),
    ]:
        with pytest.raises(ReviewRefused) as refusal:
            check_items(items, worth=3)
        assert refusal.value.reason == reason and "None" not in refusal.value.text("en")


def test_an_authors_items_are_scaled_to_what_the_question_is_worth(tmp_path):
    source = answers_to(tmp_path, "- 0,5 ponto: the idea,\n  in full\n* 1.5 points: the working")
    # The author's 2 points become 6, so each is tripled.
    expected = (RubricItem("1", "the idea, in full", 1.5), RubricItem("2", "the working", 4.5))
    assert read_rubric(source, QUESTION).items == expected
    for other in (replace(QUESTION, by_hand=False), replace(QUESTION, exercise=""), replace(QUESTION, exercise="gone")):
        assert read_rubric(source, other) == Rubric()


@pytest.mark.parametrize("words", ["- 1 point: the idea\n- the working", "- 0 points: none", "- 1 point: << 1 + 1 >>"])
def test_words_that_do_not_give_every_student_the_same_points_make_no_items(tmp_path, words):
    assert read_rubric(answers_to(tmp_path, words), QUESTION) == Rubric()


def test_the_items_come_from_the_words_in_the_courses_language(tmp_path):
    portuguese = "# Texto\n## prompt\nPor quê?\n## rubric\n- 1 ponto: tudo\n"
    write(tmp_path, "exercise = Exercise(answer=Written())", "# Essay\n## prompt\nWhy?\n", pt_md=portuguese)
    for language, items in (("en", ()), ("pt", (RubricItem("1", "tudo", 6),))):
        write_whole(tmp_path / "course.toml", f'language = "{language}"')
        assert read_rubric(NotebookAnswers(Course.open(tmp_path), "hw"), QUESTION).items == items


def test_a_stored_rubric_belongs_to_one_question_and_is_not_replaced_by_a_later_tick(tmp_path):
    source = answers_to(tmp_path)
    store_if_new(source, QUESTION, RUBRIC)
    store_if_new(source, QUESTION, Rubric())
    write_rubric(source, replace(QUESTION, id="other"), Rubric())
    assert read_rubric(source, QUESTION) == RUBRIC
    stored = tmp_path / "rubrics/hw/essay.json"
    stored.write_text(stored.read_text().replace("1.5", '"many"'))
    with pytest.raises(InputError, match=r"essay\.json"):
        read_rubric(source, QUESTION)
