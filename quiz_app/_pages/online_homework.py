"""A student's online homework: its entry among their assignments, and its questions."""

from functools import partial

import streamlit as st

from assignments.internal import Messages
from grader._access.refusals import Refused
from grader._quizzes.homework import showing, working
from grader._quizzes.homework.showing import ShownQuestion, ShownTry
from grader._quizzes.homework.standing import Standing
from quiz_app import _fields
from quiz_app._cards import Card, PageCards, with_kept_cards
from quiz_app._show import heading, html, notice, prose, tag
from quiz_app._visit import Phrases, Visit

_say = Phrases(Messages(__file__, "online_homework.messages.toml"))


def entry(visit: Visit, found: Standing) -> None:
    with st.container(border=True, key=f"online-{found.name}"):
        _summary(visit, found, level=3)
        if not found.times.is_upcoming(found.now) and (found.attempts or not found.is_finished):
            address = f"/assignments?lang={visit.lang}&homework={found.name}"
            label = _say(visit, "see-answers" if found.is_finished else "open")
            html(tag("p", tag("a", label, href=address, class_="gb-button"), class_="gb-row"))


def page(visit: Visit, name: str) -> None:
    html(tag("a", f"← {_say(visit, 'all')}", href=f"/assignments?lang={visit.lang}", class_="gb-link"))
    working.open_homework(visit.site, visit.who, name)
    with_kept_cards(visit, f"homework-{name}", partial(_questions, visit, name))


def _summary(visit: Visit, found: Standing, level: int) -> None:
    times, now, mark = found.times, found.now, found.mark(visit.lang)
    dates = []
    if times.opens and times.is_upcoming(now):
        dates.append(visit.say("opens", date=visit.date(times.opens)))
    if times.due:
        dates.append(visit.say("due", date=visit.date(times.due)))
    if times.due and times.ends and times.ends > times.due and not found.is_finished:
        dates.append(_say(visit, "late-until", date=visit.date(times.ends)))
    heading(found.quiz.title or found.name, " · ".join(dates), level=level)
    score = visit.score(mark.provisional or 0, mark.max_points)
    if mark.status == "unmarked":
        if found.attempts:
            notice(_say(visit, "so-far", score=score))
    elif mark.status == "graded":
        penalty = _say(visit, "penalty", points=visit.number(mark.penalty)) if mark.penalty else ""
        notice(f"{visit.say('final-score', score=score)} {penalty}", "good")
    else:
        notice(_say(visit, mark.status), "warn")


def _questions(visit: Visit, name: str, kept: PageCards) -> None:
    """A card's ticket is the number of the try that this tab has on its screen."""
    refusals = {exercise: _act(visit, name, exercise, card) for exercise, card in list(kept.cards.items())}
    found, questions = showing.questions(visit.site, visit.who, name, visit.lang)
    with st.container():  # always there, so that the questions keep their place
        _summary(visit, found, level=2)
        if not found.is_finished:
            html(tag("p", _say(visit, "rules"), class_="gb-detail"))
    for position, question in enumerate(questions, 1):
        with st.container(border=True, key=f"question-{question.exercise}"):
            card, unchecked = _card(kept, question)
            _question(visit, found, question, card, position)
            if unchecked:
                notice(_say(visit, "checked-elsewhere", typed="; ".join(unchecked)), "warn")
            elif refusal := refusals.get(question.exercise):
                notice(refusal, "warn")


def _key(name: str, exercise: str, card: Card, widget: str) -> str:
    return f"{widget}-{name}-{exercise}-{card.ticket}"


def _act(visit: Visit, name: str, exercise: str, card: Card) -> str:
    """Does what was typed or pressed since the last run, or says why not."""
    if not card.keys:  # it has just come from the browser, and has not been on the screen
        return ""
    site, who, number = visit.site, visit.who, int(card.ticket)
    pressed = {each for each in ("check", "again", "key") if st.session_state.get(_key(name, exercise, card, each))}
    typed = card.answers | _fields.on_screen(card.keys)
    changed, card.answers = _filled(typed) != _filled(card.answers), typed
    try:
        if changed or "check" in pressed:
            working.keep_draft(site, who, name, exercise, number, typed)
        if "check" in pressed:
            working.check(site, who, name, exercise, number, typed, visit.lang)
        if "again" in pressed:
            working.try_again(site, who, name, exercise, number)
        if "key" in pressed:
            working.ask_for_key(site, who, name, exercise)
    except Refused as refusal:
        return refusal.text(visit.lang)
    return ""


def _filled(answers: dict[str, str]) -> dict[str, str]:
    return {part: text.strip() for part, text in answers.items() if text.strip()}


def _answers(shown: ShownTry) -> dict[str, str]:
    return _filled({field.name: field.answer for field in shown.question.fields})


def _card(kept: PageCards, question: ShownQuestion) -> tuple[Card, list[str]]:
    """The card of the latest try. Also what was typed here for a try that another tab has spent differently."""
    latest, card = question.tries[-1], kept.cards.get(question.exercise)
    unchecked = []
    for each in question.tries:
        if card and card.ticket == str(each.number) and each.spent and _filled(card.answers) != _answers(each):
            unchecked = list(_filled(card.answers).values())
    if card is None or card.ticket != str(latest.number) or latest.spent or not (card.keys or _filled(card.answers)):
        card = kept.cards[question.exercise] = Card(ticket=str(latest.number), answers=_answers(latest))
    return card, unchecked


def _question(visit: Visit, found: Standing, question: ShownQuestion, card: Card, position: int) -> None:
    key = partial(_key, found.name, question.exercise, card)
    spent = [each for each in question.tries if each.spent]
    current = question.tries[-1]
    card.keys = _fields.widget_keys(key("try"), current.question)
    _fields.prompt(current.question, f"{position}. {current.question.title}")
    if question.broken:
        return
    if question.can_earn and not current.spent:
        _ask(visit, found, question, card)
    else:
        _result(visit, question, current)
    facts = [_say(visit, "tries", used=len(spent), allowed=question.allowed)]
    if spent:
        facts.append(
            _say(visit, "best", score=visit.score(question.best, found.questions[question.exercise].item.worth))
        )
    html(tag("p", " · ".join(facts), class_="gb-detail"))
    if question.voided:
        notice(visit.say("voided"))
    if question.can_earn and (lost := found.times.share_lost(found.now)):
        notice(_say(visit, "late-now", percent=visit.number(100 * lost)), "warn")
    if question.can_earn and current.spent:
        st.button(_say(visit, "again" if question.shared else "again-new"), key("again"))
    if question.key_on_request:
        st.button(_say(visit, "show-key"), key("key"))
        st.caption(_say(visit, "show-key-warning"))
    if len(question.tries) > 1 and st.toggle(_say(visit, "earlier"), key=key("earlier")):
        for earlier in question.tries[-2::-1]:
            _fields.prompt(earlier.question, _say(visit, "try", number=earlier.number))
            _result(visit, question, earlier)


def _ask(visit: Visit, found: Standing, question: ShownQuestion, card: Card) -> None:
    try:
        fields = showing.with_answers(found, question.exercise, card.answers, visit.lang).fields
    except Refused:  # the browser kept answers to a form that has been changed since
        fields, card.answers = question.tries[-1].question.fields, _answers(question.tries[-1])
    for field in fields:
        _fields.field_input(visit, field, card.keys[field.name], field.answer)
        _fields.preview(visit, field)
    st.button(visit.say("check"), _key(found.name, question.exercise, card, "check"), type="primary")


def _result(visit: Visit, question: ShownQuestion, shown: ShownTry) -> None:
    scope, worth = f"{question.exercise}-{shown.number}", shown.question.max_points
    if shown.review:
        _fields.review(visit, shown.review, scope)
    else:
        for index, field in enumerate(shown.question.fields):
            _fields.given_answer(visit, field, f"{scope}-{index}")
        if shown.spent:
            _without_key(visit, question, shown)
    if not shown.spent:
        notice(_say(visit, "not-checked"))
        return
    points = _say(visit, "try-points", score=visit.score(shown.earned * (1 - shown.share_lost), worth))
    if shown.share_lost:
        points += " " + _say(visit, "was-late", percent=visit.number(100 * shown.share_lost))
    html(tag("p", points, " ", visit.say("overridden") if shown.overridden else "", class_="gb-detail"))


def _without_key(visit: Visit, question: ShownQuestion, shown: ShownTry) -> None:
    if shown.earned >= shown.question.max_points:
        st.success(f"**{visit.say('verdict-right')}**")
    elif shown.earned:
        st.warning(f"**{visit.say('verdict-partly')}** {prose(shown.hint)}")
    else:
        st.error(f"**{visit.say('verdict-wrong')}** {prose(shown.hint)}")
    if question.key_at:
        st.caption(_say(visit, "key-at", date=visit.date(question.key_at)))
    elif not question.key_on_request:
        st.caption(_say(visit, "key-later"))
