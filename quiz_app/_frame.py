"""One run of the script: the header, the menu and the page that the address names."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import streamlit as st

from assignments.internal import LANGUAGES, Language
from grader._access import sessions
from grader._access.identity import STAFF
from grader._access.site import Site
from quiz_app._pages import account, assignments, dashboard, exams, explorers, guide, marking, practice, totals
from quiz_app._regions import guarded, region
from quiz_app._show import html_with_script, tag
from quiz_app._visit import Visit

LANGUAGE_NAMES = {"en": "English", "pt": "Português", "zh": "中文"}
EVERYONE = ("guest", "student", "instructor")
ICON = Path(__file__).with_name("static").joinpath("icon.svg").read_text("utf-8")


@dataclass(frozen=True)
class Page:
    path: str
    draw: Callable[[Visit], None]
    listed_for: tuple[str, ...]  # only tidies the menu: the site itself refuses what is not a visitor's


PAGES = (
    Page("quiz", practice.chapter, EVERYONE),
    Page("topics", practice.topics, EVERYONE),
    Page("exams", exams.page, ("student",)),
    Page("assignments", assignments.page, ("student",)),
    Page("marks", totals.own_page, ("student",)),
    Page("dashboard", dashboard.page, ("instructor",)),
    Page("marking", marking.answers, STAFF),
    Page("requests", marking.requests, STAFF),
    Page("reviews", marking.reviews, ("instructor",)),
    Page("gradients", explorers.gradients, EVERYONE),
    Page("som", explorers.map_training, EVERYONE),
    Page("guide", guide.page, EVERYONE),
    Page("account", account.page, (*EVERYONE, "assistant")),
)
WITHOUT_THE_UNIT = (
    Page("quiz", practice.topics, ()),  # the front page
    *(page for page in PAGES if page.path not in ("quiz", "gradients", "som")),
)


def draw(site: Site) -> None:
    who = sessions.identify(site, st.context.cookies)
    visit = Visit(site, who, _language(site))
    if st.session_state.setdefault("who", who.id) != who.id:
        st.session_state.clear()

    pages = PAGES if site.course.settings.built_in_unit else WITHOUT_THE_UNIT
    links = [
        st.Page(_nothing, title=_title(visit, page), url_path=page.path, default=page is pages[0]) for page in pages
    ]
    current = pages[links.index(st.navigation(links, position="hidden"))]
    st.set_page_config(page_title=site.course.settings.title, page_icon=ICON)
    _header(visit)
    with st.container(horizontal=True, gap="xsmall", key="menu"):
        for page, link in zip(pages, links, strict=True):
            if who.role in page.listed_for and (page.path != "marks" or site.course.settings.grades):
                st.page_link(link, query_params={"lang": visit.lang})
    if guarded(visit, lambda: current.draw(visit)) and who.role == "guest":
        account.sign_in(visit, current.path)
    region(visit, _nothing, every=3600)  # or the first click after a restart would be lost


def _nothing() -> None:
    """Stands in for each page, since Streamlit only maps addresses to them."""


def _title(visit: Visit, page: Page) -> str:
    return visit.say("sign-in" if (page.path, visit.who.role) == ("account", "guest") else f"menu-{page.path}")


def _language(site: Site) -> Language:
    wishes = (st.session_state.get("language"), st.query_params.get("lang"), site.course.settings.language)
    return cast(Language, next(wish for wish in wishes if wish in LANGUAGES))


def _header(visit: Visit) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="header"):
        name = tag("span", visit.who.name, class_="gb-who")
        offline = tag("p", visit.say("disconnected"), class_="gb-note gb-warn gb-disconnected", role="alert")
        course = tag("h1", visit.site.course.settings.title)
        skip = visit.say("skip-to-content")
        title = tag("div", course, name, offline, class_="gb-title", data_lang=visit.lang, data_skip=skip)
        html_with_script(title, "site.js")
        chosen = st.segmented_control(
            "Language / Idioma / 语言",
            LANGUAGES,
            default=visit.lang,
            required=True,
            format_func=LANGUAGE_NAMES.__getitem__,
            key="language",
            label_visibility="collapsed",
        )
    if chosen != st.query_params.get("lang", visit.site.course.settings.language):
        st.query_params["lang"] = chosen
    if chosen != visit.lang:  # the first run after a restart learns the choice only from the widget
        st.rerun()
