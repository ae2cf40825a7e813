"""What the instructor's pages share: their words, choices kept in the address, and making a change."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import streamlit as st

from assignments.answers import parse_number
from assignments.internal import InputError, Messages
from grader._access.refusals import Refused
from grader._quizzes.extra_time import GrantOutcome
from grader._quizzes.reports import Progress
from quiz_app._show import Tone, notice
from quiz_app._visit import Phrases, Visit

say = Phrases(Messages(__file__, "staff.messages.toml"))
NEVER_SHOWN = -1  # a revision that is always out of date


def remembered_choice(visit: Visit, name: str, options: Mapping[str, str], pills: bool = False) -> str:
    """One of `options`, which maps values to labels. The address keeps it through a reload."""
    values = list(options)
    wanted = st.query_params.get(name, "")
    first = wanted if wanted in options else values[0]
    # A browser reports a choice by its label, so each language has its own widget.
    key, label = f"{name}-{visit.lang}", say(visit, name)
    if pills:
        chosen = st.pills(
            label,
            values,
            default=first,
            required=True,
            format_func=options.__getitem__,
            key=key,
            label_visibility="collapsed",
            wrap=True,
        )
    else:
        chosen = st.selectbox(label, values, values.index(first), options.__getitem__, key)
    if chosen not in options:
        chosen = first
    if chosen != wanted:
        st.query_params[name] = chosen
    return chosen


def number(visit: Visit, label: str, text: str) -> float:
    """From a text input, since `st.number_input` reads 1,5 as 15."""
    try:
        return parse_number(text, visit.lang)
    except InputError as error:
        raise InputError(f"{label}: {error}") from None


@dataclass(frozen=True)
class PreviewedGrant:
    progress: Progress  # the student, as shown with the preview
    minutes: float | None  # None undoes their latest grant
    reason: str
    outcome: GrantOutcome


@dataclass
class Changes:
    """One tab's memory of the changes made on one page.

    Streamlit may stop a run at any use of `session_state`, but not between two assignments to this object.
    """

    page: str
    made: int = 0
    # By form. An outcome stays until the next change, so a double click cannot lose it.
    outcomes: dict[str, tuple[str, Tone]] = field(default_factory=dict)
    revisions: dict[str, int] = field(default_factory=dict)
    previewed: PreviewedGrant | None = None

    @staticmethod
    def on(page: str) -> "Changes":
        changes: Changes | None = st.session_state.get("changes")
        if changes is None or changes.page != page:
            changes = st.session_state["changes"] = Changes(page)
        return changes

    def form_key(self, name: str) -> str:
        """A change that went through leaves new, empty forms, so a second click cannot repeat it."""
        return f"{name}-{self.made}"

    def shown_before(self, subject: str, revision: int) -> int:
        """Notes the revision that this run shows. Returns the one that was on the screen when a button was pressed."""
        before = self.revisions.get(subject, NEVER_SHOWN)
        self.revisions[subject] = revision
        return before

    def show_outcome(self, form: str) -> None:
        if form in self.outcomes:
            notice(*self.outcomes[form])

    def make(self, visit: Visit, form: str, change: Callable[[], str]) -> None:
        """`change` returns its confirmation."""
        try:
            self.outcomes = {form: (change(), "good")}
            self.made += 1
        except InputError as error:
            self.outcomes = {form: (error_text(visit, error), "bad")}
        st.rerun()


def error_text(visit: Visit, error: InputError) -> str:
    return error.text(visit.lang) if isinstance(error, Refused) else str(error)


def student_label(progress: Progress) -> str:
    return f"{progress.name} ({progress.student})"
