"""A class taking an exam on one server process: `python benchmarks/quiz_load.py --students 300 --json`.

Each simulated student signs in, opens the site, starts the exam and gives an answer every 5 s, going to the next
question once one is complete and starting again after the last. They make the requests that a browser makes: one for
each answer, none for a page turn, and a poll every 60 s, with Streamlit's websocket open throughout. The server's CPU
time between the first answer and the last is divided among the answers. An answer is lost if it was not confirmed, if
a later poll did not show it, or if it was not in the store after the server was killed.

A fresh server then has the whole class press Start at the same instant. `--against CHECKOUT` also measures another
checkout, which needs its own `.venv`, and gives the ratios.
"""

import argparse
import asyncio
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from site_driver import ExamPage, RefusedRequest, Server, Tab, running, sign_in

from assignments._variant import Asked
from grader._access import codes
from grader._access.identity import Identity
from grader._access.site import Site
from grader._admin.create import create_course
from grader._course.roster import Student, write_roster
from grader._quizzes import draw, exams
from quiz_app._tuning import allow_many_connections

QUESTIONS = ["rnn-parameter-count", "vanishing-gradient", "som-update", *(f"chapter-{n:02}" for n in range(1, 8))]
PATIENCE = 60  # seconds, after which an answer counts as lost
POLL = 60  # seconds, as in quiz_app/static/attempt/attempt.js


@dataclass
class Examinee:
    student: str
    code: str
    questions: list[tuple[Asked, ...]]
    given: dict[tuple[int, int], str] = field(default_factory=dict)  # by question number and field


@dataclass
class Tally:
    saves: list[float] = field(default_factory=list)  # seconds
    rss: list[float] = field(default_factory=list)  # MB, after each answer
    lost: int = 0


def make_course(root: Path, students: int) -> list[Examinee]:
    create_course(root)
    with (root / "course.toml").open("a", encoding="utf-8") as settings:
        settings.write(f"\n[quizzes.load]\nminutes = 6000\nquestions = {json.dumps(QUESTIONS)}\n")
    write_roster(root, [Student(f"s{n:04}", f"Simulated student {n}") for n in range(students)])
    with Site(root) as site:
        return [
            Examinee(student, code, [q.variant.parts for q in draw.draw_questions(site.course, "load", student)])
            for student, code in codes.issue(site).items()
        ]


def plan(examinee: Examinee) -> Iterator[tuple[int, int, str]]:
    """Question number, field and answer, without end. Every answer differs from the one that it replaces."""
    for lap in count():
        for number, parts in enumerate(examinee.questions, 1):
            for i, part in enumerate(parts):
                if part.options:
                    yield number, i, part.options[lap % len(part.options)].letter
                else:
                    yield number, i, ("({})" if lap % 2 else "{}").format(part.typed(part.key, "en"))


async def sit(examinee: Examinee, page: ExamPage, answers: int, interval: float, server: Server, tally: Tally) -> None:
    rng = random.Random(examinee.student)
    first, poll_at = time.monotonic() + rng.uniform(0, interval), time.monotonic() + rng.uniform(0, POLL)
    for done, (number, i, answer) in zip(range(answers), plan(examinee), strict=False):
        due = first + done * interval
        await asyncio.sleep(due - time.monotonic())
        try:
            async with asyncio.timeout(PATIENCE):
                await page.give(number, i, answer)
                tally.saves.append(time.monotonic() - due)  # from when it was due, so that falling behind shows
                tally.lost += page.saved(number)[i] != answer
                examinee.given[number, i] = answer
                if time.monotonic() >= poll_at:
                    poll_at += POLL
                    with suppress(RefusedRequest):  # as a server past its capacity does
                        await page.poll()
                    tally.lost += sum(page.saved(n)[j] != given for (n, j), given in examinee.given.items())
        except (TimeoutError, RefusedRequest):
            tally.lost += answers - done
            return
        tally.rss.append(server.process.memory_info().rss / 1e6)


async def open_exams_page(stack: AsyncExitStack, server: Server, code: str) -> tuple[Tab, ExamPage]:
    cookie = await asyncio.to_thread(sign_in, server.url, code)
    tab = await stack.enter_async_context(Tab.open(server.url, cookie, "exams"))
    return tab, await stack.enter_async_context(ExamPage(server.url, cookie))


async def drive(server: Server, examinees: list[Examinee], answers: int, interval: float) -> tuple[Tally, float]:
    tally = Tally()
    async with AsyncExitStack() as stack:
        pages = []
        for examinee in examinees:
            _, page = await open_exams_page(stack, server, examinee.code)
            await page.start("load")
            pages.append(page)
        before = sum(server.process.cpu_times()[:2])
        each = -(-answers // len(examinees))
        await asyncio.gather(
            *(sit(who, page, each, interval, server, tally) for who, page in zip(examinees, pages, strict=True))
        )
        return tally, sum(server.process.cpu_times()[:2]) - before


async def press_start(server: Server, access_codes: list[str]) -> dict[str, Any]:
    async def wait_for_first_question(tab: Tab, page: ExamPage) -> float:
        if "start-load" in tab.widgets:  # version 0.1.0, where Start is a Streamlit button
            await tab.click("start-load")
            assert "next-1" in tab.widgets
        else:
            await page.start("load")
            assert page.fields(1)
        return time.monotonic() - pressed

    async with AsyncExitStack() as stack:
        cpu_at_first = sum(server.process.cpu_times()[:2])
        opened = [await open_exams_page(stack, server, code) for code in access_codes]
        cpu_when_pressed, pressed = sum(server.process.cpu_times()[:2]), time.monotonic()
        waits = await asyncio.gather(*(wait_for_first_question(*each) for each in opened))
        cpu_at_last = sum(server.process.cpu_times()[:2])
    return {
        "longest_start_s": round(max(waits), 2),
        "cpu_ms_per_start": round(1000 * (cpu_at_last - cpu_when_pressed) / len(waits), 1),
        "cpu_ms_per_arrival": round(1000 * (cpu_when_pressed - cpu_at_first) / len(waits), 1),
    }


def measure_start(checkout: Path, python: str, students: int) -> dict[str, Any]:
    """Each checkout makes its own course, since an older one cannot open a newer store."""
    make = "import sys, quiz_load as q; print(*(s.code for s in q.make_course(q.Path(sys.argv[1]), int(sys.argv[2]))))"
    with tempfile.TemporaryDirectory() as folder:
        made = subprocess.check_output([python, "-c", make, folder, str(students)], cwd=checkout / "benchmarks")
        with running(Path(folder), gabarito=(python, "-m", "grader")) as server:
            return asyncio.run(press_start(server, made.decode().split()))


def missing_from_store(root: Path, examinees: list[Examinee]) -> int:
    missing = 0
    with Site(root) as site:
        for examinee in examinees:
            who = Identity("student", examinee.student)
            attempt = exams.exam(site, who, "load").attempts[0]
            for (number, i), answer in examinee.given.items():
                stored = exams.question(site, who, attempt.id, number, "en").fields[i]
                missing += stored.answer != answer
    return missing


def milliseconds(seconds: list[float], share: float) -> float | None:
    return round(1000 * sorted(seconds)[int(share * len(seconds))], 1) if seconds else None


def measure(students: int, answers: int, interval: float) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        examinees = make_course(root, students)
        with running(root) as server:
            tally, cpu = asyncio.run(drive(server, examinees, answers, interval))
            server.crash()
        lost = tally.lost + missing_from_store(root, examinees)
    quarters = [tally.rss[len(tally.rss) * q // 4 : len(tally.rss) * (q + 1) // 4] for q in range(4)]
    return {
        "students": students,
        "answers": len(tally.saves),
        "p50_ms": milliseconds(tally.saves, 0.5),
        "p95_ms": milliseconds(tally.saves, 0.95),
        "cpu_ms_per_answer": round(1000 * cpu / max(len(tally.saves), 1), 2),
        "rss_mb": round(max(tally.rss, default=0)),
        "rss_mb_by_quarter": [round(statistics.mean(quarter)) for quarter in quarters if quarter],
        "lost": lost,
    }


def measure_other(checkout: Path, students: int, answers: int, interval: float) -> dict[str, Any]:
    """By the checkout's own copy of this script, which gives the same load in that version's protocol."""
    python = str(checkout / ".venv/bin/python")
    load = ["--students", str(students), "--answers", str(answers), "--interval", str(interval), "--json"]
    run = subprocess.run([python, "benchmarks/quiz_load.py", *load], cwd=checkout, stdout=subprocess.PIPE, check=False)
    return dict(json.loads(run.stdout)) | measure_start(checkout, python, students)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--answers", type=int, help="in all; by default 15 for each student")
    parser.add_argument("--interval", type=float, default=5, help="seconds between one student's answers")
    parser.add_argument("--against", type=Path, metavar="CHECKOUT", help="another checkout, to compare with")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if options.students < 1 or (options.answers or 1) < 1:
        parser.error("--students and --answers must be at least 1")
    if options.against and not (options.against / ".venv/bin/python").exists():
        parser.error(f"{options.against} has no .venv. Run `make .venv/installed-dev` there.")
    allow_many_connections()
    load = options.students, options.answers or 15 * options.students, options.interval
    result = measure(*load) | measure_start(Path(__file__).resolve().parents[1], sys.executable, options.students)
    if options.against:
        other = result["against"] = measure_other(options.against.resolve(), *load)
        result["times_less_cpu"] = round(other["cpu_ms_per_answer"] / result["cpu_ms_per_answer"], 1)
        result["times_shorter_start"] = round(other["longest_start_s"] / result["longest_start_s"], 1)
    print(json.dumps(result) if options.json else "\n".join(f"{name}: {value}" for name, value in result.items()))
    raise SystemExit(1 if result["lost"] else 0)


if __name__ == "__main__":
    main()
