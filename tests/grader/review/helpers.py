"""A small simulated class with written answers, and a marker who fills in the staff pages' forms."""

import base64
import io
import json
from datetime import UTC, datetime

import lxml.html
from nbformat import v4
from PIL import Image
from starlette.applications import Starlette
from starlette.testclient import TestClient

from grader._access import sessions
from grader._access.identity import Identity
from grader._admin.create import create_course
from grader._admin.simulation import simulated_notebook
from grader._course.files import write_whole
from grader._course.folder import Course
from grader._course.handins import store_handin
from grader._course.issued import read_issued
from grader._course.roster import Student, write_roster
from grader._homework.release import release
from grader._homework.run.grade import Options, grade
from grader._review.marking import Pile
from quiz_app._marking.routes import marks_route, staff_route

RUI, EVA = Identity("assistant", "Rui", "Rui"), Identity("assistant", "Eva", "Eva")
TEACHER = Identity("instructor", "Lima", "Lima")
ESSAY, COUNT = "hw/explain-weight-sharing-answer", "hw/rnn-parameter-count-check"
PLACE = {"kind": "assignment", "name": "hw", "question": ESSAY}
ON_TIME, LATE = datetime(2020, 3, 1, 10, tzinfo=UTC), datetime(2020, 3, 1, 20, tzinfo=UTC)
HOSTILE = (
    "<script>planted()</script><img src=/probe onerror=planted()> ![i](/probe) [link](javascript:planted()) "
    r'$\href{javascript:planted()}{x}$ $\text{</math><img src=/probe>}$ $\color{red" onclick="planted()}{x}$'
)
SAME = "Every step uses the same $W_{hh}$, so the gradient is a sum over the steps. Only the work grows with $T$."
SETTINGS = """title = "Neural networks"
[late]
percent_per_day = 50
[assignments.hw]
title = "Recurrent networks"
exercises = ["rnn-parameter-count", "explain-weight-sharing"]
due = 2020-03-01T12:00:00
"""
NAMES = {"ana": "Ana Souza", "bia": "Bia Lopes", "caio": "Caio Reis", "dani": "Dani Melo", "edu": "Edu Prado"}
NAMES |= {"ze": "Zé <img src=/probe> **Alves**", "held": "Helena Dias", "absent": "Abel Nunes"}


def picture(colour):
    Image.new("RGB", (160, 60), colour).save(content := io.BytesIO(), "png")
    return {"p": {"image/png": base64.b64encode(content.getvalue()).decode()}}


def hand_in(course, student, essay, added=(), when=ON_TIME, effort="right", issued_to=None):
    notebook = simulated_notebook(course, read_issued(course.root, "hw", issued_to or student), effort)
    ids = [cell["metadata"]["nbgrader"]["grade_id"] for cell in notebook["cells"]]
    at = ids.index(ESSAY.removeprefix("hw/"))
    if essay:
        notebook["cells"][at]["source"] = notebook["cells"][at]["source"].partition("\n")[0] + "\n" + essay
    notebook["cells"][at + 1 : at + 1] = added
    store_handin(course, student, "hw", {"hw.ipynb": json.dumps(notebook).encode()}, when, "site")


def hand_in_with_accidents(course, student):
    """The essay's cell is deleted, and the right number is only printed, in a new cell."""
    issued = read_issued(course.root, "hw", student)
    notebook, solved = (simulated_notebook(course, issued, effort) for effort in ("blank", "right"))
    ids = [cell["metadata"]["nbgrader"]["grade_id"] for cell in notebook["cells"]]
    del notebook["cells"][ids.index(ESSAY.removeprefix("hw/"))]
    at = ids.index("rnn-parameter-count-answer")
    code = solved["cells"][at]["source"].rpartition(" = ")[2].strip()
    notebook["cells"].insert(at + 1, v4.new_code_cell(f"print({code} * 2 / 2)  # mine"))
    store_handin(course, student, "hw", {"hw.ipynb": json.dumps(notebook).encode()}, ON_TIME, "site")


def regrade(site):
    grade(site.course, "hw", Options(jobs=1))


def make_course(root):
    """ana and bia give the same answer, caio adds a picture to it, dani is late, and edu leaves it blank."""
    create_course(root)
    write_whole(root / ".gabarito-secret", "a fixed secret, for one order of the answers")
    write_whole(root / "course.toml", SETTINGS)
    write_roster(root, [Student(id_, name) for id_, name in NAMES.items()])
    release(course := Course.open(root), "hw")
    drawing = v4.new_markdown_cell("My drawing: ![](attachment:p)", attachments=picture("steelblue"))
    hand_in(course, "ana", SAME)
    hand_in(course, "bia", SAME + "  \n")
    hand_in(course, "caio", SAME, [drawing])
    hand_in(course, "dani", "The weights are shared.", when=LATE)
    hand_in(course, "edu", "")
    hand_in(course, "ze", HOSTILE, [v4.new_code_cell(f"print({HOSTILE!r})"), v4.new_raw_cell(HOSTILE)])
    hand_in_with_accidents(course, "held")
    grade(course, "hw", Options(jobs=1))
    return root


def pile(site, who=RUI, question=ESSAY):
    return Pile.open(site, who, "assignment", "hw", question)


def handle(pile, student):
    return next(pile.handle(answer) for answer in pile.answers() if answer.student == student)


def give(pile, student, entry):
    return pile.save(handle(pile, student), entry, pile.take(handle(pile, student))[0].version)


def given(pile):
    return {answer.student: answer.points for answer in pile.answers() if answer.marking}


class Tab:
    """One staff page, with no browser in between."""

    def __init__(self, site, who, page, lang="en"):
        cookies = {sessions.cookie_name(site): sessions.open_session(site, who)} if who else None
        app, origin = Starlette(routes=[staff_route(site), marks_route(site)]), "https://course.test"
        self.client = TestClient(app, origin, cookies=cookies, headers={"Origin": origin})
        self.name, self.lang, self.place = page, lang, {}

    def go(self, form=None, **place):
        reply = self.client.post(
            f"/api/staff/{self.name}", json={"lang": self.lang, "place": place, "form": form or {}}
        )
        self.status, self.reply = reply.status_code, reply.json()
        if "html" in self.reply:
            self.place, self.page = self.reply["place"], lxml.html.fromstring(f"<div>{self.reply['html']}</div>")
        return self

    def send(self, kind, which=0, **entered):
        form = self.page.xpath(f"//form[.//*[@name='form'][@value='{kind}']]")[which]
        fields = {"form": [kind]}
        for name, value in form.form_values():
            fields.setdefault(name, []).append(value)
        fields |= {name: value if isinstance(value, list) else [value] for name, value in entered.items()}
        return self.go(fields, **self.place)

    @property
    def text(self):
        return self.reply.get("message") or " ".join(self.page.text_content().split())
