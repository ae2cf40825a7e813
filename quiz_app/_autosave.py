"""Stores an exam answer as soon as it reaches the server, whatever else the run was started for."""

import logging
from dataclasses import dataclass, field

import streamlit as st

from grader._access.refusals import Refused
from grader._quizzes import exams
from grader._quizzes.views import Question
from quiz_app._fields import on_screen
from quiz_app._visit import Visit


@dataclass
class Sheet:
    """The question that a tab shows. Only what differs from `seen` is stored, so an idle tab overwrites nothing."""

    attempt: int
    number: int
    keys: dict[str, str]
    seen: dict[str, str]
    stored: Question | None = None  # as this run's save left it
    conflicts: set[str] = field(default_factory=set)  # fields that may be newer or older than the stored answer
    unreadable: bool = False
    unsaved: str = ""  # tells the student what was not stored, and why


def current() -> Sheet | None:
    sheet: Sheet | None = st.session_state.get("sheet")
    return sheet


def store_edits(visit: Visit) -> None:
    if sheet := current():
        sheet.stored, shown = None, on_screen(sheet.keys)
        if edits := {name: text for name, text in shown.items() if text != sheet.seen[name]}:
            store(visit, sheet, edits)
        elif shown:
            sheet.unsaved = ""


def parting_words(visit: Visit, sheet: Sheet) -> str:
    """What a student who leaves this question must know, if anything."""
    return unsaved_words(visit, sheet) or visit.say("left-unreadable", number=sheet.number) * sheet.unreadable


def unsaved_words(visit: Visit, sheet: Sheet) -> str:
    return sheet.unsaved or visit.say("not-saved", number=sheet.number) * bool(sheet.conflicts)


def store(visit: Visit, sheet: Sheet, edits: dict[str, str]) -> None:
    """On failure `seen` stays as it was, so the next run tries again."""
    try:
        sheet.stored = exams.save(visit.site, visit.who, sheet.attempt, sheet.number, edits, visit.lang)
    except Refused as refusal:
        cause = refusal.text(visit.lang)
    except Exception:
        logging.getLogger("gabarito").exception("An answer to attempt %d was not stored", sheet.attempt)
        cause = visit.say("store-failed")
    else:
        sheet.seen |= edits
        sheet.conflicts -= edits.keys()
        sheet.unreadable = any(each.problem for each in sheet.stored.fields)
        sheet.unsaved = ""
        return
    sheet.unsaved = f"{visit.say('not-saved', number=sheet.number)} {cause}"
