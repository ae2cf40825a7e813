"""Keeps a student's feedback page in step with their mark."""

import logging
from dataclasses import replace

from grader._course.contents import digest, digest_files
from grader._homework import lost_gradebook, solutions
from grader._homework.assignment import Assignment
from grader._homework.autograded import read_notebooks
from grader._homework.calculation import awaiting_another_look
from grader._homework.record import StudentRecord
from grader._homework.results import Result, write_result
from grader._homework.run.inputs import ClassInputs
from grader._homework.run.outputs import write_feedback
from grader._homework.run.task import render
from grader._judge.job import Review


def review_of(assignment: Assignment, record: StudentRecord, penalty: float) -> Review:
    """What the student's feedback page shows besides the outcome."""
    settings, rows, result = assignment.course.settings, record.rows, record.result
    own, student = settings.assignment(assignment.name), assignment.enrolled.get(record.student)
    timing = assignment.timing(record)
    to_mark_again = result and (
        awaiting_another_look(result.outdated, rows) or lost_gradebook.lost_cells(result, rows, assignment.listing)
    )
    published, withheld = solutions.allowed(assignment.keys, assignment.name, record.student)
    return Review(
        lang=settings.language,
        course_title=settings.title if "title" in settings.model_fields_set else "",
        title=own.title or (assignment.plan.title if assignment.plan else ""),
        student_name=student.name if student else "",
        manual=dict(sorted(rows.manual.items())),
        extra_credit=dict(sorted(rows.extra_credit.items())),
        comments=dict(sorted(rows.manual_comments.items())),
        penalty=penalty,
        seconds_late=timing.seconds_late,
        solutions=published,
        withheld=withheld,
        discreet=bool(own.instant_feedback),
        unconfirmed=timing.in_doubt(assignment.late_rule) or bool(to_mark_again),
        settled=record.settled_points,
        note=record.settlement[1],
    )


def automatic_only(review: Review) -> Review:
    """For a page that is shown on upload: with no key, no late penalty and nothing that staff have decided."""
    return Review(review.lang, review.course_title, review.title, review.student_name, discreet=True)


def review_digest(review: Review, record: StudentRecord) -> str:
    discreet = ["discreet"] if review.discreet else []  # absent otherwise, so that stored digests still match
    return digest(repr(review), digest_files(record.stamps), *review.withheld, *discreet)


def is_current(assignment: Assignment, record: StudentRecord, result: Result, review: Review) -> bool:
    """Whether the pages on disk are those that were drawn from this result and review."""
    folder = assignment.course.paths.folder("feedback", record.student, assignment.name)
    pages = [folder / name for name in _page_names(assignment)]
    if (result.review, result.penalty) != (review_digest(review, record), review.penalty):
        return False
    return all(page.is_file() and digest(page.read_bytes()) == result.page for page in pages)


def save_result(assignment: Assignment, record: StudentRecord, result: Result, review: Review, page: bytes) -> None:
    """The result is written first, with the digests of the page and notebooks, so a later run sees what is missing."""
    result = replace(result, review=review_digest(review, record), page=digest(page))
    write_result(assignment.result_path(record.student), result)


def save_page(assignment: Assignment, record: StudentRecord, page: bytes) -> None:
    """An empty page removes the page of the earlier mark."""
    pages = dict.fromkeys(_page_names(assignment), page) if page else {}
    write_feedback(assignment.course.paths, record.student, assignment.name, pages, record.stamps)


def redraw_feedback(assignment: Assignment, record: StudentRecord, *, note_penalty: bool) -> None:
    """Where that is not possible, the next `grade` does it. That also lists a change of penalty that was not noted."""
    if record.current_result and (drawn := draw_again(assignment, record)):
        review, page = drawn
        result = replace(record.current_result, penalty=review.penalty) if note_penalty else record.current_result
        result = lost_gradebook.with_hand_marks_noted(result, result, record.rows, assignment.listing)
        save_result(assignment, record, result, review, page)
        save_page(assignment, record, page)


def draw_again(assignment: Assignment, record: StudentRecord) -> tuple[Review, bytes] | None:
    """The page as it should be now, if the stored result allows it to be drawn. Nothing is run or written."""
    result = record.current_result
    notebooks = read_notebooks(assignment.autograded(record.student))
    if result is None or digest_files(notebooks) != result.autograded:
        return None
    review = review_of(assignment, record, assignment.mark_from_result(record, result).mark.penalty)
    try:
        job = ClassInputs.read(assignment, sandboxed=True).job(record)
        return review, render(job, replace(result.outcome, notebooks=notebooks), review)
    except Exception as error:  # such as an exercise that no longer loads; a decision stands all the same
        logging.getLogger("gabarito").warning("The feedback of %s was not redrawn: %s", record.student, error)
        return None


def _page_names(assignment: Assignment) -> list[str]:
    """nbgrader's exchange looks for feedback under each notebook's name."""
    return [f"{notebook}.html" for notebook in assignment.listing.notebooks]
