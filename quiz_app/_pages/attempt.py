"""The place on the exams page in which `static/attempt/` shows an attempt. Streamlit takes no further part in it."""

import json

from assignments.internal import Messages
from quiz_app._show import html_with_script, tag
from quiz_app._visit import Visit

_words = Messages(__file__, "attempt.messages.toml")
SHARED_WORDS = ("your-answer", "read-as", "sign-in", "all-exams", "see-results", "held")


def host(visit: Visit) -> None:
    """The same at every run, so that a rerun leaves the attempt and its focus alone."""
    words = _words.templates(visit.lang) | {key: visit.say(key) for key in SHARED_WORDS}
    settings = json.dumps({"lang": visit.lang, "zone": str(visit.site.course.zone), "words": words}, ensure_ascii=False)
    place = tag("div", class_="gb-attempt", data_settings=settings)
    html_with_script(place, "attempt/page.js")
