"""`v2/` is the course of simulated students at the end of `tests/test_term.py`, played in 2021, with databases as SQL.

Every later version must open it. Never rewrite it: for a new format, add a folder beside it.
"""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from grader._access import codes
from grader._access.identity import Identity
from grader._access.refusals import Refused
from grader._access.site import Site
from grader._course.folder import Course
from grader._course.handins import store_handin
from grader._homework import own_marks
from grader._quizzes import exams
from grader._quizzes.homework import showing
from grader._review import requests
from grader._review.marking import Pile
from grader._sandbox import unavailable

FOLDER, SECRET = "v2", "the secret that replaced a lost one"
COLUMNS = ("lista", "semana", "prova", "projeto", "total")
ANAS_CODE, DAVIS_CODE = "0FBD-23XG-2R46-348D", "ZW6Y-3MTD-4DGS-RHB6"
ANA, CELIA, JOAO = (Identity("student", name) for name in ("ana", "celia", "joao"))
ASSISTANT = Identity("assistant", "Monitor A")

# Under marking rule 2, forgetting the line's intercept earns a quarter of the points. Davi has withdrawn.
NOTEBOOK = {  # of 5: 2 for the line, and 3 for the essay
    "ana": ("graded", "5"),  # her second upload
    "celia": ("graded", "3"),  # 0.5 raised to 1 on request, and 2
    "joao": ("graded", "2.7"),  # 2 and 1, less 10%: late for his section
}
ONLINE_HOMEWORK = {"ana": ("graded", "1"), "celia": ("graded", "1"), "joao": ("graded", "0.25")}  # the best try, of 1
EXAM = {"ana": ("graded", "0.9167"), "celia": ("excused", ""), "joao": ("graded", "1.3333")}  # 1/4 + 2/3; 1 + 1/3; of 2
PROJECT = {"ana": ("graded", "8.5"), "celia": ("graded", "7"), "joao": ("missing", "")}  # of 10
TOTAL = {
    "ana": ("", "79.25"),  # 40% of (100 + 100) / 2, and 60% of (45 5/6 + 85) / 2
    "celia": ("", "74"),  # 40% of (60 + 100) / 2, and 60% of 70
    "joao": ("", "35.8"),  # 40% of (54 + 25) / 2, and 60% of (66 2/3 + 0) / 2
}
MARKS = [NOTEBOOK, ONLINE_HOMEWORK, EXAM, PROJECT, TOTAL]
needs_sandbox = pytest.mark.skipif(bool(unavailable()), reason="needs the sandbox")


@pytest.fixture
def site(root):
    with Site(root) as site:
        yield site


def test_its_marks_are_read_without_grading(exported):
    assert exported() == MARKS


@needs_sandbox
def test_grading_it_again_changes_no_mark(gabarito, root, exported):
    report = gabarito("grade", "lista", "--force", "--jobs", 1, "--json", cwd=root).json
    assert (report["graded"], report["changes"]) == (3, [])
    assert exported() == MARKS
    page = Course.open(root).feedback("celia", "lista").read_text("utf-8")
    assert "Você esqueceu o intercepto." in page and "Lido." in page


def test_its_replaced_secret_is_still_accepted(gabarito, root, site):
    assert gabarito("release", "lista", "--json", cwd=root).json["new"] == []
    assert codes.sign_in(site, ANAS_CODE, "").id == "ana"


def test_its_withdrawal_holds_and_can_be_undone(gabarito, root, site, exported):
    with pytest.raises(Refused):
        codes.sign_in(site, DAVIS_CODE, "")
    gabarito("roster", "withdraw", "davi", "--undo", cwd=root)
    assert exported()[COLUMNS.index("semana")]["davi"] == ("graded", "1")


def test_its_uploads_tries_and_answers_are_still_there(site):
    uploads = own_marks.standing(site, ANA, "lista")
    assert (uploads.rows[0].points, len(uploads.rows), uploads.tries_left) == (0.5, 2, 0)
    assert "Você esqueceu o intercepto." in own_marks.on_upload(site, ANA, "lista", 1).content.decode()
    _, [question] = showing.questions(site, JOAO, "semana", "pt")
    assert [each.question.fields[0].answer for each in question.tries] == ["54,0", "1234,5"]
    _, asked = exams.attempt_with_questions(site, JOAO, 8, "pt")
    assert [each.fields[0].answer for each in asked] == ["40,0", "Decora o treino."]
    assert [each.versions for each in asked] == [(2,), (1,)]  # he corrected his first answer


def test_its_request_keeps_the_reply(site):
    [(_, request)] = requests.own_requests(site, CELIA, "lista", "pt").made
    assert (request.reason, request.reply.text) == ("Só esqueci o intercepto.", "Vale metade.")
    assert (request.reply.who, request.reply.before, request.reply.after) == ("Monitora B", 0.5, 1)


@pytest.mark.parametrize(
    ("kind", "name", "question", "joaos_mark"),
    [("assignment", "lista", "lista/explique-answer", "1.8"), ("exam", "prova", "explique", "1")],
)
def test_its_ticks_still_follow_their_rubric(site, exported, kind, name, question, joaos_mark):
    """João's essays have only the first item. Without its points he has 2 less 10%, and 1 in the exam."""
    pile = Pile.open(site, ASSISTANT, kind, name, question)
    first, second = pile.rubric().items
    pile.change_rubric([replace(first, points=0), second], pile.rubric().version)
    assert exported()[COLUMNS.index(name)]["joao"] == ("graded", joaos_mark)


@needs_sandbox
def test_new_work_is_held_only_from_the_student_who_read_the_keys(gabarito, root):
    course, next_day = Course.open(root), datetime(2021, 3, 2, tzinfo=UTC)
    for student in ("ana", "celia"):
        notebook = (root / "submitted" / student / "lista" / "lista.ipynb").read_bytes()
        store_handin(course, student, "lista", {"lista.ipynb": notebook + b"\n"}, next_day, "site")
    ana, celia, _ = gabarito("grade", "lista", "--jobs", 1, "--json", cwd=root).json["students"]
    assert ana["status"] == "needs-review" and "given the keys on 2021-03-01" in ana["reason"]
    assert (celia["status"], celia["points"]) == ("graded", 2.7)  # her 3, a day late
