"""A question's inputs, and its review."""

import zlib
from collections.abc import Mapping
from string import ascii_lowercase

import streamlit as st

from grader._quizzes.views import Field, FieldReview, Question, Review
from quiz_app._show import html, prose, tag
from quiz_app._visit import Visit

MAX_TYPED = 1000  # characters
PAUSE = "700ms"  # of the typing, after which an answer is sent

_TONES = {
    "written": st.info,
    "right": st.success,
    "partly": st.warning,
    "wrong": st.error,
    "blank": st.info,
    "unreadable": st.warning,
}


def widget_keys(scope: str, question: Question) -> dict[str, str]:
    """A browser reports a radio button by its label, so another language or a mended option needs new buttons."""
    return {f.name: f"{scope}-{f.name}-{_checksum(f.options)}" for f in question.fields}


def _checksum(value: object) -> int:
    return zlib.crc32(repr(value).encode())


def on_screen(keys: Mapping[str, str]) -> dict[str, str]:
    """What the inputs of the last run hold now, stripped as the store strips it."""
    state = st.session_state
    held = {name: (state[key] or "").strip() for name, key in keys.items() if key in state}
    for name, key in keys.items():
        # Checkboxes are an input for each option.
        if letters := [letter for letter in ascii_lowercase if f"{key}-{letter}" in state]:
            held[name] = ", ".join(letter for letter in letters if state[f"{key}-{letter}"])
    return held


def prompt(question: Question, title: str) -> None:
    st.markdown(f"### {title}\n\n{prose(question.prompt)}", anchors=False)


def field_input(visit: Visit, field: Field, key: str, value: str, *, disabled: bool = False) -> str:
    label = field.label or visit.say("your-answer")
    if field.hint:
        label += f"  \n:small[{field.hint}]"
    if field.control == "textarea":
        return st.text_area(label, value, max_chars=field.max_length, key=key, disabled=disabled).strip()
    if field.control == "checkboxes":
        st.markdown(label)
        ticks = {o.id: st.checkbox(o.text, o.id in value, f"{key}-{o.id}", disabled=disabled) for o in field.options}
        return ", ".join(letter for letter, ticked in ticks.items() if ticked)
    if field.control != "radio":
        if field.options:  # to be put in order
            st.markdown("\n\n".join(f"**({option.id})** {option.text}" for option in field.options))
        most = min(MAX_TYPED, field.max_length)
        return st.text_input(label, value, most, key, autocomplete="off", live=PAUSE, disabled=disabled).strip()
    texts = {option.id: option.text for option in field.options}
    chosen = st.radio(
        field.label or visit.say("choose"),
        list(texts),
        list(texts).index(value) if value in texts else None,
        texts.__getitem__,
        key,
        disabled=disabled,
        label_visibility="visible" if field.label else "collapsed",
        width="stretch",
    )
    return chosen or ""


def preview(visit: Visit, field: Field) -> None:
    """Always a line high, so that buttons do not move under the pointer when it fills."""
    if field.problem:
        html(tag("p", field.problem, class_="gb-preview gb-problem", role="alert"))
    elif field.read_as:
        st.caption(f"{visit.say('read-as')} {field.read_as}")
    elif field.control in ("line", "order"):
        html(tag("p", class_="gb-preview"))


def given_answer(visit: Visit, field: Field, scope: str) -> None:
    # The browser keeps an input's value for as long as its key stays the same.
    field_input(visit, field, f"shown-{scope}-{visit.lang}-{_checksum(field)}", field.answer, disabled=True)
    if field.answer:
        preview(visit, field)


def review(visit: Visit, reviewed: Review, scope: str) -> None:
    """What was answered, what was right, and why."""
    for i, part in enumerate(reviewed.fields):
        given_answer(visit, part.field, f"{scope}-{i}")
        _TONES[part.verdict](_verdict(visit, part))
    if reviewed.solution:
        st.markdown(f"**{visit.say('solution')}**\n\n{prose(reviewed.solution)}", anchors=False)


def _verdict(visit: Visit, part: FieldReview) -> str:
    verdict = f"**{visit.say(f'verdict-{part.verdict}')}**"
    if part.verdict == "partly":
        verdict += f" ({part.share:.0%})"
    if part.verdict in ("right", "written"):
        return f"{verdict} {prose(part.diagnosis)}"
    return f"{verdict} {prose(part.diagnosis)}\n\n{visit.say('right-answer')} {part.key}"
