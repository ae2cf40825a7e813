"""The few pages that show inside an LMS's frame. None of them knows who is signed in, so any site may frame them."""

import secrets
from functools import cache, partial
from pathlib import Path

from jinja2 import Environment, StrictUndefined, Template
from starlette.responses import HTMLResponse, Response

from grader._access.site import Site
from grader._lti.status import say
from grader._site.guards import PRIVATE


def page(site: Site, lang: str, view: str, status: int = 200, **values: object) -> Response:
    nonce = secrets.token_hex(16)
    title = site.course.settings.title
    html = _template().render(view=view, lang=lang, title=title, nonce=nonce, say=partial(_say, lang), **values)
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'nonce-{nonce}'"
    return HTMLResponse(html, status, {**PRIVATE, "Content-Security-Policy": policy, "Referrer-Policy": "origin"})


def _say(lang: str, key: str, **values: object) -> str:
    return say(key, lang, **values)


@cache
def _template() -> Template:
    source = Path(__file__).with_suffix(".html").read_text("utf-8")
    return Environment(autoescape=True, undefined=StrictUndefined).from_string(source)
