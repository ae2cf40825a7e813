"""The copy report on the dashboard."""

import streamlit as st
from markupsafe import Markup

from assignments.internal import Messages
from grader._marks.similarity import report
from grader._marks.similarity.evidence import Evidence
from quiz_app._pages.staff import remembered_choice
from quiz_app._show import heading, html, notice, tag
from quiz_app._visit import Phrases, Visit

_say = Phrases(Messages(__file__, "similarity.messages.toml"))
SHOWN = 50


def view(visit: Visit, section: str | None) -> None:
    """The whole class is compared, since a classmate may be in another section. That takes seconds, so it waits."""
    found = report.choices(visit.site, visit.who)
    if not found:
        return notice(_say(visit, "nothing"))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = remembered_choice(visit, "work", {name: f"{each.title} ({name})" for name, each in found.items()})
        pressed = st.button(_say(visit, "compare"), type="primary")
    html(tag("p", _say(visit, "caution"), class_="gb-detail"))
    if pressed:
        with st.spinner(_say(visit, "comparing")):
            st.session_state["similarity"] = name, report.report_on_site(visit.site, visit.who, name)
    compared, result = st.session_state.get("similarity", ("", None))
    if compared != name:
        return None
    course = visit.site.course.narrowed(section)
    pairs = [pair for pair in result.pairs if any(map(course.includes, pair.students))]
    if result.not_compared:
        notice(_say(visit, "not-compared", count=len(result.not_compared), name=name), "warn")
    notice(_say(visit, "found", pairs=len(pairs), students=result.students))
    for pair in pairs[:SHOWN]:
        with st.container(border=True):
            names = " · ".join(f"{_name(visit, id_)} ({id_})" for id_ in pair.students)
            heading(names, _chance(visit, pair.chance), level=3)
            html(*(_evidence(visit, each) for each in pair.evidence))
    if len(pairs) > SHOWN:
        notice(_say(visit, "more", count=SHOWN, name=name))


def _name(visit: Visit, student: str) -> str:
    known = visit.site.course.everyone.get(student)
    return known.name if known and known.name else student


def _chance(visit: Visit, chance: float) -> str:
    odds = f"{float(f'{1 / chance:.1g}'):,.0f}".replace(",", "." if visit.lang == "pt" else ",")
    return _say(visit, "chance-under" if chance <= report.LEAST_CHANCE else "chance", odds=odds)


def _evidence(visit: Visit, evidence: Evidence) -> Markup:
    author, classmate = _name(visit, evidence.author), _name(visit, evidence.classmate)
    sides = [
        (_say(visit, "answered", name=author), evidence.answer),
        (_say(visit, "answered", name=classmate), evidence.classmate_answer),
        (_say(visit, "right-for", name=author), evidence.right_for_author),
        (_say(visit, "right-for", name=classmate), evidence.right_for_classmate),
    ]
    boxes = [tag("div", tag("dt", label), tag("dd", text, tabindex=0)) for label, text in sides if text]
    place = tag("b", f"{evidence.question} {evidence.part}".strip())
    what = _say(visit, evidence.kind, author=author, classmate=classmate)
    summary = tag("p", place, " · " if evidence.question else "", what)
    return summary + tag("dl", *boxes, class_=f"gb-sides gb-sides-{evidence.kind}")
