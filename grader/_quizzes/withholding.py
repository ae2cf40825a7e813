"""Exam results that leave out the questions whose keys must wait."""

from assignments.internal import InputError
from grader._keys import Keys, Source, shown, telling
from grader._quizzes.attempts import StoredAttempt
from grader._quizzes.items import Item
from grader._quizzes.views import Review


def waiting_questions(keys: Keys, attempt: StoredAttempt) -> set[int]:
    """By number. The others are about to be shown, which is noted in case another attempt is granted."""
    waiting = {item.number for item in attempt.items if _must_wait(keys, attempt, item)}
    if any(keys.is_shared(item.exercise) for item in attempt.items if item.number not in waiting):
        shown.note_shown(keys.course.root, shown.exam_folder(attempt.quiz), attempt.student, keys.now)
    return waiting


def _must_wait(keys: Keys, attempt: StoredAttempt, item: Item) -> bool:
    try:
        return keys.wait(attempt.student, item.exercise, Source("exam", attempt.quiz), item.variant) is not None
    except InputError:  # a broken exercise, or one whose next variant cannot be drawn
        return keys.wait(attempt.student, item.exercise, Source("exam", attempt.quiz)) is not None


def without_result(review: Review) -> Review:
    """A verdict, a diagnosis or the points would each rule out options."""
    return Review(review.exercise, review.question, 0, (), "", voided=review.voided, withheld=True)


def warnings(keys: Keys, name: str) -> list[str]:
    course, source = keys.course, Source("exam", name)
    found = telling.held_by_others(keys, source, course.roster)
    for student in shown.shown_to(course.root, shown.exam_folder(name)):
        if keys.can_attempt_again(student, name):
            record = shown.record_path(course.root, shown.exam_folder(name), student).relative_to(course.root)
            found.append(f"{student} has seen keys of {name}, so cannot start again. To allow it, delete {record}.")
    return found
