"""Sitting an exam. The address names the attempt and the question, so a refresh or a restart comes back to them."""

import json
import re

import streamlit as st

from grader._site import exams
from grader._site.views import Attempt, Question
from quiz_app import _autosave, _fields
from quiz_app._autosave import Sheet
from quiz_app._pages import finish
from quiz_app._show import html, note, notice, tag
from quiz_app._visit import Visit

SUMMARY = 0  # the question number of the page before handing in
POLL_SECONDS = 60


def page(visit: Visit) -> None:
    st.button(f"← {visit.say('all-exams')}", "all-exams", type="tertiary", on_click=_leave)
    attempt = exams.attempt(visit.site, visit.who, _whole("attempt", 0))
    sheet = _autosave.current()
    if attempt.finished_at:
        finish.finished(visit, attempt, sheet.unsaved if sheet and sheet.attempt == attempt.id else "")
        return
    count = len(attempt.answered)
    number = min(_whole("q", 1), count)
    if sheet and sheet.attempt == attempt.id and sheet.unsaved:
        number = sheet.number  # moving on would drop the answer from the screen too
    _status(visit, attempt)
    st.pills(
        visit.say("go-to"),
        range(1, count + 1),
        default=number or None,
        key=f"jump-{number}",
        on_change=lambda: _go(st.session_state[f"jump-{number}"] or number),
        label_visibility="collapsed",
    )
    # The place is kept even when empty: Streamlit rebuilds an input that moves, and it would lose the focus.
    warning = st.empty()
    if (
        sheet
        and sheet.attempt == attempt.id
        and sheet.number != number
        and (words := _autosave.parting_words(visit, sheet))
    ):
        warning.html(str(note(words, "warn")))
    if number == SUMMARY:
        st.session_state.pop("sheet", None)
        finish.summary(visit, attempt, back=lambda: _go(count))
    else:
        with st.container(key="question"):
            _question(visit, attempt, number)
        with st.container(horizontal=True, horizontal_alignment="distribute"):
            st.button(
                visit.say("previous"), f"previous-{number}", disabled=number == 1, on_click=_go, args=(number - 1,)
            )
            label, target = ("next", number + 1) if number < count else ("to-summary", SUMMARY)
            st.button(visit.say(label), f"next-{number}", type="primary", on_click=_go, args=(target,))
    _poll(visit, attempt)


def _whole(name: str, default: int) -> int:
    text = st.query_params.get(name, "")
    return int(text) if re.fullmatch(r"[0-9]{1,9}", text) else default


def _go(number: int) -> None:
    st.query_params["q"] = str(number)


def _leave() -> None:
    st.query_params.from_dict({name: st.query_params[name] for name in ("lang",) if name in st.query_params})


def _status(visit: Visit, attempt: Attempt) -> None:
    """The title and the clock, which ticks in the browser."""
    quiz = visit.site.course.settings.quizzes.get(attempt.quiz)
    done = visit.say("answered-count", done=sum(attempt.answered), total=len(attempt.answered))
    line = [
        tag("h2", (quiz and quiz.title) or attempt.quiz, class_="gb-heading"),
        tag("span", done, class_="gb-detail"),
    ]
    if attempt.deadline:
        left = (attempt.deadline - visit.site.now()).total_seconds()
        line.append(
            tag("span", role="timer", class_="gb-clock", aria_label=visit.say("time-left"), data_left=f"{left:.2f}")
        )
    marks = "".join("01"[answered] for answered in attempt.answered)
    html(tag("div", *line, class_="gb-status", data_answered=marks))


def _question(visit: Visit, attempt: Attempt, number: int) -> None:
    sheet = _autosave.current()
    if sheet and (sheet.attempt, sheet.number) != (attempt.id, number):
        sheet = None
    question = (sheet and sheet.stored) or exams.question(visit.site, visit.who, attempt.id, number, visit.lang)
    keys = _fields.widget_keys(f"answer-{attempt.id}-{number}", question, visit.lang)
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
    _saved(visit, sheet, question)


def _reconcile(visit: Visit, sheet: Sheet, question: Question) -> None:
    """After a restart or a long disconnection, the screen may differ from the store, and either may be the newer."""
    differing = [field for field in question.fields if sheet.seen[field.name] != field.answer]
    sheet.conflicts = {field.name for field in differing}
    if edits := {field.name: sheet.seen[field.name] for field in differing if not field.answer}:
        _autosave.store(visit, sheet, edits)
        st.rerun()


def _saved(visit: Visit, sheet: Sheet, question: Question) -> None:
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
        next((i for i, option in enumerate(f.options) if option.id == f.answer), -1) if f.kind == "choice" else f.answer
        for f in question.fields
    ]
    line = (
        tag("span", text, class_="gb-stored" if stored else "gb-blank"),
        tag("span", visit.say("saving"), class_="gb-saving"),
    )
    html(tag("p", *line, class_="gb-saved", role="status", data_values=json.dumps(values)))


def _poll(visit: Visit, shown: Attempt) -> None:
    """Redraws when time is up, when more is granted, or when another tab hands the attempt in."""
    left = (shown.deadline - visit.site.now()).total_seconds() if shown.deadline else POLL_SECONDS
    drawn = False

    @st.fragment(run_every=min(POLL_SECONDS, max(left, 0) + 1))
    def poll() -> None:
        if drawn:
            st.rerun()

    poll()
    drawn = True
