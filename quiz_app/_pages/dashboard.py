"""The instructor's dashboard: its warnings, and the choice among its views."""

from collections import defaultdict
from datetime import timedelta
from urllib.parse import urlencode

import streamlit as st

from grader._homework.stoppages import read_stoppages
from grader._quizzes import setup, statistics
from grader._review import students
from quiz_app._marking.reviews import STATUSES
from quiz_app._marking.screen import words as staff_words
from quiz_app._pages import exam_adjustments, exam_statistics, lms, mistakes, similarity, student_attempts, totals
from quiz_app._pages.staff import remembered_choice, say
from quiz_app._show import heading, html, notice, table, tag
from quiz_app._visit import Visit

SLOWNESS_SHOWN_FOR = timedelta(hours=3)


def page(visit: Visit) -> None:
    quizzes = setup.quizzes(visit.site, visit.who)
    heading(visit.say("menu-dashboard"))
    with st.container():  # always there, so that what follows keeps its place
        for problem in setup.problems(visit.site, visit.who):
            notice(problem, "warn")
        _warn_of_unmarked_uploads(visit)
        slow_at = visit.site.slow_at
        if slow_at and visit.site.now() - slow_at < SLOWNESS_SHOWN_FOR:
            notice(say(visit, "was-slow", date=visit.date(slow_at)), "warn")
        lms.warn(visit)
    exam_views = {
        "overview": exam_statistics.overview,
        "questions": exam_statistics.questions,
        "attempts": student_attempts.view,
        "adjustments": exam_adjustments.view,
    }
    class_views = {"mistakes": mistakes.view, "similarity": similarity.view}
    if visit.site.course.settings.grades:
        class_views["totals"] = totals.class_view
    # The first is shown at the start.
    names = (*exam_views, "assignments", *class_views) if quizzes else ("assignments", *class_views, *exam_views)
    labels = {name: say(visit, f"view-{name}") for name in names} | lms.label(visit)
    view = remembered_choice(visit, "view", labels, pills=True)
    if view not in ("attempts", "adjustments"):
        st.session_state.pop("changes", None)
    if view in class_views:
        class_views[view](visit, _section(visit))
    elif view == "assignments":
        _assignments(visit)
    elif view == "lms":
        lms.view(visit)
    elif not quizzes:
        notice(say(visit, "no-exams"))
    else:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            name = remembered_choice(visit, "exam", {name: f"{title} ({name})" for name, title in quizzes.items()})
            # A question is voided, and the record is kept, for the whole class.
            section = None if view == "adjustments" else _section(visit)
            st.button(say(visit, "refresh"))
        exam_views[view](visit, statistics.exam_report(visit.site, visit.who, name, visit.lang, section))


def _warn_of_unmarked_uploads(visit: Visit) -> None:
    """Once for each cause, however many students it stops."""
    stopped: dict[tuple[str, str], list[str]] = defaultdict(list)
    for each in read_stoppages(visit.site.course):
        stopped[each.assignment, each.why].append(each.student)
    for (name, why), ids in stopped.items():
        lines = say(visit, "uploads-not-marked", name=name), ", ".join(ids), why
        notice("\n".join(filter(None, lines)), "warn")


def _assignments(visit: Visit) -> None:
    found = students.summaries(visit.site, visit.who)
    if not found:
        return notice(staff_words("no-assignments", visit.lang))
    rows = [
        (
            tag("a", each.title, href=f"/reviews?{urlencode({'lang': visit.lang, 'name': each.name})}"),
            *(each.counts.get(status, "—" if each.problem else 0) for status in STATUSES),
            "—" if each.mean is None else visit.score(each.mean, each.out_of),
        )
        for each in found
    ]
    statuses = [staff_words(f"status-{status}", visit.lang) for status in STATUSES]
    html(table([staff_words("kind-assignment", visit.lang), *statuses, say(visit, "mean")], rows))


def _section(visit: Visit) -> str | None:
    """The section that staff have narrowed the page to. A class without sections is not asked."""
    sections = visit.site.course.sections
    if not sections:
        return None
    options = {"": say(visit, "all-sections")} | {section: section for section in sections}
    return remembered_choice(visit, "section", options) or None
