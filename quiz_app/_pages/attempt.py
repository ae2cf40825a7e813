"""Sitting an exam. The address names the attempt and the question, so a refresh or a restart comes back to them."""

import json
import math
import re
from collections.abc import Sequence

import streamlit as st

from grader._quizzes import exams
from grader._quizzes.views import Attempt, Question
from quiz_app import _autosave, _fields
from quiz_app._autosave import Sheet
from quiz_app._pages import finish
from quiz_app._regions import region
from quiz_app._show import html, note, notice, tag
from quiz_app._visit import Visit

SUMMARY = 0  # the question number of the page before handing in
POLL_SECONDS = 60


def page(visit: Visit) -> None:
    st.button(f"← {visit.say('all-exams')}", "all-exams", type="tertiary", on_click=_leave)
    attempt = exams.attempt(visit.site, visit.who, _whole("attempt", 0))
    if attempt.finished_at:
        sheet = _sheet(attempt)
        finish.finished(visit, attempt, _autosave.unsaved_words(visit, sheet) if sheet else "")
    else:
        region(visit, lambda: _paper(visit, attempt), turns=True)
    left = _seconds_left(visit, attempt) if not attempt.finished_at else math.inf
    wait = min(POLL_SECONDS, left + 1)
    region(visit, lambda: _watch(visit, attempt, min(POLL_SECONDS, left)), every=wait, turns=True)


def _watch(visit: Visit, drawn: Attempt, interval: float) -> None:
    """Redraws the page, with a shorter timer, when the end is nearer than the next look."""
    _current(visit, drawn)
    if not drawn.finished_at and interval == POLL_SECONDS > _seconds_left(visit, drawn):
        st.rerun()


def _current(visit: Visit, drawn: Attempt) -> Attempt:
    """Redraws the page if time is up, more was granted, or another tab handed the attempt in."""
    attempt = exams.attempt(visit.site, visit.who, drawn.id)
    if (attempt.deadline, attempt.finished_at) != (drawn.deadline, drawn.finished_at):
        st.rerun()
    return attempt


def _paper(visit: Visit, drawn: Attempt) -> None:
    attempt = _current(visit, drawn)
    count, sheet = len(attempt.answered), _sheet(attempt)
    # Moving on from an answer that could not be stored would drop it from the screen too.
    number = sheet.number if sheet and sheet.unsaved else min(_whole("q", 1), count)
    left_behind = _autosave.parting_words(visit, sheet) if sheet and sheet.number != number else ""
    if sheet and sheet.number != _whole("q", 1):
        _go(number)  # a request sent before the page turned names the old address, and the browser must follow
    _status(visit, attempt, left_behind)
    st.pills(
        visit.say("go-to"),
        range(1, count + 1),
        default=number or None,
        required=True,
        key=f"jump-{number}",
        on_change=lambda: _go(st.session_state[f"jump-{number}"] or number),
        label_visibility="collapsed",
        wrap=True,
    )
    if number == SUMMARY:
        st.session_state.pop("sheet", None)
        finish.summary(visit, attempt, back=lambda: _go(count))
        return
    region(visit, lambda: _question(visit, attempt, number))
    label, target = ("next", number + 1) if number < count else ("to-summary", SUMMARY)
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        back = st.button(
            visit.say("previous"), f"previous-{number}", disabled=number == 1, on_click=_go, args=(number - 1,)
        )
        onward = st.button(visit.say(label), f"next-{number}", type="primary", on_click=_go, args=(target,))
    if back or onward:  # Streamlit skipped the callback, as it does for the second click of a double click
        _go(number - 1 if back else target)
        st.rerun()


def _sheet(attempt: Attempt) -> Sheet | None:
    sheet = _autosave.current()
    return sheet if sheet and sheet.attempt == attempt.id else None


def _seconds_left(visit: Visit, attempt: Attempt) -> float:
    return max((attempt.deadline - visit.site.now()).total_seconds(), 0) if attempt.deadline else math.inf


def _whole(name: str, default: int) -> int:
    text = st.query_params.get(name, "")
    return int(text) if re.fullmatch(r"[0-9]{1,9}", text) else default


def _go(number: int) -> None:
    st.query_params["q"] = str(number)


def _leave() -> None:
    st.query_params.from_dict({name: st.query_params[name] for name in ("lang",) if name in st.query_params})


def _status(visit: Visit, attempt: Attempt, warning: str) -> None:
    """The title and the clock, which ticks in the browser."""
    quiz = visit.site.course.settings.quizzes.get(attempt.quiz)
    line = [tag("h2", (quiz and quiz.title) or attempt.quiz, class_="gb-heading")]
    if attempt.deadline:
        left = f"{_seconds_left(visit, attempt):.2f}"
        line.append(tag("span", role="timer", class_="gb-clock", aria_label=visit.say("time-left"), data_left=left))
    status = tag("div", *line, class_="gb-status", data_marks=_marks(attempt.answered))
    html(status, *[note(warning, "warn")] * bool(warning))


def _marks(answered: Sequence[bool]) -> str:
    return "".join("01"[each] for each in answered)


def _question(visit: Visit, attempt: Attempt, number: int) -> None:
    sheet = _sheet(attempt)
    if sheet and sheet.number != number:
        sheet = None
    question = (sheet and sheet.stored) or exams.question(visit.site, visit.who, attempt.id, number, visit.lang)
    keys = _fields.widget_keys(f"answer-{attempt.id}-{number}", question)
    if sheet and sheet.keys.keys() != keys.keys():  # the exercise was changed or removed meanwhile
        sheet = None
    _fields.prompt(question, f"{number}. {question.title}")
    shown = {}
    for field in question.fields:
        if sheet and not sheet.unsaved and field.name not in sheet.conflicts and sheet.seen[field.name] != field.answer:
            sheet.seen[field.name] = st.session_state[keys[field.name]] = field.answer  # saved from another tab
        value = sheet.seen[field.name] if sheet else field.answer
        shown[field.name] = _fields.field_input(visit, field, keys[field.name], value)
        _fields.preview(visit, field)
    if sheet is None:
        sheet = st.session_state["sheet"] = Sheet(attempt.id, number, keys, shown)
        _reconcile(visit, sheet, question)
    sheet.keys = keys
    sheet.unreadable = any(field.problem for field in question.fields)
    _saved(visit, sheet, question, list(attempt.answered))


def _reconcile(visit: Visit, sheet: Sheet, question: Question) -> None:
    """After a restart or a long disconnection, the screen may differ from the store, and either may be the newer."""
    differing = [field for field in question.fields if sheet.seen[field.name] != field.answer]
    sheet.conflicts = {field.name for field in differing}
    if edits := {field.name: sheet.seen[field.name] for field in differing if not field.answer}:
        _autosave.store(visit, sheet, edits)
        st.rerun()


def _saved(visit: Visit, sheet: Sheet, question: Question, answered: list[bool]) -> None:
    if sheet.unsaved or sheet.conflicts:
        notice(sheet.unsaved or visit.say("conflict"), "bad")
        if st.button(visit.say("save-this"), "save-this"):
            _autosave.store(visit, sheet, _fields.on_screen(sheet.keys))
            st.rerun()
        if not sheet.unsaved and st.button(visit.say("show-saved"), "show-saved"):
            sheet.conflicts.clear()
            st.rerun()
        return
    stored = question.saved_at if any(field.answer for field in question.fields) else None
    text = visit.say("saved-at", time=visit.time(stored)) if stored else visit.say("saves-itself")
    # The script in the page swaps this line for "Saving…" while the inputs hold anything but these values.
    values = [
        next((i for i, option in enumerate(f.options) if option.id == f.answer), -1) if f.options else f.answer
        for f in question.fields
    ]
    line = (
        tag("span", text, class_="gb-stored" if stored else "gb-blank"),
        tag("span", visit.say("saving"), class_="gb-saving"),
    )
    answered[sheet.number - 1] = bool(stored)
    count = tag("span", visit.say("answered-count", done=sum(answered), total=len(answered)), class_="gb-count")
    data = {"data_values": json.dumps(values), "data_marks": _marks(answered)}
    html(tag("p", *line, count, class_="gb-saved", role="status", **data))
