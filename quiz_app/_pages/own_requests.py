"""Under a student's assignment: asking for an exercise to be looked at again, and the replies."""

from functools import partial

import streamlit as st

from grader._access.refusals import Refused
from grader._review import requests
from grader._review.answers import QuestionToMark
from grader._review.requests import Request
from quiz_app._marking.screen import words
from quiz_app._show import html, note, notice, tag
from quiz_app._visit import Visit


def section(visit: Visit, assignment: str) -> None:
    own = requests.own_requests(visit.site, visit.who, assignment, visit.lang)
    for question, request in own.made:
        _made(visit, question, request)
    if own.may_ask_about:
        with st.expander(words("ask-again", visit.lang)):
            # One that went through leaves a new, empty form.
            _form(visit, assignment, own.may_ask_about, f"request-{assignment}-{len(own.made)}")


def _form(visit: Visit, assignment: str, questions: tuple[QuestionToMark, ...], key: str) -> None:
    def say(key: str) -> str:
        return words(key, visit.lang)

    titles = {question.id: question.title for question in questions}
    with st.form(key, border=False):
        chosen = st.selectbox(
            say("exercise"), list(titles), None, titles.__getitem__, placeholder=say("choose-exercise")
        )
        reason = st.text_area(say("your-reason"), max_chars=requests.MAX_TEXT, key=f"{key}-reason")
        st.caption(say("ask-rules"))
        if not st.form_submit_button(say("send-request")):
            return
    if chosen is None:
        notice(say("choose-exercise"), "bad")
        return
    try:
        requests.ask(visit.site, visit.who, assignment, chosen, reason)
    except Refused as refusal:
        notice(refusal.text(visit.lang), "bad")
    else:
        st.rerun()


def _made(visit: Visit, question: QuestionToMark, request: Request) -> None:
    def say(key: str, **values: object) -> str:
        return words(key, visit.lang, **values)

    asked = say("you-asked", title=question.title, date=visit.date(request.when))
    reply = request.reply
    if reply is None:
        outcome = note(say("open-requests"))
    else:
        score = partial(visit.score, out_of=question.worth)
        points = say("points-kept")
        if reply.after is not None and reply.after != reply.before:
            before = "—" if reply.before is None else score(reply.before)
            points = say("points-changed", before=before, after=score(reply.after))
        outcome = note("\n".join([say("reply-on", date=visit.date(reply.when)), reply.text, points]), "good")
    html(tag("div", tag("p", asked, class_="gb-detail"), tag("p", request.reason, class_="gb-text"), outcome))
