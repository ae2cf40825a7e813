"""One term of a Portuguese course on its own site, through the installed command. Every mark is worked by hand.

The simulated students work from the text that they are shown. `term/test_moodle.py` is a term that goes through an LMS.
"""

import json
import re
import shutil
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from grader._sandbox import unavailable
from tests.term.instructor import Instructor
from tests.term.visitors import Staff, Student

ROSTER = """Matrícula;Nome;Turma
ana;Ana Simulada;Diurno
celia;Célia Simulada;Diurno
davi;Davi Simulado;Diurno
joao;João Simulado;Noturno
"""
SETTINGS = """
[assignments.lista]
title = "Lista 1"
exercises = ["reta", "explique"]  # 2 and 3 points
due = {tomorrow}
sections.Noturno = {{ due = {two_hours_ago} }}
instant_feedback = 2

[quizzes.semana]
mode = "homework"
questions = ["reta"]
due = {tomorrow}
late = {{}}

[quizzes.prova]
questions = ["reta", "explique"]  # 1 point each
shuffle = false
closes = {tomorrow}

[outside.projeto]
publish = true

[grades.listas]
items = ["lista", "semana"]
weight = 40

[grades.provas]
items = ["prova", "projeto"]
weight = 60
"""
TRAINING, NEW_DATA = "treino", "dados novos"  # the rubric gives 1 of 3 points for one, and 2 for the other
ESSAYS = {"ana": "Decora o treino e erra em dados novos.", "celia": "Erra em dados novos.", "joao": "Decora o treino."}
pytestmark = pytest.mark.skipif(bool(unavailable()), reason="needs the sandbox")


def line(text):
    return map(int, re.search(r"inclinação (\d+) e intercepto (\d+)\. Qual é a previsão em x = (\d+)", text).groups())


def right(text):
    slope, intercept, x = line(text)
    return f"{slope * x + intercept},0"


def no_intercept(text):
    """The exercise gives a quarter of its points for this mistake."""
    slope, _, x = line(text)
    return f"{slope * x},0"


def guess(_text):
    return "1234,5"


def solved(student, solve, essay):
    handout = student.fetch("/files/handout/lista")
    assert "data:image/png;base64," in handout
    answers = {"reta-answer": f"reta = {solve(handout).replace(',', '.')}", "explique-answer": essay}
    notebook = json.loads(handout)
    for cell in notebook["cells"]:
        if answer := answers.get(cell["id"]):
            cell["source"] = f"{cell['source'].splitlines()[0]}\n{answer}"
    return json.dumps(notebook)


def start_course(run, tomorrow):
    run("init redes --empty --lang pt --timezone America/Sao_Paulo")
    (run.desk / "turma.csv").write_text(ROSTER, "cp1252")
    assert "Célia Simulada" in run("roster import ../turma.csv")
    shutil.copytree(Path(__file__).with_name("term") / "exercises", run.course / "exercises", dirs_exist_ok=True)
    run.set(SETTINGS.format(tomorrow=tomorrow, two_hours_ago=from_now(hours=-2)))
    run("verify reta")
    run("release lista")

    run.env["GABARITO_SECRET"] = "the secret that replaced a lost one"
    assert "--new-secret" in run("release lista", expect=2)
    assert run("release lista --new-secret --json")["new"] == []


def from_now(**offset):
    return (datetime.now(UTC) + timedelta(**offset)).isoformat(timespec="seconds")


def upload_notebooks(ana, celia, joao):
    assert "0,5 / 5" in ana.upload("lista", solved(ana, no_intercept, "Não sei."))
    assert "Você esqueceu o intercepto." in ana.fetch("/files/feedback/lista/1")
    assert "2 / 5" in ana.upload("lista", solved(ana, right, ESSAYS["ana"]))
    assert "0,5 / 5" in celia.upload("lista", solved(celia, no_intercept, ESSAYS["celia"]))
    assert "com atraso" in joao.upload("lista", solved(joao, right, ESSAYS["joao"]))


def do_online_homework(ana, celia, davi, joao):
    first, second = ana.try_homework("semana", no_intercept, right)
    assert "Você esqueceu o intercepto." in first and "data:image/png" in first
    assert list(line(first)) != list(line(second)) and "Sua pontuação: 1 / 1" in second
    assert "Melhor: 0,25 / 1" in joao.try_homework("semana", no_intercept, guess)[-1]
    celia.try_homework("semana", right)
    davi.try_homework("semana", right)


def mark_by_rubric(marker):
    marker.send("mark", ticks=[item for item in (TRAINING, NEW_DATA) if item in marker.answer], comment="Lido.")


def mark_together(one, other):
    for marker in (one, other):
        marker.open("marking").follow("Sobreajuste")
    assert one.answer != other.answer and "Simulad" not in one.text
    for marker in (one, other, one):
        mark_by_rubric(marker)
    assert "Faltam 0 de 3" in one.text and "Monitor A" in one.text and "Monitora B" in one.text


def take_a_request(student, marker):
    student.ask_for_another_look("Previsão com uma reta", "Só esqueci o intercepto.")
    assert "Só esqueci o intercepto." in marker.open("requests").follow("Previsão com uma reta").text
    marker.send("reply", extra="1", reply="Vale metade.")
    assert "Vale metade." in student.read("assignments")


def hold_exam(ana, joao, marker):
    ana.sit("prova", (1, no_intercept), (2, lambda _: ESSAYS["celia"]))
    joao.sit("prova", (1, guess), (2, lambda _: ESSAYS["joao"]), (1, right))
    marker.open("marking").follow("Sobreajuste", which=1)
    for _ in range(2):
        mark_by_rubric(marker)


def exported(run, *columns):
    run("export grades --output ../notas.csv")
    assert run.column("notas.csv", "id") == ["ana", "celia", "joao"]
    return {column: run.column("notas.csv", column) for column in columns}


def test_a_term_on_the_site(tmp_path):
    run, tomorrow = Instructor(tmp_path), from_now(days=1)
    start_course(run, tomorrow)
    run("codes issue --output ../codigos.csv")
    with run.serving() as server:
        ana, celia, davi, joao = (Student(server.url, code) for code in run.column("codigos.csv", "code"))
        teacher, one, other = (
            Staff(server.url, run(f"codes {who} --json")["code"])
            for who in ("instructor Docente", "assistant 'Monitor A'", "assistant 'Monitora B'")
        )
        upload_notebooks(ana, celia, joao)
        do_online_homework(ana, celia, davi, joao)
        mark_together(one, other)
        teacher.open("reviews").follow("Lista 1").send("publish")
        assert "Lido." in celia.fetch("/files/feedback/lista")
        take_a_request(celia, other)

        run("roster withdraw davi --note Trancou --by Docente")
        assert "Entre como estudante" in davi.read("assignments")
        hold_exam(ana, joao, one)
        run("excuse prova celia --note Atestado --by Docente")
        (run.desk / "projeto.csv").write_text("Matrícula;Nota\nana;8,5\ncelia;7\njoao;faltou\n", "utf-8")
        run("marks import projeto ../projeto.csv --out-of 10 --by Docente")
        assert exported(run, "total") == {"total": ["", "", ""]}  # nothing is due yet

        run.edit("course.toml", tomorrow, from_now(seconds=1))
        run.edit("course.toml", "grace_minutes = 15", "grace_minutes = 0")
        run.edit("course.toml", "instant_feedback = 2", "instant_feedback = 2\npublish_solutions = true")
        time.sleep(1)
        assert run("grade lista --json")["changes"] == []
        assert "A previsão é" in ana.fetch("/files/feedback/lista")

        assert exported(run, "lista", "semana", "prova", "projeto", "total") == {
            "lista": ["5", "3", "2.7"],  # 2 + 3; 1 on request + 2; (2 + 1) less 10%, late for his section
            "semana": ["1", "1", "0.25"],  # the best try counts
            "prova": ["0.9167", "", "1.3333"],  # 1/4 + 2/3; excused; 1 + 1/3
            "projeto": ["8.5", "7", ""],
            "total": [
                "79.25",  # 40% of (100 + 100) / 2, and 60% of (45 5/6 + 85) / 2
                "74",  # 40% of (60 + 100) / 2, and 60% of 70
                "35.8",  # 40% of (54 + 25) / 2, and 60% of (66 2/3 + 0) / 2
            ],
        }
        assert "79,25 / 100" in ana.read("marks")
    assert {row["next"] for row in run("status --json")} == {"gabarito export grades --output grades.csv"}
