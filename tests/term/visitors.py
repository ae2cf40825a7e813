"""Students and staff on a running site. They make the requests of its pages, and read what those show."""

import asyncio
import json
import time
from urllib.parse import parse_qsl, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import lxml.html

from benchmarks.site_driver import ExamPage, Tab, sign_in

PATIENCE_SECONDS = 180


def words(html):
    return " ".join(lxml.html.fromstring(f"<div>{html}</div>").text_content().split())


def within_patience(coroutine):
    return asyncio.run(asyncio.wait_for(coroutine, PATIENCE_SECONDS))


class Visitor:
    def __init__(self, url, code):
        self.url, self.cookie = url, sign_in(url, code)

    def fetch(self, path, body=None):
        request = Request(self.url + path, body, {"Cookie": self.cookie, "Origin": self.url})
        with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE_SECONDS) as reply:
            return reply.read().decode()


class Student(Visitor):
    def tab(self, page, query=""):
        return Tab.open(self.url, self.cookie, page, query)

    def read(self, page):
        async def visit():
            async with self.tab(page) as tab:
                return words(tab.text)

        return within_patience(visit())

    def upload(self, assignment, notebook):
        """Returns the list of versions, once the new one has been marked."""
        self.fetch(f"/api/assignments/{assignment}", notebook.encode())
        give_up = time.monotonic() + PATIENCE_SECONDS
        while (listed := json.loads(self.fetch(f"/api/assignments/{assignment}")))["marking"]:
            assert time.monotonic() < give_up
            time.sleep(0.2)
        return words(listed["html"])

    def try_homework(self, homework, *solvers):
        """One try at its only question for each solver, which works from the page. Returns the page after each."""

        def starting(tab, prefix):
            [key] = (key for key in tab.widgets if key.startswith(prefix))
            return key

        async def visit():
            pages = []
            async with self.tab("assignments", f"homework={homework}") as tab:
                for solve in solvers:
                    if pages:
                        await tab.click(starting(tab, "again-"))
                    await tab.give({starting(tab, "try-"): solve(tab.text)})
                    await tab.click(starting(tab, "check-"))
                    pages.append(words(tab.text))
            return pages

        return within_patience(visit())

    def ask_for_another_look(self, exercise_title, reason):
        async def visit():
            async with self.tab("assignments") as tab:
                keys = {getattr(widget, "label", ""): key for key, widget in tab.widgets.items()}
                typed = {keys["Exercício"]: exercise_title, keys["Sua justificativa"]: reason}
                await tab.give(typed, tap=keys["Enviar o pedido"])

        within_patience(visit())

    def sit(self, exam, *answers):
        """Each answer is a question's number, and a function from its prompt to what is typed."""

        async def visit():
            async with ExamPage(self.url, self.cookie) as page:
                await page.start(exam)
                for number, solve in answers:
                    await page.give(number, 0, solve(page.attempt["questions"][number - 1]["prompt"]))
                await page.hand_in()

        within_patience(visit())


class Staff(Visitor):
    def open(self, name):
        """One of the pages "marking", "requests" and "reviews"."""
        self.name = name
        return self._go({}, {})

    def follow(self, label, which=0):
        link = self.page.xpath("//a[contains(., $label)]/@href", label=label)[which]
        return self._go(dict(parse_qsl(urlsplit(link).query)), {})

    def send(self, kind, ticks=(), **typed):
        """`ticks` are the texts of rubric items."""
        [form] = self.page.xpath("//form[.//*[@name='form'][@value=$kind]]", kind=kind)
        fields = {name: [value] for name, value in [*form.form_values(), ("form", kind), *typed.items()]}
        if ticks:
            fields["tick"] = [form.xpath(".//label[contains(., $text)]/input/@value", text=text)[0] for text in ticks]
        return self._go(self.place, fields)

    @property
    def answer(self):
        return self.page.find_class("gb-answer")[0].text_content()

    def _go(self, place, form):
        call = json.dumps({"lang": "pt", "place": place, "form": form})
        reply = json.loads(self.fetch(f"/api/staff/{self.name}", call.encode()))
        assert not reply["conflict"]
        self.place, self.text = reply["place"], words(reply["html"])
        self.page = lxml.html.fromstring(f"<div>{reply['html']}</div>")
        return self
