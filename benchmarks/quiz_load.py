"""A class sitting an exam on one server process: `python benchmarks/quiz_load.py --students 300 --json`.

Each simulated student signs in, starts the exam and gives an answer every 5 s over the app's websocket, going to the
next question once one is complete and starting again after the last. The server's CPU time between the first answer
and the last, page turns and the page's timer included, is divided among the answers. An answer is lost if the page
did not show it as saved, or if it was not there on the next visit to its question, or in the store after the server
was killed.
"""

import argparse
import asyncio
import json
import random
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from site_driver import Server, Tab, running, sign_in

from assignments._variant import Asked
from grader._access import codes
from grader._access.identity import Identity
from grader._access.site import Site
from grader._admin.create import create_course
from grader._course.roster import Student, write_roster
from grader._quizzes import draw, exams

QUESTIONS = ["rnn-parameter-count", "vanishing-gradient", "som-update", *(f"chapter-{n:02}" for n in range(1, 8))]
PATIENCE = 60  # seconds, after which an answer counts as lost


@dataclass
class Sitter:
    student: str
    code: str
    paper: list[tuple[Asked, ...]]
    given: dict[tuple[int, int], str | int] = field(default_factory=dict)  # by question number and field


@dataclass
class Tally:
    saves: list[float] = field(default_factory=list)  # seconds
    turns: list[float] = field(default_factory=list)
    rss: list[float] = field(default_factory=list)  # MB, after each answer
    lost: int = 0


def make_course(root: Path, students: int) -> list[Sitter]:
    create_course(root)
    with (root / "course.toml").open("a", encoding="utf-8") as settings:
        settings.write(f"\n[quizzes.load]\nminutes = 6000\nquestions = {json.dumps(QUESTIONS)}\n")
    write_roster(root, [Student(f"s{n:04}", f"Simulated student {n}") for n in range(students)])
    with Site(root) as site:
        return [
            Sitter(student, code, [q.variant.parts for q in draw.draw_questions(site.course, "load", student)])
            for student, code in codes.issue(site).items()
        ]


def plan(sitter: Sitter) -> Iterator[tuple[int, int, str | int]]:
    """Question number, field and answer, without end. Every answer differs from the one that it replaces."""
    for lap in count():
        for number, parts in enumerate(sitter.paper, 1):
            for i, part in enumerate(parts):
                if part.options:
                    yield number, i, lap % len(part.options)
                else:
                    yield number, i, ("({})" if lap % 2 else "{}").format(part.typed(part.key, "en"))


async def sit(sitter: Sitter, tab: Tab, answers: int, interval: float, server: Server, tally: Tally) -> None:
    first = time.monotonic() + random.Random(sitter.student).uniform(0, interval)
    for done, (number, i, answer) in zip(range(answers), plan(sitter), strict=False):
        due = first + done * interval
        await asyncio.sleep(due - time.monotonic())
        try:
            async with asyncio.timeout(PATIENCE):
                tally.lost += (number, i) in sitter.given and (tab.saved or [])[i] != sitter.given[number, i]
                key = tab.answer_keys[i]
                await tab.give({key: answer if isinstance(answer, str) else tab.widgets[key].options[answer]})
                saved_at = time.monotonic()
                tally.saves.append(saved_at - due)  # from when it was due, so that falling behind shows
                tally.lost += (tab.saved or [])[i] != answer
                sitter.given[number, i] = answer
                if i == len(sitter.paper[number - 1]) - 1:
                    await turn(tab, number, len(sitter.paper))
                    tally.turns.append(time.monotonic() - saved_at)
                await tab.run_timers()
        except (TimeoutError, LookupError):
            tally.lost += answers - done
            return
        tally.rss.append(server.process.memory_info().rss / 1e6)


async def turn(tab: Tab, number: int, last: int) -> None:
    if number < last:
        await tab.click(f"next-{number}")
    else:
        tab.query = tab.query.replace(f"q={last}", "q=1")
        await tab.give({})


async def drive(server: Server, sitters: list[Sitter], answers: int, interval: float) -> tuple[Tally, float]:
    tally = Tally()
    async with AsyncExitStack() as stack:
        tabs = []
        for sitter in sitters:
            cookie = await asyncio.to_thread(sign_in, server.url, sitter.code)
            tabs.append(await stack.enter_async_context(Tab.open(server.url, cookie, "exams")))
            await tabs[-1].click("start-load")
        before = sum(server.process.cpu_times()[:2])
        each = -(-answers // len(sitters))
        await asyncio.gather(
            *(sit(s, tab, each, interval, server, tally) for s, tab in zip(sitters, tabs, strict=True))
        )
        return tally, sum(server.process.cpu_times()[:2]) - before


def missing_from_store(root: Path, sitters: list[Sitter]) -> int:
    missing = 0
    with Site(root) as site:
        for sitter in sitters:
            who = Identity("student", sitter.student)
            attempt = exams.exam(site, who, "load").attempts[0]
            for (number, i), answer in sitter.given.items():
                stored = exams.question(site, who, attempt.id, number, "en").fields[i]
                missing += stored.answer != (answer if isinstance(answer, str) else stored.options[answer].id)
    return missing


def milliseconds(seconds: list[float], share: float) -> float | None:
    return round(1000 * sorted(seconds)[int(share * len(seconds))], 1) if seconds else None


def measure(students: int, answers: int, interval: float) -> dict[str, object]:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        sitters = make_course(root, students)
        with running(root) as server:
            tally, cpu = asyncio.run(drive(server, sitters, answers, interval))
            server.crash()
        lost = tally.lost + missing_from_store(root, sitters)
    quarters = [tally.rss[len(tally.rss) * q // 4 : len(tally.rss) * (q + 1) // 4] for q in range(4)]
    return {
        "students": students,
        "answers": len(tally.saves),
        "p50_ms": milliseconds(tally.saves, 0.5),
        "p95_ms": milliseconds(tally.saves, 0.95),
        "page_turn_p95_ms": milliseconds(tally.turns, 0.95),
        "cpu_ms_per_answer": round(1000 * cpu / max(len(tally.saves), 1), 1),
        "rss_mb": round(max(tally.rss, default=0)),
        "rss_mb_by_quarter": [round(statistics.mean(quarter)) for quarter in quarters if quarter],
        "lost": lost,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--answers", type=int, help="in all; by default 15 for each student")
    parser.add_argument("--interval", type=float, default=5, help="seconds between one student's answers")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if options.students < 1 or (options.answers or 1) < 1:
        parser.error("--students and --answers must be at least 1")
    result = measure(options.students, options.answers or 15 * options.students, options.interval)
    print(json.dumps(result) if options.json else "\n".join(f"{name}: {value}" for name, value in result.items()))
    raise SystemExit(1 if result["lost"] else 0)


if __name__ == "__main__":
    main()
