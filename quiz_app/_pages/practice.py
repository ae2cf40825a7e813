"""Practice: the chapter's quiz, and endless fresh questions by topic."""

from dataclasses import dataclass, field

import streamlit as st

from grader._access.refusals import Refused
from grader._quizzes import practice
from grader._quizzes.views import Review, Topic
from quiz_app import _fields
from quiz_app._show import heading, html, notice, tag
from quiz_app._visit import Visit

WEAKEST = "*"


@dataclass
class Card:
    """A question being practised. It outlives its widgets, so changing page or language loses nothing."""

    ticket: str
    answers: dict[str, str] = field(default_factory=dict)
    keys: dict[str, str] = field(default_factory=dict)
    checked: bool = False
    reviews: dict[str, Review] = field(default_factory=dict)  # by language

    def check(self) -> None:
        self.checked = True


def chapter(visit: Visit) -> None:
    if "chapter" not in st.session_state:
        st.session_state["chapter"] = [Card(ticket) for ticket in practice.chapter_quiz(visit.site, visit.who)]
    cards: list[Card] = st.session_state["chapter"]
    for card in cards:
        card.answers |= _fields.on_screen(card.keys)
    heading(visit.say("menu-quiz"), visit.say("chapter-intro" if cards else "nothing-to-practise"))
    reviews = [review for i, card in enumerate(cards, 1) if (review := _card(visit, card, f"{i}. "))]
    if not cards:
        return
    score = visit.score(sum(r.points for r in reviews), sum(r.question.max_points for r in reviews))
    if len(reviews) == len(cards):
        notice(visit.say("final-score", score=score), "good")
    else:
        notice(visit.say("checked-so-far", done=len(reviews), total=len(cards)))
    st.button(visit.say("start-over"), "start-over", on_click=st.session_state.pop, args=("chapter", None))


def topics(visit: Visit) -> None:
    if topic := st.query_params.get("topic"):
        _drill(visit, topic)
        return
    found = practice.topics(visit.site, visit.who, visit.lang)
    student = visit.who.role == "student"
    heading(visit.say("menu-topics"), visit.say("topics-intro"), "" if student else visit.say("progress-needs-sign-in"))
    if student and found:
        st.button(visit.say("weakest"), "weakest", type="primary", on_click=_choose, args=(WEAKEST,))
    for each in found:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            _progress(visit, each)
            st.button(visit.say("practise"), f"topic-{each.id}", on_click=_choose, args=(each.id,))


def _progress(visit: Visit, topic: Topic) -> None:
    title = tag("h3", topic.title, class_="gb-heading")
    if topic.score is None:
        html(title, tag("p", visit.say("topic-size", count=topic.exercises), class_="gb-detail"))
    else:
        text = visit.say("topic-progress", count=topic.answered, percent=round(100 * topic.score))
        html(title, tag("p", tag("progress", value=topic.score, aria_hidden="true"), text, class_="gb-detail"))


def _choose(topic: str) -> None:
    st.query_params["topic"] = topic


def _leave() -> None:
    st.query_params.pop("topic", None)


def _drill(visit: Visit, topic: str) -> None:
    name = f"drill-{topic}"
    st.button(f"← {visit.say('all-topics')}", "all-topics", type="tertiary", on_click=_leave)
    if name not in st.session_state:
        site, who = visit.site, visit.who
        ticket = practice.weakest_ticket(site, who) if topic == WEAKEST else practice.next_ticket(site, who, topic)
        st.session_state[name] = Card(ticket)
    card: Card = st.session_state[name]
    card.answers |= _fields.on_screen(card.keys)
    done = _card(visit, card) is not None
    st.button(
        visit.say("next-question" if done else "skip"),
        "another",
        type="primary" if done else "secondary",
        on_click=st.session_state.pop,
        args=(name, None),
    )


def _card(visit: Visit, card: Card, prefix: str = "") -> Review | None:
    with st.container(border=True, key=f"card-{card.ticket}"):
        try:
            refusal = _mark(visit, card)
            if review := card.reviews.get(visit.lang):
                _fields.prompt(review.question, prefix + review.question.title)
                _fields.review(visit, review, card.ticket)
            else:
                _ask(visit, card, prefix, refusal)
        except Refused as withdrawn:  # the instructor has since reserved this question for an exam
            notice(withdrawn.text(visit.lang))
    return card.reviews.get(visit.lang)


def _mark(visit: Visit, card: Card) -> str:
    """Marks a checked card in this language, or says why it cannot be marked yet."""
    if card.checked and visit.lang not in card.reviews:
        try:
            card.reviews[visit.lang] = practice.answer(visit.site, visit.who, card.ticket, card.answers, visit.lang)
        except Refused as refusal:
            card.checked = False
            return refusal.text(visit.lang)
    return ""


def _ask(visit: Visit, card: Card, prefix: str, refusal: str) -> None:
    question = practice.question(visit.site, visit.who, card.ticket, visit.lang, card.answers)
    _fields.prompt(question, prefix + question.title)
    card.keys = _fields.widget_keys(f"try-{card.ticket}", question)
    for each in question.fields:
        _fields.field_input(visit, each, card.keys[each.name], card.answers.get(each.name, ""))
        _fields.preview(visit, each)
    st.button(visit.say("check"), f"check-{card.ticket}", type="primary", on_click=card.check)
    if refusal:
        notice(refusal, "warn")
