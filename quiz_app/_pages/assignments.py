"""A student's assignments: the handout, handing in, receipts and feedback."""

from urllib.parse import quote

import streamlit as st

from grader._homework import uploads
from grader._homework.uploads import OwnAssignment
from grader._quizzes.homework import working
from quiz_app._handin.versions import upload_box
from quiz_app._pages import online_homework, own_requests
from quiz_app._show import heading, html, html_with_script, notice_tag, tag
from quiz_app._visit import Visit


def page(visit: Visit) -> None:
    if name := st.query_params.get("homework"):
        online_homework.page(visit, name)
        return
    found, online = uploads.assignments(visit.site, visit.who), working.standings(visit.site, visit.who)
    heading(visit.say("menu-assignments"), "" if found or online else visit.say("no-assignments"))
    for standing in online:
        online_homework.entry(visit, standing)
    for work in found:
        with st.container(border=True, key=f"homework-{work.name}"):
            _assignment(visit, work)
            own_requests.section(visit, work.name)


def _assignment(visit: Visit, work: OwnAssignment) -> None:
    heading(work.title, visit.say("due", date=visit.date(work.due)) if work.due else "", level=3)
    link = tag("a", visit.say("download"), href=f"/files/handout/{quote(work.name)}", download="", class_="gb-button")
    warnings = [notice_tag(visit.say("overdue"))] if work.is_overdue else []
    html(tag("p", link, class_="gb-row"), *warnings)
    html_with_script(upload_box(visit, work.name), "hand-in.js")
