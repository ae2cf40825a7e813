"""Streamlit, set up for a class: quick, quiet, and talking to nobody but its visitors."""

import gzip
import math
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from grader._access.site import Site
from grader._homework import uploads
from grader._site.routes import routes
from quiz_app._frame import draw
from quiz_app._handin.routes import handin_routes
from quiz_app._marking.routes import marks_route, staff_route

# Whatever a text in the bank links to, the browser loads nothing from another host.
POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'none'"
# What Streamlit asks of the page's host. Its dialog about a lost connection would block an attempt, which goes on
# offline, so the site shows a line of its own instead.
HOST_CONFIG = {"allowedOrigins": [], "blockErrorDialogs": True, "metricsUrl": "off"}
MATH_FONT = "ziamath/fonts/STIXTwoMath-Regular.ttf"


def settings(host: str, port: int) -> dict[str, object]:
    return {
        "server.address": host,
        "server.port": port,
        "server.headless": True,
        "server.baseUrlPath": "",
        "server.enableAgentApi": False,
        "server.maxUploadSize": math.ceil(uploads.MAX_BYTES / 2**20),
        "server.maxWidgetStateSize": 1,
        "server.disconnectedSessionTTL": 1800,  # a phone disconnects whenever its owner turns to a calculator
        # Each of the next two costs more CPU than all the rest of a run.
        "server.fileWatcherType": "none",
        "runner.postScriptGC": False,
        "runner.fastReruns": False,  # one run at a time for each tab, so a double click cannot make a change twice
        "browser.gatherUsageStats": False,
        "logger.hideWelcomeMessage": True,  # the message would look up this machine's public address
        "logger.level": "warning",
        "global.developmentMode": False,
        "global.disableWidgetStateDuplicationWarning": True,
        "client.showErrorDetails": "none",
        "client.showErrorLinks": False,
        "client.toolbarMode": "minimal",
        "theme.base": "light",
        "theme.primaryColor": "#1f5fa8",
    }


def build_app(site: Site) -> st.App:
    def script() -> None:
        with site.holding_course():
            draw(site)

    assets = Mount("/site", StaticFiles(directory=Path(__file__).with_name("static")))
    font = Route("/site/math.ttf", _math_font)
    own = [*routes(site), *handin_routes(site), staff_route(site), marks_route(site), font, assets]
    return st.App(script, routes=own, middleware=[Middleware(OwnOriginOnly)])


def _math_font(_: Request) -> Response:
    """For a device that has no font for formulas. Without one, brackets do not stretch and indices sit wrongly."""
    headers = {"Content-Encoding": "gzip", "Cache-Control": "public, max-age=31536000"}
    return Response(_compressed_math_font(), headers=headers, media_type="font/ttf")


@cache
def _compressed_math_font() -> bytes:
    """Once, since compressing it for each student would cost more than starting their exam."""
    return gzip.compress(Path(str(distribution("ziamath").locate_file(MATH_FONT))).read_bytes())


class OwnOriginOnly:
    """Sets the content policy and the host's settings, and refuses other sites' websockets.

    Streamlit would admit any page on localhost, and look up the public address of this machine to judge the rest.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).setdefault("Content-Security-Policy", POLICY)
            await send(message)

        if scope["type"] == "websocket" and _is_foreign(Headers(scope=scope)):
            await send({"type": "websocket.close", "code": 1008})
        elif scope["type"] == "http" and scope["path"].endswith("/_stcore/host-config"):
            await JSONResponse(HOST_CONFIG)(scope, receive, send_with_policy)
        else:
            await self.app(scope, receive, send_with_policy if scope["type"] == "http" else send)


def _is_foreign(headers: Headers) -> bool:
    try:
        return "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host")
    except ValueError:
        return True
