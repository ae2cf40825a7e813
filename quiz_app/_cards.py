"""The questions that a visitor is practising. Their browser keeps them, so a reload or a restart loses nothing."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st
from pydantic import BaseModel, Field, ValidationError

from grader._quizzes.views import Review
from quiz_app._visit import Visit

MAX_CARDS = 200
MAX_SHOWN = 200

_SCRIPT = """
export default (view) => {
  import(`${location.origin}/site/practice.js`).then(({ keep }) => keep(view));
};
"""


class Card(BaseModel):
    """A question being practised. It outlives its widgets, so a change of language loses nothing."""

    ticket: str
    answers: dict[str, str] = Field(default_factory=dict)
    checked: bool = False
    keys: dict[str, str] = Field(default_factory=dict, exclude=True)  # of its inputs, by part
    reviews: dict[str, Review] = Field(default_factory=dict, exclude=True)  # by language

    def check(self) -> None:
        self.checked = True


class Desk(BaseModel):
    """What lies open on one page. It comes back from the browser, so its tickets are checked like any others."""

    cards: dict[str, Card] = Field(default_factory=dict, max_length=MAX_CARDS)  # by topic, or by number in the quiz
    shown: list[str] = Field(default_factory=list, max_length=MAX_SHOWN)  # exercises, oldest first


@dataclass
class _Stay:
    """From arriving on a page until leaving it."""

    page: str
    key: str
    desk: Desk | None = None  # None until the browser has answered


def at_desk(visit: Visit, page: str, draw: Callable[[Desk], None]) -> None:
    """Asks the browser for its copy at each arrival, since only it saw the last keys pressed before leaving."""
    stay: _Stay | None = st.session_state.get("stay")
    if stay is None or stay.page != page or stay.key not in st.session_state:
        stay = st.session_state["stay"] = _Stay(page, f"desk-{secrets.token_hex(4)}")
    elif stay.desk is None and (text := st.session_state[stay.key].get("text")) is not None:
        stay.desk = _read(text)
    data: dict[str, object] = {"name": f"practice-{page}-{visit.site.course.digest('desk', visit.who.id)[:12]}"}
    if stay.desk is not None:
        draw(stay.desk)
        inputs = {place: card.keys for place, card in stay.desk.cards.items() if not card.checked}
        data |= {"desk": stay.desk.model_dump(), "inputs": inputs}
    keeper = st.components.v2.component("desk", js=_SCRIPT)
    keeper(key=stay.key, data=data, on_text_change=lambda: None)


def _read(text: str) -> Desk:
    try:
        return Desk.model_validate_json(text)
    except ValidationError:  # nothing is kept yet
        return Desk()
