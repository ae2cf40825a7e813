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
_STORAGE_PURPOSE = "desk"  # part of the name under which browsers keep their cards, so it must not change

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


class PageCards(BaseModel):
    """The cards of one page. They come back from the browser, so their tickets are checked like any others."""

    cards: dict[str, Card] = Field(default_factory=dict, max_length=MAX_CARDS)  # by topic, or by number in the quiz
    shown: list[str] = Field(default_factory=list, max_length=MAX_SHOWN)  # exercises, oldest first


@dataclass
class _PageState:
    """What the server holds from a visitor's arrival on a page until they leave it."""

    page: str
    key: str
    kept: PageCards | None = None  # None until the browser has answered


def with_kept_cards(visit: Visit, page: str, draw: Callable[[PageCards], None]) -> None:
    """Asks the browser for its copy at each arrival, since only it saw the last keys pressed before leaving."""
    state: _PageState | None = st.session_state.get("page-state")
    if state is None or state.page != page or state.key not in st.session_state:
        state = st.session_state["page-state"] = _PageState(page, f"page-cards-{secrets.token_hex(4)}")
    elif state.kept is None and (text := st.session_state[state.key].get("text")) is not None:
        state.kept = _read(text)
    owner = visit.site.course.digest(_STORAGE_PURPOSE, visit.who.id)[:12]
    data: dict[str, object] = {"name": f"practice-{page}-{owner}"}
    if state.kept is not None:
        draw(state.kept)
        inputs = {place: card.keys for place, card in state.kept.cards.items() if not card.checked}
        data |= {"kept": state.kept.model_dump(), "inputs": inputs}
    keeper = st.components.v2.component("page_cards", js=_SCRIPT)
    keeper(key=state.key, data=data, on_text_change=lambda: None)


def _read(text: str) -> PageCards:
    try:
        return PageCards.model_validate_json(text)
    except ValidationError:  # nothing is kept yet
        return PageCards()
