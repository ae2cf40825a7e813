"""Drives the course site without a browser: starts `gabarito quiz`, and speaks Streamlit's websocket protocol.

with running(course_root) as server:
    async with Tab.open(server.url, sign_in(server.url, code), "exams") as tab:
        await tab.click("start-midterm")
        await tab.give({tab.answer_keys[0]: "0.48"})
        assert tab.saved == ["0.48"]
"""

import html
import http.client
import json
import re
import socket
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlencode, urlsplit

import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect


@dataclass(frozen=True)
class Server:
    url: str
    command: subprocess.Popen[str]
    process: psutil.Process  # the one that serves

    @property
    def port(self) -> int:
        return urlsplit(self.url).port or 0

    def crash(self) -> None:
        """SIGKILL, the command first so that it does not report the loss."""
        self.command.kill()
        self.process.kill()
        while self.is_serving():
            time.sleep(0.02)

    def is_serving(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


@contextmanager
def running(
    course: Path,
    port: int = 0,
    env: Mapping[str, str] | None = None,
    gabarito: Sequence[str] = (sys.executable, "-m", "grader"),
) -> Iterator[Server]:
    arguments = [*gabarito, "quiz", "--port", str(port)]
    with subprocess.Popen(arguments, cwd=course, stdout=subprocess.PIPE, text=True, env=env) as command:
        try:
            assert command.stdout
            if not (address := re.search(r"http://\S+", command.stdout.readline())):
                raise RuntimeError("`gabarito quiz` did not start")
            yield Server(address[0], command, psutil.Process(command.pid).children()[0])
        finally:
            command.terminate()


def sign_in(url: str, code: str) -> str:
    """The cookie that the sign-in form earns."""
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=120)
    try:
        connection.request("POST", "/auth/sign-in", urlencode({"code": code}), {"Origin": url})
        return connection.getresponse().getheader("Set-Cookie", "").partition(";")[0]
    finally:
        connection.close()


@dataclass(frozen=True)
class _Shown:
    element: Any
    fragment: str


class Tab:
    """Like a browser's tab, it keeps the address and the inputs' values, and sends them with every action."""

    def __init__(self, link: ClientConnection, page: str, query: str) -> None:
        self.page, self.query = page, query
        self.widgets: dict[str, Any] = {}  # protobuf messages, by the key that the app gave them
        self.text = ""  # all the HTML and Markdown on the page
        self.received = b""  # every byte of the last answer from the server
        self._socket, self._page_hash = link, ""
        self._values: dict[str, str] = {}
        self._page: dict[tuple[int, ...], _Shown] = {}  # by position
        self._timers: dict[str, tuple[float, float]] = {}  # each fragment's interval, and when it is due

    @classmethod
    @asynccontextmanager
    async def open(cls, url: str, cookie: str = "", page: str = "", query: str = "") -> AsyncIterator[Self]:
        async with connect(
            f"ws{url.removeprefix('http')}/_stcore/stream",
            additional_headers={"Cookie": cookie, "Origin": url},
            open_timeout=120,
            ping_interval=None,
            proxy=None,
        ) as link:
            tab = cls(link, page, query)
            await tab.give({})
            if any(key.startswith("desk-") for key in tab.widgets):
                await tab.give({})
            yield tab

    @property
    def answer_keys(self) -> list[str]:
        return [key for key in self.widgets if key.startswith("answer-")]

    @property
    def saved(self) -> list[str | int] | None:
        """What an exam's page shows as stored, a field at a time: the text, or the position of the option."""
        found = re.search(r'data-values="([^"]*)"', self.text)
        return json.loads(html.unescape(found[1])) if found else None

    async def give(self, values: Mapping[str, str], tap: str = "") -> None:
        """Types into text inputs, and picks radio buttons by their label. With no values, reruns the page.

        `tap` is a button touched while still typing, which a browser reports in the same request.
        """
        self._values |= {self.widgets[key].id: value for key, value in values.items()}
        await self._run(self._fragment_of(next(iter(values))) if values else "", tap and self.widgets[tap].id)

    async def click(self, key: str) -> None:
        await self._run(self._fragment_of(key), self.widgets[key].id)

    async def run_timers(self) -> None:
        """Runs those that are due. A browser would do so unasked."""
        for fragment, (interval, due) in list(self._timers.items()):
            if due <= time.monotonic():
                self._timers[fragment] = interval, due + interval
                await self._run(fragment)

    def _fragment_of(self, key: str) -> str:
        return next(shown.fragment for shown in self._page.values() if shown.element is self.widgets[key])

    async def _run(self, fragment: str, clicked: str = "") -> None:
        request = BackMsg()
        state = request.rerun_script
        state.page_name, state.query_string, state.fragment_id = self.page, self.query, fragment
        state.page_script_hash = self._page_hash
        for widget, value in self._values.items():
            state.widget_states.widgets.add(id=widget, string_value=value)
        for key, component in self.widgets.items():
            if key.startswith("desk-"):  # a practice page asks what this tab has kept
                state.widget_states.widgets.add(id=component.id, json_value='{"text": ""}')
        if clicked:
            state.widget_states.widgets.add(id=clicked, trigger_value=True)
        await self._socket.send(request.SerializeToString())
        self.received = b""
        while not self._read(await self._socket.recv(decode=False)):
            pass
        elements = [self._page[path].element for path in sorted(self._page)]
        self.text = "".join(getattr(element, "body", "") for element in elements)
        self.widgets = {element.id.split("-", 2)[2]: element for element in elements if getattr(element, "id", "")}
        present = {widget.id for widget in self.widgets.values()}
        self._values = {widget: value for widget, value in self._values.items() if widget in present}
        for widget in self.widgets.values():
            if getattr(widget, "set_value", False) and widget.id in self._values:
                self._values[widget.id] = widget.raw_value if hasattr(widget, "raw_value") else widget.value

    def _read(self, data: bytes) -> bool:
        """Takes one message in, and says whether the page is complete."""
        self.received += data
        message = ForwardMsg.FromString(data)
        kind = message.WhichOneof("type")
        if kind == "new_session":
            self._clear(list(message.metadata.run.fragment_ids))
        elif kind == "page_info_changed":
            self.query = message.page_info_changed.query_string
        elif kind == "navigation":
            self._page_hash = message.navigation.page_script_hash
        elif kind == "auto_rerun":
            timer = message.auto_rerun
            self._timers[timer.fragment_id] = timer.interval, time.monotonic() + timer.interval
        elif kind == "delta" and (name := message.delta.new_element.WhichOneof("type")):
            shown = _Shown(getattr(message.delta.new_element, name), message.delta.fragment_id)
            self._page[tuple(message.metadata.delta_path)] = shown
        return kind == "script_finished" and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN

    def _clear(self, fragments: list[str]) -> None:
        """Forgets what is about to be drawn again: the fragments with all that is inside them, or the whole page."""
        if not fragments:
            self._page, self._timers = {}, {}
        for fragment in fragments:
            if paths := [path for path, shown in self._page.items() if shown.fragment == fragment]:
                block = min(paths, key=len)[:-1]
                self._page = {path: shown for path, shown in self._page.items() if path[: len(block)] != block}
