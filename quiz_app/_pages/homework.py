"""A student's assignments: the handout, handing in, receipts and feedback."""

from urllib.parse import quote

import streamlit as st
from markupsafe import Markup

from grader._access.refusals import Refused
from grader._homework import own_marks, uploads
from grader._homework.uploads import Homework, Receipt
from grader._quizzes.homework import working
from quiz_app._pages import online_homework, own_requests
from quiz_app._show import heading, html, notice, table, tag
from quiz_app._visit import Visit


def page(visit: Visit) -> None:
    if name := st.query_params.get("homework"):
        online_homework.page(visit, name)
        return
    found, online = uploads.assignments(visit.site, visit.who), working.standings(visit.site, visit.who)
    heading(visit.say("menu-assignments"), "" if found or online else visit.say("no-assignments"))
    for standing in online:
        online_homework.entry(visit, standing)
    st.html(f'<style>:root {{ --choose-file: "{visit.say("choose-file")}" }}</style>')
    for work in found:
        with st.container(border=True, key=f"homework-{work.name}"):
            _assignment(visit, work)
            own_requests.section(visit, work.name)


def _assignment(visit: Visit, work: Homework) -> None:
    heading(work.title, visit.say("due", date=visit.date(work.due)) if work.due else "", level=3)
    links = [
        tag("a", visit.say("download"), href=f"/files/handout/{quote(work.name)}", download="", class_="gb-button")
    ]
    if own_marks.standing(visit.site, visit.who, work.name).has_feedback:
        links.append(tag("a", visit.say("feedback"), href=f"/files/feedback/{quote(work.name)}", class_="gb-button"))
    html(tag("p", *links, class_="gb-row"))

    # Choosing a file hands it in: a second step would be one to forget, and every version is kept anyway.
    round_name, outcome_name = f"round-{work.name}", f"outcome-{work.name}"
    upload = st.file_uploader(visit.say("upload"), key=f"upload-{work.name}-{st.session_state.get(round_name, 0)}")
    if upload is not None:
        try:
            st.session_state[outcome_name] = uploads.hand_in(visit.site, visit.who, work.name, upload.getvalue())
        except Refused as refusal:
            st.session_state[outcome_name] = refusal.with_traceback(None)
        st.session_state[round_name] = st.session_state.get(round_name, 0) + 1  # an empty uploader for the next version
        st.rerun()

    outcome = st.session_state.get(outcome_name)
    if isinstance(outcome, Refused):
        notice(f"{visit.say('not-handed-in')} {outcome.text(visit.lang)}", "bad")
    elif outcome:
        notice(visit.say("received", version=outcome.version, date=_when(visit, outcome)), "good")
    if work.receipts:
        html(_receipts(visit, work.receipts))
    elif not outcome:
        notice(visit.say("nothing-handed-in"))


def _when(visit: Visit, receipt: Receipt) -> str:
    date = visit.date(receipt.received_at) if receipt.received_at else "—"
    return date + f" ({visit.say('late')})" * receipt.late


def _receipts(visit: Visit, receipts: tuple[Receipt, ...]) -> Markup:
    rows = [(r.version, _when(visit, r), tag("code", r.digest)) for r in reversed(receipts)]
    return table([visit.say("column-version"), visit.say("column-received"), visit.say("column-receipt")], rows)
