"""Practice: the chapter's quiz, and endless fresh questions by topic."""

from functools import partial

import streamlit as st

from assignments.internal import Messages
from grader._access.refusals import Refused
from grader._quizzes import practice
from grader._quizzes.views import Review, Topic
from quiz_app import _fields
from quiz_app._cards import MAX_SHOWN, Card, PageCards, with_kept_cards
from quiz_app._show import heading, html, notice, tag
from quiz_app._visit import Phrases, Visit

WEAKEST = "*"

_say = Phrases(Messages(__file__, "practice.messages.toml"))


def chapter(visit: Visit) -> None:
    with_kept_cards(visit, "chapter", partial(_chapter, visit))


def topics(visit: Visit) -> None:
    with_kept_cards(visit, "topics", partial(_topics, visit))


def _chapter(visit: Visit, kept: PageCards) -> None:
    _take_answers(kept)
    if not kept.cards:
        tickets = practice.chapter_quiz(visit.site, visit.who)
        kept.cards = {str(number): Card(ticket=ticket) for number, ticket in enumerate(tickets, 1)}
    heading(visit.say("menu-quiz"), visit.say("chapter-intro" if kept.cards else "nothing-to-practise"))
    if not kept.cards:
        return
    offered = [card for number, card in kept.cards.items() if _card(visit, card, f"{number}. ")]
    reviews = [card.reviews[visit.lang] for card in offered if card.checked]
    if len(reviews) < len(offered):
        notice(visit.say("checked-so-far", done=len(reviews), total=len(offered)))
    elif reviews:
        score = visit.score(sum(r.points for r in reviews), sum(r.question.max_points for r in reviews))
        notice(visit.say("final-score", score=score), "good")
    st.button(visit.say("start-over"), "start-over", on_click=kept.cards.clear)


def _topics(visit: Visit, kept: PageCards) -> None:
    _take_answers(kept)
    if topic := st.query_params.get("topic"):
        _drill(visit, kept, topic)
        return
    found = practice.topics(visit.site, visit.who, visit.lang)
    student = visit.who.role == "student"
    heading(visit.say("menu-topics"), visit.say("topics-intro"), "" if student else visit.say("progress-needs-sign-in"))
    if student and found:
        st.button(visit.say("weakest"), "weakest", type="primary", on_click=_choose, args=(visit, kept, WEAKEST))
    for each in found:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            _progress(visit, each)
            st.button(visit.say("practise"), f"topic-{each.id}", on_click=_choose, args=(visit, kept, each.id))


def _take_answers(kept: PageCards) -> None:
    """Also from a question that this run leaves."""
    for card in kept.cards.values():
        card.answers |= _fields.on_screen(card.keys)


def _progress(visit: Visit, topic: Topic) -> None:
    title = tag("h3", topic.title, class_="gb-heading")
    if topic.score is None:
        html(title, tag("p", visit.say("topic-size", count=topic.exercises), class_="gb-detail"))
    else:
        text = visit.say("topic-progress", count=topic.answered, percent=round(100 * topic.score))
        html(title, tag("p", tag("progress", value=topic.score, aria_hidden="true"), text, class_="gb-detail"))


def _choose(visit: Visit, kept: PageCards, topic: str) -> None:
    """Goes back to a question left half-worked, provided that it is still what the button promises."""
    st.query_params["topic"] = topic
    if card := kept.cards.get(topic):
        own = practice.topic_of(visit.site, card.ticket)
        fits = practice.is_weakest(visit.site, visit.who, own) if topic == WEAKEST else own == topic
        if card.checked or not fits:
            del kept.cards[topic]


def _put_away(kept: PageCards, topic: str) -> None:
    kept.cards.pop(topic, None)


def _leave() -> None:
    st.query_params.pop("topic", None)


def _drill(visit: Visit, kept: PageCards, topic: str) -> None:
    site, who = visit.site, visit.who
    st.button(f"← {visit.say('all-topics')}", "all-topics", type="tertiary", on_click=_leave)
    if topic not in kept.cards:
        try:
            if topic == WEAKEST:
                ticket = practice.weakest_ticket(site, who, kept.shown)
            else:
                ticket = practice.next_ticket(site, who, topic, kept.shown)
        except Refused as refusal:
            notice(refusal.text(visit.lang), "warn")
            return
        kept.cards[topic] = Card(ticket=ticket)
        kept.shown = [*kept.shown, practice.exercise_of(ticket)][-MAX_SHOWN:]
    card = kept.cards[topic]
    if own := practice.topic_of(site, card.ticket):
        html(tag("p", _say(visit, "topic", title=practice.topic_title(own, visit.lang)), class_="gb-detail"))
    done = not _card(visit, card) or card.checked
    st.button(
        visit.say("next-question" if done else "skip"),
        "another",
        type="primary" if done else "secondary",
        on_click=_put_away,
        args=(kept, topic),
    )


def _card(visit: Visit, card: Card, prefix: str = "") -> bool:
    """False if the question has been withdrawn since it was drawn, as when the instructor sets it in an exam."""
    with st.container(border=True, key=f"card-{card.ticket}"):
        try:
            refusal = _mark(visit, card)
            if card.checked:
                _review(visit, card.reviews[visit.lang], card.ticket, prefix)
            else:
                _ask(visit, card, prefix, refusal)
        except Refused:
            notice(prefix + _say(visit, "withdrawn"))
            return False
    return True


def _mark(visit: Visit, card: Card) -> str:
    """Marks a checked card in this language, or says why it cannot be marked yet."""
    if card.checked and visit.lang not in card.reviews:
        try:
            card.reviews[visit.lang] = practice.answer(visit.site, visit.who, card.ticket, card.answers, visit.lang)
        except Refused as refusal:
            card.checked = False
            return refusal.text(visit.lang)
    return ""


def _review(visit: Visit, review: Review, ticket: str, prefix: str) -> None:
    _fields.prompt(review.question, prefix + review.question.title)
    _fields.review(visit, review, ticket)
    score = visit.score(review.points, review.question.max_points)
    html(tag("p", _say(visit, "points", score=score), class_="gb-detail"))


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
