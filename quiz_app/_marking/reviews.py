"""The instructor's pages: all assignments, one assignment's students, and one student's notebook."""

from assignments.internal import InputError
from grader._course.marks import Outdated, Status
from grader._homework.decision_log import Change, Extend, Settle
from grader._review import held_notebook, students
from grader._review.notebook_answers import cell_of
from quiz_app._marking.screen import Drawn, Screen

STATUSES: tuple[Status, ...] = ("needs-review", "unmarked", "missing", "graded")


def page(screen: Screen) -> Drawn:
    visit, name, student = screen.visit, screen.at("name"), screen.at("student")
    if not name:
        return screen.draw("assignments", {}, rows=students.summaries(visit.site, visit.who), statuses=STATUSES)
    students.assignment_named(visit.site, visit.who, name)  # refuses before a form is read
    if screen.sent("form") == "grade-class":
        _grade_class(screen, name)
    elif screen.form:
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


def _grade_class(screen: Screen, name: str) -> None:
    report = students.grade_class(screen.visit.site, screen.visit.who, name)
    screen.notices.append((screen.say("class-graded", graded=report.graded, unchanged=report.unchanged), "good"))
    if report.changes:
        changes = "; ".join(
            f"{each.student}: {screen.typed(each.before)} → {screen.typed(each.after) or '—'}"
            for each in report.changes
        )
        screen.notices.append((screen.say("marks-changed", changes=changes), "info"))
    screen.notices += [(warning, "warn") for warning in report.warnings]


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
