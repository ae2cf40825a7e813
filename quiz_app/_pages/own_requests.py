"""Under a student's assignment: asking for an exercise to be looked at again, and the replies."""

from functools import partial

import streamlit as st

from grader._access.refusals import Refused
from grader._review import requests
from grader._review.answers import QuestionToMark
from grader._review.requests import Request
from quiz_app._marking.screen import words
from quiz_app._show import html, notice, notice_tag, tag
from quiz_app._visit import Phrases, Visit

_say = Phrases(words)


def section(visit: Visit, assignment: str) -> None:
    own = requests.own_requests(visit.site, visit.who, assignment, visit.lang)
    for question, request in own.made:
        _made(visit, question, request)
    if own.may_ask_about:
        with st.expander(_say(visit, "ask-again")):
            # One that went through leaves a new, empty form.
            _form(visit, assignment, own.may_ask_about, f"request-{assignment}-{len(own.made)}")


def _form(visit: Visit, assignment: str, questions: tuple[QuestionToMark, ...], key: str) -> None:
    titles = {question.id: question.title for question in questions}
    with st.form(key, border=False):
        chosen = st.selectbox(
            _say(visit, "exercise"), list(titles), None, titles.__getitem__, placeholder=_say(visit, "choose-exercise")
        )
        reason = st.text_area(_say(visit, "your-reason"), max_chars=requests.MAX_TEXT, key=f"{key}-reason")
        st.caption(_say(visit, "ask-rules"))
        if not st.form_submit_button(_say(visit, "send-request")):
            return
    if chosen is None:
        notice(_say(visit, "choose-exercise"), "bad")
        return
    try:
        requests.ask(visit.site, visit.who, assignment, chosen, reason)
    except Refused as refusal:
        notice(refusal.text(visit.lang), "bad")
    else:
        st.rerun()


def _made(visit: Visit, question: QuestionToMark, request: Request) -> None:
    asked = _say(visit, "you-asked", title=question.title, date=visit.date(request.when))
    reply = request.reply
    if reply is None:
        outcome = notice_tag(_say(visit, "open-requests"))
    else:
        score = partial(visit.score, out_of=question.worth)
        points = _say(visit, "points-kept")
        if reply.after is not None and reply.after != reply.before:
            before = "—" if reply.before is None else score(reply.before)
            points = _say(visit, "points-changed", before=before, after=score(reply.after))
        outcome = notice_tag(
            "\n".join([_say(visit, "reply-on", date=visit.date(reply.when)), reply.text, points]), "good"
        )
    html(tag("div", tag("p", asked, class_="gb-detail"), tag("p", request.reason, class_="gb-text"), outcome))
