"""Drives the course site without a browser: starts `gabarito quiz`, and speaks to it as its pages do.

`Tab` speaks Streamlit's websocket protocol, and `ExamPage` makes the requests of an attempt's script:

with running(course_root) as server:
    async with ExamPage(server.url, sign_in(server.url, code)) as page:
        await page.start("midterm")
        await page.give(1, 0, "0.48")
        assert page.saved(1) == ["0.48"]
"""

import asyncio
import gzip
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


class ExamPage:
    """Like `quiz_app/static/attempt/`, it keeps the attempt, and sends each edit with the version that it replaces."""

    def __init__(self, url: str, cookie: str) -> None:
        self.attempt: dict[str, Any] = {}
        self._address = urlsplit(url)
        self._headers = f"Host: {self._address.netloc}\r\nOrigin: {url}\r\nCookie: {cookie}\r\nAccept-Encoding: gzip"
        self._link: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self._hang_up()

    def fields(self, number: int) -> list[dict[str, Any]]:
        return list(self.attempt["questions"][number - 1]["fields"])

    def saved(self, number: int) -> list[str]:
        return [self.attempt["answers"][field["key"]]["text"] for field in self.fields(number)]

    async def start(self, exam: str) -> None:
        self.attempt = await self._request(f"exams/{exam}/start", {})

    async def poll(self) -> None:
        self.attempt = await self._request(f"attempts/{self.attempt['id']}/poll")

    async def give(self, number: int, field: int, text: str) -> None:
        key = self.fields(number)[field]["key"]
        edit = {"key": key, "text": text, "version": self.attempt["answers"][key]["version"]}
        self.attempt["answers"] |= (await self._request(f"attempts/{self.attempt['id']}/answers", edit))["answers"]

    async def hand_in(self) -> None:
        versions = sum(answer["version"] for answer in self.attempt["answers"].values())
        self.attempt = await self._request(f"attempts/{self.attempt['id']}/hand-in", {"versions": versions})

    async def _request(self, path: str, body: object = None) -> Any:
        method, content = ("GET", "") if body is None else ("POST", json.dumps(body))
        message = f"{method} /api/{path} HTTP/1.1\r\n{self._headers}\r\nContent-Length: {len(content)}\r\n\r\n{content}"
        try:
            status, reply = await self._exchange(message)
        except (ConnectionError, asyncio.IncompleteReadError):  # closed while idle, after which a browser tries again
            self._hang_up()
            status, reply = await self._exchange(message)
        if status != 200:
            raise RefusedRequest(status, reply.decode())
        return json.loads(reply)

    async def _exchange(self, message: str) -> tuple[int, bytes]:
        """By hand, since an HTTP library would use more of this machine than the server that is being measured."""
        self._link = self._link or await asyncio.open_connection(self._address.hostname, self._address.port)
        reader, writer = self._link
        writer.write(message.encode())
        first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().lower().strip().split("\r\n")
        headers = dict(line.split(": ", 1) for line in lines)
        reply = await reader.readexactly(int(headers["content-length"]))
        return int(first.split()[1]), gzip.decompress(reply) if "content-encoding" in headers else reply

    def _hang_up(self) -> None:
        if self._link:
            self._link[1].close()
        self._link = None


class RefusedRequest(Exception):
    """Its arguments are the HTTP status and the reply."""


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
            if any(key.startswith("page-cards-") for key in tab.widgets):
                await tab.give({})
            yield tab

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
            if key.startswith("page-cards-"):  # a practice page asks what this tab has kept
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
