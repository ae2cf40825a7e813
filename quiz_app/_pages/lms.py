"""The dashboard's view of the link with an LMS."""

from collections.abc import Sequence

from grader._lti.passback import NEED_ATTENTION
from grader._lti.status import Attention, Round, say, status
from quiz_app._show import heading, html, notice, table
from quiz_app._visit import Visit


def label(visit: Visit) -> dict[str, str]:
    """Empty for a course that does not use LTI."""
    return {"lms": say("view", visit.lang)} if visit.site.course.settings.lti else {}


def warn(visit: Visit) -> None:
    if status(visit.site, visit.who).needs_attention:
        notice(say("needs-attention", visit.lang), "warn")


def view(visit: Visit) -> None:
    lms, found = visit.site.course.settings.lti, status(visit.site, visit.who)
    if lms is None or not lms.is_connected:
        notice(say("not-connected", visit.lang))
        return
    _heading(visit, "passback", found.passback)
    if not lms.send_marks:
        notice(say("sending-off", visit.lang))
    counts = []
    for name, students in found.passback.counts.items():
        usual = [students.get(state, 0) for state in ("in-lms", "to-send", "waiting")]
        counts.append([name, *usual, sum(students.get(state, 0) for state in NEED_ATTENTION)])
    _table(visit, ("assessment", "in-lms", "to-send", "waiting", "attention"), counts)
    marks = [[each.key, each.who, _why(visit, each)] for each in found.passback.attention]
    _table(visit, ("assessment", "student", "why"), marks)
    _heading(visit, "roster", found.roster)
    accounts = [[each.who, _why(visit, each)] for each in found.roster.attention]
    _table(visit, ("student", "why"), accounts)


def _why(visit: Visit, flagged: Attention) -> str:
    return say(flagged.reason, visit.lang, detail=flagged.detail)


def _heading(visit: Visit, job: str, last: Round) -> None:
    when = say("checked", visit.lang, date=visit.date(last.at)) if last.at else say("never-checked", visit.lang)
    heading(say(job, visit.lang), when, level=3)
    if last.problem:
        notice(say("problem", visit.lang, detail=last.problem), "bad")


def _table(visit: Visit, columns: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    if rows:
        html(table([say(f"column-{column}", visit.lang) for column in columns], rows))
