"""Marks on upload, on one `gabarito quiz`: `python benchmarks/instant_feedback.py --uploads 300 --json`.

First five simulated students upload one at a time. Each is timed from the start of the upload until the feedback page
has been read. Then the others upload at an even rate, 300 a minute by default, and each asks for the list of versions
as a browser does until the mark is there. Meanwhile other students save an exam answer every 5 s, as they also did
for a while before the uploads. Half of the notebooks have mistakes.

A result that changed after its student saw it counts as marked twice. So does any that `gabarito grade` then runs.
"""

import argparse
import asyncio
import http.client
import json
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any

from quiz_load import Examinee, Tally, make_course, milliseconds, sit
from site_driver import ExamPage, Server, running, sign_in

from assignments.internal.exercises import notebook_text
from grader._admin.simulation import Effort, simulated_notebook
from grader._course.folder import Course
from grader._course.issued import read_issued
from grader._homework.release import release
from grader._homework.run.grade import grade
from quiz_app._tuning import allow_many_connections

ALONE = 5
INTERVAL = 5  # seconds between one student's exam answers
PATIENCE = 600  # seconds, after which an upload counts as unmarked
FIRST_POLL, LONGEST_POLL = 0.4, 10  # as in quiz_app/static/hand-in.js


class Uploader:
    def __init__(self, course: Course, name: str, number: int, student: Examinee, url: str) -> None:
        issued = read_issued(course.root, name, student.student)
        assert issued
        effort: Effort = "partly right" if number % 2 else "right"
        self.notebook = notebook_text(simulated_notebook(course, issued, effort)).encode()
        self.name, self.url, self.cookie = name, url, sign_in(url, student.code)
        self.result = course.paths.results(name) / f"{student.student}.json"
        self.marked_at: int | None = None

    def wait_for_feedback(self, start_at: float) -> float:
        time.sleep(max(0, start_at - time.monotonic()))
        self._request(f"/api/assignments/{self.name}", self.notebook)
        pause = FIRST_POLL
        while json.loads(self._request(f"/api/assignments/{self.name}"))["marking"]:
            if time.monotonic() > start_at + PATIENCE:
                return PATIENCE
            time.sleep(pause)
            pause = min(1.2 * pause, LONGEST_POLL)
        assert b'id="total"' in self._request(f"/files/feedback/{self.name}")
        self.marked_at = self.result.stat().st_mtime_ns
        return time.monotonic() - start_at

    def _request(self, path: str, body: bytes | None = None) -> bytes:
        connection = http.client.HTTPConnection(self.url.removeprefix("http://"), timeout=PATIENCE)
        try:
            connection.request("POST" if body else "GET", path, body, {"Cookie": self.cookie, "Origin": self.url})
            response = connection.getresponse()
            content = response.read()
        finally:
            connection.close()
        assert response.status == 200, content
        return content


async def rush(
    server: Server, uploaders: list[Uploader], examinees: list[Examinee], seconds: float
) -> tuple[list[float], Tally, Tally]:
    quiet, busy = Tally(), Tally()
    async with AsyncExitStack() as stack:
        pages = [await stack.enter_async_context(ExamPage(server.url, sign_in(server.url, x.code))) for x in examinees]
        for page in pages:
            await page.start("load")

        async def exam(answers: int, tally: Tally) -> None:
            await asyncio.gather(
                *(sit(who, page, answers, INTERVAL, server, tally) for who, page in zip(examinees, pages, strict=True))
            )

        await exam(3, quiet)
        loop, start, gap = asyncio.get_running_loop(), time.monotonic(), seconds / len(uploaders)
        with ThreadPoolExecutor(len(uploaders)) as threads:
            waits = [
                loop.run_in_executor(threads, each.wait_for_feedback, start + number * gap)
                for number, each in enumerate(uploaders)
            ]
            await exam(max(1, round(seconds / INTERVAL)), busy)
            return list(await asyncio.gather(*waits)), quiet, busy


def measure(name: str, uploads: int, per_minute: float, sitting: int) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        students = make_course(root, max(1 + ALONE + uploads, sitting))
        with (root / "course.toml").open("a", encoding="utf-8") as settings:
            settings.write(f"\n[assignments.{name}]\ninstant_feedback = 3\n")
        course = Course.open(root)
        release(course, name)
        with running(root) as server:
            first, *uploaders = (
                Uploader(course, name, number, student, server.url)
                for number, student in enumerate(students[: 1 + ALONE + uploads])
            )
            after_start = first.wait_for_feedback(time.monotonic())
            alone = [each.wait_for_feedback(time.monotonic()) for each in uploaders[:ALONE]]
            waits, quiet, busy = asyncio.run(
                rush(server, uploaders[ALONE:], students[:sitting], 60 * uploads / per_minute)
            )
            time.sleep(2)  # time to mark something again
        marked = [each for each in uploaders if each.marked_at]
        twice = sum(each.result.stat().st_mtime_ns != each.marked_at for each in marked)
        unmarked = len(uploaders) - len(marked)
        twice += max(0, grade(course, name).graded - unmarked)
    return {
        "first_upload_s": round(after_start, 2),
        "one_upload_median_s": round(statistics.median(alone), 2),
        "one_upload_longest_s": round(max(alone), 2),
        "uploads": uploads,
        "rush_median_s": round(statistics.median(waits), 2),
        "rush_longest_s": round(max(waits), 2),
        "unmarked": unmarked,
        "marked_twice": twice,
        "save_p95_ms_quiet": milliseconds(quiet.saves, 0.95),
        "save_p95_ms_in_rush": milliseconds(busy.saves, 0.95),
        "answers_lost": quiet.lost + busy.lost,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--assignment", default="rnn")
    parser.add_argument("--uploads", type=int, default=300)
    parser.add_argument("--per-minute", type=float, default=300)
    parser.add_argument("--sitting", type=int, default=100, help="students in the exam")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if min(options.uploads, options.per_minute, options.sitting) < 1:
        parser.error("--uploads, --per-minute and --sitting must be at least 1")
    allow_many_connections()
    result = measure(options.assignment, options.uploads, options.per_minute, options.sitting)
    print(json.dumps(result) if options.json else "\n".join(f"{name}: {value}" for name, value in result.items()))
    raise SystemExit(1 if result["unmarked"] or result["marked_twice"] or result["answers_lost"] else 0)


if __name__ == "__main__":
    main()
