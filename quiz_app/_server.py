"""Streamlit, set up for a class: quick, quiet, and talking to nobody but its visitors."""

from pathlib import Path
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from grader._access.site import Site
from grader._homework import uploads
from grader._site.routes import routes
from quiz_app._frame import draw

# Whatever a text in the bank links to, the browser loads nothing from another host.
POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'none'"


def settings(host: str, port: int) -> dict[str, object]:
    return {
        "server.address": host,
        "server.port": port,
        "server.headless": True,
        "server.baseUrlPath": "",
        "server.enableAgentApi": False,
        "server.maxUploadSize": -(-uploads.MAX_BYTES // 2**20),
        "server.maxWidgetStateSize": 1,
        "server.disconnectedSessionTTL": 1800,  # a phone disconnects whenever its owner turns to a calculator
        # Each of the next two costs more CPU than all the rest of an answer.
        "server.fileWatcherType": "none",
        "runner.postScriptGC": False,
        "runner.fastReruns": False,  # one run at a time for each tab, so its answers are stored in order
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
    return st.App(script, routes=[*routes(site), assets], middleware=[Middleware(OwnOriginOnly)])


class OwnOriginOnly:
    """Sets the content policy, and refuses other sites' websockets.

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
        else:
            await self.app(scope, receive, send_with_policy if scope["type"] == "http" else send)


def _is_foreign(headers: Headers) -> bool:
    try:
        return "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host")
    except ValueError:
        return True
