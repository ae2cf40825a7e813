"""Signing in and out. These are plain forms, since only an HTTP response can set an HttpOnly cookie."""

from urllib.parse import urlencode

import streamlit as st
from markupsafe import Markup

from grader._access.refusals import sign_in_text
from quiz_app._show import heading, html, notice, tag
from quiz_app._visit import Visit

KEPT_IN_ADDRESS = ("attempt", "q", "results", "view", "exam", "student")

PLACES = {
    "student": ("exams", "assignments"),
    "assistant": ("marking", "requests"),
    "instructor": ("dashboard", "marking", "requests", "reviews"),
}


def page(visit: Visit) -> None:
    if visit.who.role == "guest":
        heading(visit.say("sign-in"), visit.say("sign-in-why"))
        sign_in(visit, "account")
        return
    heading(visit.say("signed-in", name=visit.who.name), visit.say("sign-out-why"))
    places = PLACES[visit.who.role]
    links = (tag("a", visit.say(f"menu-{p}"), href=f"/{p}?lang={visit.lang}", class_="gb-button") for p in places)
    html(
        tag("p", *links, class_="gb-row"),
        _form("/auth/sign-out", f"/?lang={visit.lang}", _button(visit.say("sign-out"))),
    )


def sign_in(visit: Visit, path: str) -> None:
    """The form, which comes back to this very address."""
    if refusal := sign_in_text(st.query_params.get("refused", ""), visit.lang):
        notice(refusal, "bad")
    kept = {name: st.query_params[name] for name in KEPT_IN_ADDRESS if name in st.query_params}
    destination = f"/{path}?{urlencode({'lang': visit.lang, **kept})}"
    code = tag(
        "input", id="gb-code", name="code", type="password", required="", maxlength=200, autocomplete="current-password"
    )
    label = tag("label", visit.say("access-code"), for_="gb-code")
    html(_form("/auth/sign-in", destination, label, code, _button(visit.say("sign-in"))))
    if oidc := visit.site.course.settings.oidc:
        address = f"/auth/oidc?{urlencode({'next': destination})}"
        html(tag("a", visit.say("sign-in-with", provider=oidc.label), href=address, class_="gb-button"))


def _form(action: str, destination: str, *controls: Markup) -> Markup:
    hidden = tag("input", type="hidden", name="next", value=destination)
    return tag("form", hidden, *controls, method="post", action=action, class_="gb-form")


def _button(text: str) -> Markup:
    return tag("button", text, type="submit", class_="gb-button gb-primary")
