"""The place in which `static/marking/` shows the staff's pages. Streamlit takes no further part in them."""

import json

from grader._access.identity import require_instructor, require_staff
from quiz_app._marking.screen import words
from quiz_app._show import html_with_script, tag
from quiz_app._visit import Visit


def answers(visit: Visit) -> None:
    require_staff(visit.who)
    _host(visit, "marking")


def requests(visit: Visit) -> None:
    require_staff(visit.who)
    _host(visit, "requests")


def reviews(visit: Visit) -> None:
    require_instructor(visit.who)
    _host(visit, "reviews")


def _host(visit: Visit, page: str) -> None:
    """The same at every run, so that a rerun leaves the page and its focus alone."""
    drafts = f"drafts-{visit.site.course.digest('drafts', visit.who.id)[:12]}"
    settings = {"page": page, "lang": visit.lang, "drafts": drafts, "offline": words("offline", visit.lang)}
    place = tag("div", class_="gb-staff", data_settings=json.dumps(settings, ensure_ascii=False))
    html_with_script(place, "marking/page.js")
