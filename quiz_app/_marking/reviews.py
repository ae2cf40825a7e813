"""The instructor's pages: all assignments, one assignment's students, and one student's notebook."""

from collections import Counter

from assignments.internal import InputError
from grader._course.marks import Outdated
from grader._homework.decision_log import Change, Extend, Settle
from grader._review import held_notebook, students
from grader._review.notebook_answers import NotebookAnswers, cell_of
from quiz_app._marking.screen import Drawn, Screen

STATUSES = ("needs-review", "unmarked", "missing", "graded")


def page(screen: Screen) -> Drawn:
    visit, name, student = screen.visit, screen.at("name"), screen.at("student")
    if not name:
        rows = [_summary(source) for source in students.assignments(visit.site, visit.who)]
        return screen.draw("assignments", {}, rows=rows, statuses=STATUSES)
    students.assignment_named(visit.site, visit.who, name)  # refuses before a form is read
    if screen.form:
        try:
            _change(screen, name, student)
            screen.notices.append((screen.say("done"), "good"))
        except Outdated:
            screen.note_conflict()
    source = students.assignment_named(visit.site, visit.who, name)
    if not student:
        values = {"standings": students.standings(source, visit.lang), "can_publish": students.can_publish(source)}
        return screen.draw("assignment", {"name": name}, source=source, statuses=STATUSES, **values)
    review = students.review(source, student, visit.lang)
    return screen.draw(
        "student",
        {"name": name, "student": student},
        source=source,
        review=review,
        notebooks=held_notebook.notebooks(source, review, visit.lang),
        held=[(each, cell_of(each), source.model(each, student, visit.lang)) for each in review.held_questions],
        record=[(each, _describe(screen, each.change)) for each in reversed(review.record.decisions)],
    )


def _summary(source: NotebookAnswers) -> dict[str, object]:
    """One assignment that cannot be read must not hide the others."""
    try:
        counts = Counter(mark.status for mark in source.assignment.marks())
        return {"name": source.name, "title": source.title, "counts": counts, "problem": ""}
    except InputError as error:
        return {"name": source.name, "title": source.name, "counts": {}, "problem": str(error)}


def _change(screen: Screen, name: str, student: str) -> None:
    site, who, why, seen = screen.visit.site, screen.visit.who, screen.sent("why"), screen.sent("seen")
    match screen.sent("form"):
        case "publish" | "withdraw" as action:
            students.publish(site, who, name, action == "publish", requests=bool(screen.sent("requests")))
        case "settle":
            students.settle(site, who, name, student, Settle(screen.points("points")), why, seen)
        case "accept" | "undo" as action:
            students.settle(site, who, name, student, Settle(accept=action == "accept"), why, seen)
        case "question":
            students.mark_question(
                site, who, name, student, screen.sent("question"), screen.points("points"), why, seen
            )
        case "extend":
            students.extend(site, who, name, student, screen.sent("until"), why, seen)
        case "grade":
            students.grade_now(site, who, name, student)
        case _:
            raise InputError(screen.visit.say("failed"))


def _describe(screen: Screen, change: Change) -> str:
    match change:
        case Extend():
            return screen.say("did-extend", date=screen.visit.date(screen.visit.site.course.moment(change.until)))
        case Settle(points=None):
            return screen.say("did-accept" if change.accept else "did-undo")
        case Settle():
            return screen.say("did-settle", points=screen.typed(change.points))
        case _:
            return screen.say("did-mark", cell=change.cell[1], points=screen.typed(change.points) or "—")
