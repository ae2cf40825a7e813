"""The requests that a Streamlit script cannot serve: those that set a cookie, and files for one student only."""

import re
from collections.abc import Callable
from functools import partial
from urllib.parse import parse_qsl, quote

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import URL
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.sessions import SessionMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

from grader._access import codes, oidc, sessions
from grader._access.identity import Identity
from grader._access.refusals import Refused
from grader._access.site import Site
from grader._course.site_settings import Oidc
from grader._homework import own_marks, uploads
from grader._homework.uploads import StudentDownload
from grader._site.attempt_routes import attempt_routes
from grader._site.guards import PRIVATE, same_origin_body
from grader._site.lti_routes import lti_routes

MAX_FORM_BYTES = 8192
MEDIA_TYPES = {"html": "text/html", "ipynb": "application/x-ipynb+json", "zip": "application/zip"}
# Feedback quotes a notebook's output, so it gets no scripts, no network and no share in the site's origin.
FEEDBACK_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:"


def routes(site: Site) -> list[Route]:
    # The state of an OpenID Connect sign-in travels in a signed cookie, so any server process can finish it.
    provider = site.course.settings.oidc
    flow = Middleware(
        SessionMiddleware,
        secret_key=site.course.digest("oidc-flow"),
        session_cookie=f"{sessions.cookie_name(site)}_flow",
        max_age=900,
        path="/auth/oidc",
        https_only=provider is not None and provider.site_url.startswith("https"),
    )
    return [
        *attempt_routes(site),
        *lti_routes(site, partial(_start_session, site)),
        Route("/auth/sign-in", partial(_sign_in, site), methods=["POST"]),
        Route("/auth/sign-out", partial(_sign_out, site), methods=["POST"]),
        Route("/auth/oidc", partial(_to_provider, site), methods=["GET"], middleware=[flow]),
        Route(oidc.CALLBACK, partial(_from_provider, site), methods=["GET"], middleware=[flow]),
        Route("/files/handout/{name}", partial(_file, site, uploads.handout), methods=["GET"]),
        Route("/files/feedback/{name}", partial(_file, site, own_marks.feedback), methods=["GET"]),
        Route("/files/feedback/{name}/{version:int}", partial(_file, site, own_marks.on_upload), methods=["GET"]),
    ]


async def _sign_in(site: Site, request: Request) -> Response:
    form = await _own_form(request)
    address = request.client.host if request.client else ""
    try:
        who = await run_in_threadpool(codes.sign_in, site, form.get("code", ""), address)
    except Refused as refusal:
        return _redirect(form.get("next"), refusal)
    return await run_in_threadpool(_start_session, site, request, who, "code", form.get("next"))


async def _sign_out(site: Site, request: Request) -> Response:
    form = await _own_form(request)
    await run_in_threadpool(sessions.close_session, site, request.cookies)
    response = _redirect(form.get("next"))
    response.delete_cookie(sessions.cookie_name(site), httponly=True, secure=_is_https(request))
    return response


async def _to_provider(site: Site, request: Request) -> Response:
    request.session["next"] = destination = _local_path(request.query_params.get("next"))
    try:
        return await oidc.redirect_to_provider(request, _provider(site))
    except Refused as refusal:
        return _redirect(destination, refusal)


async def _from_provider(site: Site, request: Request) -> Response:
    settings, destination = _provider(site), request.session.pop("next", None)
    try:
        who = oidc.person(site.course, settings, await oidc.claims_from_provider(request, settings))
    except Refused as refusal:
        return _redirect(destination, refusal)
    return await run_in_threadpool(_start_session, site, request, who, "oidc", destination)


def _file(site: Site, fetch: Callable[..., StudentDownload], request: Request) -> Response:
    who = sessions.identify(site, request.cookies)
    try:
        file = fetch(site, who, **request.path_params)
    except Refused as refusal:
        status = 403 if refusal.reason == "students-only" else 404
        return PlainTextResponse(refusal.text(site.course.settings.language), status, PRIVATE)
    kind = MEDIA_TYPES[file.name.rpartition(".")[2]]
    disposition = "inline" if kind == "text/html" else "attachment"
    naming = f"{disposition}; filename*=UTF-8''{quote(file.name, safe='')}"
    headers = {**PRIVATE, "Content-Disposition": naming, "Content-Security-Policy": FEEDBACK_POLICY}
    return Response(file.content, headers=headers, media_type=kind)


def _start_session(site: Site, request: Request, who: Identity, via: sessions.Via, to: str | None) -> Response:
    sessions.close_session(site, request.cookies)
    response = _redirect(to)
    token = sessions.open_session(site, who, via)
    # With no expiry date, closing the browser signs out of a lab's shared computer.
    response.set_cookie(sessions.cookie_name(site), token, httponly=True, samesite="lax", secure=_is_https(request))
    return response


async def _own_form(request: Request) -> dict[str, str]:
    body = await same_origin_body(request, MAX_FORM_BYTES)
    return dict(parse_qsl(body.decode(errors="replace")))


def _provider(site: Site) -> Oidc:
    if (settings := site.course.settings.oidc) is None:
        raise HTTPException(404, "This course has no [oidc] table in course.toml.")
    return settings


def _is_https(request: Request) -> bool:
    hints = (request.url.scheme, request.headers.get("x-forwarded-proto", ""), request.headers.get("origin", ""))
    return any(hint.startswith("https") for hint in hints)


def _local_path(path: str | None) -> str:
    """Only a path of this site. Browsers read `//x` and `/\\x` as another host, and skip tabs in between."""
    return path if path and re.fullmatch(r"/(?!/)[!-\[\]-~]{0,1000}", path) else "/"


def _redirect(path: str | None, refusal: Refused | None = None) -> Response:
    url = URL(_local_path(path)).remove_query_params("refused")
    return RedirectResponse(url.include_query_params(refused=refusal.reason) if refusal else url, 303, PRIVATE)
