"""Marks given by hand live in the gradebook alone. When it is deleted or replaced, that must not pass unnoticed."""

from dataclasses import replace

from assignments.internal import InputError
from grader._course.folder import Course
from grader._course.marks import Mark
from grader._homework.results import Result
from grader._nbgrader.gradebook import AssignmentRows, CellKey, StudentRows

UNKNOWN = "unknown"  # stands for a lost gradebook whose id was never recorded


def was_graded(course: Course, name: str) -> bool:
    return any(course.paths.results(name).glob("*.json"))


def refuse_if_graded(course: Course, name: str) -> None:
    """For an assignment that the gradebook does not have."""
    if was_graded(course, name):
        raise InputError(
            f"{name} was graded, but gradebook.db is missing or no longer has it. That file holds the marks given by "
            "hand: restore it from git or a backup. If there is no copy, issue the assignment again, and then give "
            "those marks again."
        )


def lost_cells(result: Result, rows: StudentRows, listing: AssignmentRows) -> list[CellKey]:
    """The cells that had a mark by hand in a lost gradebook, or may have had one, and have none now."""
    another_gradebook = result.gradebook not in ("", listing.id)
    # Version 0.1 recorded neither the gradebook nor the marks, so any of its results may have had some.
    rows_are_gone = not rows.id and (bool(result.by_hand) or not result.gradebook)
    if not (another_gradebook or rows_are_gone):
        return []
    for_a_person = [(score.notebook, score.cell) for score in result.outcome.scores if score.manual]
    cells = dict.fromkeys([*result.by_hand, *for_a_person])
    return [cell for cell in cells if cell in listing.max_points and cell not in rows.manual]


def held_if_marks_were_lost(mark: Mark, result: Result, rows: StudentRows, listing: AssignmentRows) -> Mark:
    cells = lost_cells(result, rows, listing)
    if not cells:
        return mark
    names = [f"{cell[1]} (it had {result.by_hand[cell]:g})" if cell in result.by_hand else cell[1] for cell in cells]
    reason = (
        f"gradebook.db was replaced, and its marks by hand are lost. Restore it, or mark again: {', '.join(names)}."
    )
    return mark.put_on_hold(reason)


def with_hand_marks_noted(new: Result, earlier: Result | None, rows: StudentRows, listing: AssignmentRows) -> Result:
    """A result that is about to be written. It goes on naming a lost gradebook until its marks are given again."""
    if earlier and lost_cells(earlier, rows, listing):
        gradebook = earlier.gradebook if earlier.gradebook not in ("", listing.id) else UNKNOWN
        return replace(new, gradebook=gradebook, by_hand={**earlier.by_hand, **rows.manual})
    return replace(new, gradebook=listing.id, by_hand=rows.manual)
