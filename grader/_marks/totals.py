"""What each item of `[grades]` contributes to a student's total, for staff and for the student."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from assignments.internal import InputError
from grader._access.identity import Identity, require_instructor, student_id
from grader._access.site import Site
from grader._course.folder import Course
from grader._course.grade_settings import TOTAL
from grader._course.marks import Mark
from grader._homework.assignment import enrolled
from grader._homework.release import releasable
from grader._marks.assessment import Assessment
from grader._marks.assessments import assessments, by_name
from grader._marks.excuses import excused
from grader._marks.exported import ExportedMarks
from grader._marks.outside import OutsideAssessment
from grader._marks.weighting import CourseItem, CourseTotal, standing

WAITING = {"unmarked": "unmarked.", "needs-review": "held for review."}


@dataclass(frozen=True)
class OwnMarks:
    """All that a student's page may show. Nothing in it depends on an unpublished mark."""

    standing: CourseTotal
    others: tuple[CourseItem, ...]  # published marks that `[grades]` does not list
    titles: dict[str, str]


def graded_items(course: Course, now: datetime, found: Sequence[Assessment]) -> dict[str, Assessment | None]:
    """Those that `[grades]` lists, among the assessments `found`. None stands for an assignment not yet released."""
    settings, known = course.settings, by_name(found)
    items: dict[str, Assessment | None] = {}
    for title, category in settings.grades.items():
        for name in category.items:
            if name in known:
                items[name] = known[name]
            elif name in settings.quizzes or name in settings.outside:
                items[name] = OutsideAssessment(course, name, now)
            elif name in settings.assignments or name in releasable(course):
                items[name] = None
            else:
                names = sorted({*known, *settings.quizzes, *settings.outside, *releasable(course)})
                raise InputError(
                    f"course.toml: [grades.{title}] lists {name!r}, which is no assignment or quiz. This course has: "
                    f"{', '.join(names)}. If its marks will come from a sheet, add the table [outside.{name}]."
                )
    return items


def class_totals(course: Course, now: datetime, found: Sequence[Assessment]) -> dict[str, CourseTotal]:
    """By enrolled student, with unpublished marks too."""
    rows: dict[str, dict[str, CourseItem]] = {student: {} for student in sorted(enrolled(course))}
    for name, assessment in graded_items(course, now, found).items():
        left_out = excused(course, name)
        deadlines = assessment.deadlines() if assessment else {}
        no_zero = assessment.reasons_against_zero() if assessment else {}
        for student, row in rows.items():
            if student in left_out:
                row[name] = CourseItem(name, "excused")
            elif assessment is None:
                row[name] = CourseItem(name, "waiting", not_final="not released yet.")
            elif student not in assessment.marks:
                row[name] = CourseItem(name, "waiting", not_final="not on the roster.")
            else:
                row[name] = _item(assessment, assessment.marks[student], deadlines[student], no_zero.get(student, ""))
    return {student: standing(course.settings.grades, row) for student, row in rows.items()}


def as_exported(totals: Mapping[str, CourseTotal]) -> ExportedMarks:
    """The totals as one more column for an LMS's sheet. One that is not final is never written, not even as 0."""
    marks = {
        student: Mark(student, "unmarked" if each.total is None else "graded", 100, each.total, reason=each.reason)
        for student, each in totals.items()
    }
    return ExportedMarks(TOTAL, TOTAL, marks, "none", {})


def class_table(site: Site, who: Identity, section: str | None = None) -> dict[str, CourseTotal]:
    require_instructor(who)
    course, now = site.course.narrowed(section), site.now()
    return class_totals(course, now, assessments(course, now, site))


def own_marks(site: Site, who: Identity) -> OwnMarks:
    course, now, student = site.course, site.now(), student_id(site, who)
    found = assessments(course, now, site) if course.settings.grades else []
    listed = graded_items(course, now, found)
    items, titles = {}, {}
    for name, assessment in (by_name(found) | listed).items():
        titles[name] = assessment.title if assessment else course.settings.assignment(name).title or name
        if student in excused(course, name):
            items[name] = CourseItem(name, "excused")
        elif assessment is None or not assessment.is_published(student):
            items[name] = CourseItem(name, "unpublished", not_final="not published.")
        else:
            mark = assessment.mark_of(student)
            no_zero = assessment.reason_against_zero(mark) if mark.status == "missing" else ""
            items[name] = _item(assessment, mark, assessment.deadline(student), no_zero)
    others = tuple(item for name, item in items.items() if name not in listed and item.state == "marked")
    shown = {*listed, *(item.name for item in others)}
    return OwnMarks(standing(course.settings.grades, items), others, {name: titles[name] for name in shown})


def _item(assessment: Assessment, mark: Mark, due: datetime | None, no_zero: str) -> CourseItem:
    def waiting(why: str) -> CourseItem:
        return CourseItem(assessment.name, "waiting", not_final=why)

    not_due = f"not due until {assessment.course.local_time(due)}." if due and assessment.now <= due else ""
    if mark.status in WAITING:
        why = not_due or f"{WAITING[mark.status]} {mark.reason}".strip()
        return CourseItem(assessment.name, "held" if mark.status == "needs-review" else "waiting", not_final=why)
    if mark.max_points <= 0:
        return waiting("it is worth no points, so it has no percentage.")
    if mark.status == "graded":  # work that was marked early may still be handed in again
        return CourseItem(assessment.name, "marked", mark.points, mark.max_points, not_due)
    if not_due or no_zero:
        return waiting(not_due or f"missing, and given no zero. {no_zero}")
    if due is None and assessment.has_deadlines:
        return waiting("missing, and it has no deadline. Set `due` for it to count as 0.")
    return CourseItem(assessment.name, "missing", 0.0, mark.max_points)
