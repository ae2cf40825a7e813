"""One term of a Portuguese course on Moodle, through the installed command, the formgrader and the site's exam.

The simulated students work from the text that they are shown.
"""

import asyncio
import json
import re
import zipfile
from datetime import UTC, datetime

import lxml.html
import pytest

from benchmarks.site_driver import ExamPage, sign_in
from grader._sandbox import unavailable
from tests.formgrader import serving
from tests.grader.lms.helpers import worksheet, zipped
from tests.term.instructor import COMMAND, Instructor

pytestmark = pytest.mark.skipif(bool(unavailable()), reason="needs the sandbox")
IDS = {"ana": "20210001", "joao": "20210002", "celia": "20210003", "davi": "20210004", "eva": "20210005"}
PARTICIPANTS = {name: 501 + number for number, name in enumerate(IDS)}
HOMEWORK = """
[assignments.lista]
title = "Lista 1"
exercises = ["ohm", "rnn-parameter-count", "explain-weight-sharing"]  # 1, 1 and 3 points
due = 2021-03-01T23:59:00
"""
EXAM = """
[quizzes.prova]
questions = ["rnn-parameter-count", "ohm"]
shuffle = false
minutes = 45
"""


class MoodleInstructor(Instructor):
    def marks(self):
        found = {mark["student"]: mark for mark in self("grade lista --json")["students"]}
        return [found[id]["points"] if found[id]["status"] == "graded" else found[id]["status"] for id in IDS.values()]

    def download_gradebook(self, names):
        header = 'Nome,Sobrenome,"Número de identificação","Endereço de email","prova (Real)"\n'
        lines = (f'{name.title()},"Simulação, Jr.",{IDS[name]},{name}@uni.example,-\n' for name in names)
        (self.desk / "notas.csv").write_text(header + "".join(lines), "utf-8-sig")

    def download_worksheet(self, **times):
        rows = ((PARTICIPANTS[name], f"{name}@uni.example", times.get(name, "-")) for name in IDS)
        worksheet(self.desk / "planilha.csv", *rows)

    def unzipped(self, file):
        with zipfile.ZipFile(self.desk / file) as archive:
            by_id = {int(path.split("_")[1]): archive.read(path).decode() for path in archive.namelist()}
        return {name: by_id[id] for name, id in PARTICIPANTS.items() if id in by_id}


def milliamperes(text):
    ohms, volts = re.search(r"resistor de (\d+) Ω é ligado a (\d+) V", text).groups()
    return 1000 * int(volts) / int(ohms)


def parameters(text):
    x, h, y = (int(re.search(rf"d_?{letter} ?= ?(\d+)", text)[1]) for letter in "xhy")
    return h * x + h * h + h + y * h + y


def solved(handout, current=milliamperes, essay="Os pesos são os mesmos em todos os passos.", stripped=False):
    notebook = json.loads(handout)
    answers = {
        "ohm-answer": f"ohm = {current(handout):.4f}",
        "rnn-parameter-count-answer": f"n_parameters = {parameters(handout)}",
        "explain-weight-sharing-answer": essay,
    }
    for cell in notebook["cells"]:
        if answer := answers.get(cell["id"]):
            cell["source"] = f"{cell['source'].splitlines()[0]}\n{answer}"
        if stripped:
            cell["metadata"] = {}
    return json.dumps(notebook)


def set_homework(run):
    run("init redes --lang pt --timezone America/Sao_Paulo")
    run.download_gradebook(["ana", "joao", "celia", "davi"])
    run("roster import ../notas.csv")
    run("new exercise ohm")
    run.edit("exercises/ohm/exercise.py", "solve=lambda g: 1000 *", "solve=lambda g: 100 *")  # found out later
    (run.course / "exercises/ohm/DRAFT").unlink()
    run.set(HOMEWORK)
    run("release lista")

    run.download_gradebook(IDS)
    run("roster import ../notas.csv")
    assert run.next("lista") == "gabarito release lista (1 without a handout)"
    assert run("release lista --json")["new"] == [IDS["eva"]]
    run.download_worksheet()
    run("export handouts lista --worksheet ../planilha.csv --output ../listas.zip")
    return run.unzipped("listas.zip")


def collect(run, handouts):
    sent = {
        ("ana", "lista.ipynb"): handouts["ana"],
        ("ana", "lista (1).ipynb"): solved(handouts["ana"]),
        ("joao", "Cópia de trabalho.ipynb"): solved(handouts["joao"], stripped=True),
        ("celia", "lista.pdf"): "%PDF-1.4",
        ("eva", "lista.ipynb"): solved(handouts["eva"], lambda text: milliamperes(text) / 1000, essay=None),
    }
    files = {f"Nome Igual_{PARTICIPANTS[name]}_assignsubmission_file/{file}": x for (name, file), x in sent.items()}
    zipped(run.desk / "envios.zip", {**files, "__MACOSX/._lista.ipynb": ""})
    on_time = "segunda-feira, 1 mar. 2021, 23:30"  # the next day in UTC
    run.download_worksheet(ana=on_time, joao="quarta-feira, 3 mar. 2021, 10:00", celia=on_time, eva=on_time)
    run("collect lista ../envios.zip --worksheet ../planilha.csv")


def mark_by_hand(run, handouts, marks):
    rubric = run("show explain-weight-sharing --json")["rubric"]
    phrase = max(re.findall(r"[\w ]+", rubric), key=len).strip()
    with serving(run.course, run.desk / "jupyter", COMMAND.with_name("python")) as ask:
        notebooks = {row["student"]: row["id"] for row in ask("api/submitted_notebooks/lista/lista")}
        for name, points in marks.items():
            notebook = notebooks[IDS[name]]
            page = ask(f"submissions/{notebook}/?index=0")
            assert "Os pesos são os mesmos" in page and phrase in page
            assert milliamperes(page) == milliamperes(handouts[name])
            for kind, body in {"grade": {"manual_score": points}, "comment": {"manual_comment": "E o custo?"}}.items():
                rows = ask(f"api/{kind}s?submission_id={notebook}")
                ask(f"api/{kind}/{next(row['id'] for row in rows if row['name'].startswith('explain'))}", body)
    return phrase


async def sit(url, code, *answers, hand_in):
    async with ExamPage(url, sign_in(url, code)) as page:
        await page.start("prova")
        for number, answer in enumerate(answers, 1):
            prompt = lxml.html.fromstring(page.attempt["questions"][number - 1]["prompt"]).text_content()
            typed = f"{answer(prompt):.10g}".replace(".", ",")
            await page.give(number, 0, typed)
            assert page.saved(number) == [typed]
        if hand_in:
            await page.hand_in()


def hold_exam(run):
    run.set(EXAM)
    assert run.next("prova") == "gabarito codes issue (5 without a code)"
    run("codes issue")
    run("codes export --output ../codigos.csv")
    codes = dict(zip(IDS, run.column("codigos.csv", "code"), strict=True))

    async def hall(url):
        await sit(url, codes["ana"], parameters, milliamperes, hand_in=True)
        await sit(url, codes["joao"], lambda text: parameters(text) + 1, milliamperes, hand_in=True)
        await sit(url, codes["eva"], parameters, hand_in=False)

    with run.serving() as server:
        asyncio.run(asyncio.wait_for(hall(server.url), 180))
    assert run.next("prova") == "gabarito quiz"
    run.set(f"closes = {datetime.now(UTC).isoformat()}\n")


def test_a_term_on_moodle(tmp_path):
    run = MoodleInstructor(tmp_path)
    handouts = set_homework(run)
    collect(run, handouts)
    # Under the wrong key nobody has the current right. Eva left the essay blank, so she has 0 + 1 + 0.
    assert run.marks() == ["unmarked", "unmarked", "needs-review", "missing", 1]
    assert "formgrader" in run.next("lista")

    rubric = mark_by_hand(run, handouts, {"ana": 2.5, "joao": 2})
    run(f"settle lista {IDS['celia']} --points 3.25")
    assert "feedback out of date" in run.next("lista")
    # João was 34 hours late, which is two days begun: (0 + 1 + 2) less 20%.
    assert run.marks() == [3.5, 2.4, 3.25, "missing", 1]

    run(f"extend lista {IDS['joao']} 2021-03-02")
    run.edit("exercises/ohm/exercise.py", "solve=lambda g: 100 *", "solve=lambda g: 1000 *")
    assert "marked before an exercise" in run.next("lista")
    assert "2 of 5 marks would change" in run("grade lista --dry-run")
    # Now he is one day late: (1 + 1 + 2) less 10%. Eva answered in amperes.
    assert run.marks() == [4.5, 3.6, 3.25, "missing", 1]

    run("export feedback lista --output ../retorno.zip")
    pages = run.unzipped("retorno.zip")
    assert "E o custo?" in pages["ana"] and "Essa é a corrente em amperes" in pages["eva"]
    assert not any(rubric in page for page in pages.values())

    hold_exam(run)
    steps = {row["name"]: row["next"] for row in run("status --json")}
    assert steps["lista"] == steps["prova"] == "gabarito export grades --output grades.csv"
    run("export grades --into ../planilha.csv --output ../lista.csv")
    assert run.column("lista.csv", "Nota") == ["90", "72", "65", "", "20"]  # out of 100
    run("export grades --into ../notas.csv --only prova --out-of 10 --zeros --output ../prova.csv")
    assert run.column("prova.csv", "prova (Real)") == ["10", "5", "0", "0", "5"]
