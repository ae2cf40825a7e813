import contextlib
import re
from datetime import UTC, datetime, timedelta

import pytest

from grader._access import sessions
from grader._access.identity import Identity
from grader._access.refusals import Refused
from grader._course.files import write_whole
from grader._course.roster import Student, write_roster
from grader._quizzes import exams
from grader._quizzes.exam_marks import exam_marks

SITE_URL = "https://course.test"
ANA = Identity("student", "ana", "Ana *Souza* <b>")
BIA = Identity("student", "bia", "Bia")
TEACHER = Identity("instructor", "teacher", "teacher")
CLASS = [Identity("student", f"s{n:02}", f"Simulated {n}") for n in range(20)]
HEAD = 'timezone = "America/Sao_Paulo"\n'
NINE = datetime(2027, 3, 1, 12, tzinfo=UTC)  # 09:00 in São Paulo


def at(minutes):
    return None if minutes is None else NINE + timedelta(minutes=minutes)


class Clock:
    def __init__(self):
        self.now = NINE

    def __call__(self):
        return self.now

    def advance(self, minutes):
        self.now += timedelta(minutes=minutes)


PRODUCT = """
from dataclasses import dataclass
from assignments import Exercise, Numeric

@dataclass(frozen=True)
class Given:
    a: int
    unseen: int = 0

exercise = Exercise[Given](
    topic="arithmetic",
    draw=lambda rng: Given(int(rng.integers(11, {top})), int(rng.integers(10**6))),
    solve=lambda g: g.a * 37.5,
    answer=Numeric(decimals=1),
    name="x",
    mistakes={{"adds": lambda g: g.a + 37.5, "divides": lambda g: g.a / 37.5}},
    textbook=Given(12),
)
"""
PRODUCT_WORDS = """# Product
## prompt
Multiply << a >> by 37.5.
## mistake adds
You added.
## mistake divides
You divided.
## solution
The working gives << key >>.
"""
FACT_WORDS = """# Fact
## prompt
Which colour is {name}?
## option red
Red
## option green
Green
## option blue
Blue
## mistake green
Green it is not.
## solution
The working gives red.
"""
FACTS = ("f1", "f2", "f3", "f4")


def write_exercises(root):
    """`product` has hundreds of variants and `tiny` six. The right option of every fact reads Red."""
    for name, top in (("product", 900), ("tiny", 17)):
        write_whole(root / "exercises" / name / "exercise.py", PRODUCT.format(top=top))
        write_whole(root / "exercises" / name / "en.md", PRODUCT_WORDS)
    for name in FACTS:
        logic = 'topic = "colours"\noptions = ["red", "green", "blue"]\nright = "red"'
        write_whole(root / "exercises" / name / "question.toml", logic)
        write_whole(root / "exercises" / name / "en.md", FACT_WORDS.format(name=name))


def factor(question):
    return int(re.search(r"Multiply (\d+)", question.prompt)[1])


def reply(question, right=True):
    """Worked out from what the student sees. The wrong one is the mistake `green` or `adds`."""
    [field] = question.fields
    if question.title == "Fact":
        wanted = "Red" if right else "Green"
    else:
        value = factor(question) * 37.5 if right else factor(question) + 37.5
        if not field.options:
            return {field.name: str(value)}
        wanted = f"${value:.1f}$"
    return {field.name: next(option.id for option in field.options if option.text == wanted)}


def sit(site, who, right=lambda number: True, submit=True, quiz="exam"):
    attempt = exams.start(site, who, quiz)
    for number in range(1, len(attempt.answered) + 1):
        question = exams.question(site, who, attempt.id, number, "en")
        exams.save(site, who, attempt.id, number, reply(question, right(number)), "en")
    return exams.submit(site, who, attempt.id) if submit else attempt


def exam_table(extra="", questions=("product", "f1")):
    return f"[quizzes.exam]\nshuffle = false\nquestions = {list(questions)}\n{extra}"


def mark_of(site, who):
    return next(mark for mark in exam_marks(site.course, "exam", site.now()) if mark.student == who.id)


def make_course(root, settings=""):
    write_exercises(root)
    write_whole(root / "course.toml", HEAD + settings)
    write_whole(root / ".gabarito-secret", "the secret of a course under test")
    (root / ".gabarito-secret").chmod(0o600)
    write_roster(root, [Student("ana", ANA.name, "ana@example.org"), *(Student(s.id, s.name) for s in (BIA, *CLASS))])
    return root


def configure(site, settings):
    write_whole(site.root / "course.toml", HEAD + settings)
    assert site.course and not site.problem


@contextlib.contextmanager
def refused(reason):
    with pytest.raises(Refused) as refusal:
        yield
    assert refusal.value.reason == reason


def outcome(function, *arguments):
    """What the function returns, or the reason for which it refused."""
    try:
        return function(*arguments)
    except Refused as refusal:
        return refusal.reason


def browser(site, who=None):
    """A client of the site's routes, with no socket in between."""
    from starlette.applications import Starlette
    from starlette.testclient import TestClient

    from grader._site.routes import routes

    cookies = {sessions.cookie_name(site): sessions.open_session(site, who)} if who else None
    return TestClient(Starlette(routes=routes(site)), SITE_URL, cookies=cookies, follow_redirects=False)
