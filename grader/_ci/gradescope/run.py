"""Marks the one submission in Gradescope's folder, and writes `results/results.json`."""

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from assignments.internal import InputError, short_number
from grader._ci.check import run_checks, say
from grader._ci.gradescope.bundle import MANIFEST
from grader._ci.gradescope.container import PRACTICE_SHARE, OutOfTime, best_sandbox, deadline
from grader._course.contents import read_folder
from grader._course.files import read_record, write_whole
from grader._course.marks import total
from grader._course.roster import Directory, Student
from grader._course.settings import LimitSettings
from grader._feedback.diagnosis import recorded_diagnosis
from grader._homework.run.inputs import read_instructor_files
from grader._judge.issued_notebook import IssuedNotebook, issued_notebook_of
from grader._judge.job import Job, Outcome, Personal
from grader._judge.repair.identifying import identify
from grader._judge.running import limits_of, working_files
from grader._judge.submission import mark_submission
from grader._sandbox import Sandbox, SandboxFailure

Test = dict[str, Any]
MACHINE_FAILURES = ("grader-failed", "disk-full")


def grade(root: Path) -> None:
    """If Gabarito itself fails, no results are written, and Gradescope shows an error instead of a zero."""
    output = root / "results" / "results.json"
    output.unlink(missing_ok=True)
    manifest = read_record(root / "source" / MANIFEST)
    lang = manifest["language"]
    users = json.loads((root / "submission_metadata.json").read_bytes()).get("users") or []
    with best_sandbox(root) as sandbox:
        print(f"Isolation of student code: {sandbox.isolation}")
        try:
            with deadline(LimitSettings(**manifest["limits"])):
                tests, reasons = _mark(root, manifest, users, sandbox)
        except OutOfTime:
            tests, reasons = [], [say("timeout", lang)]
    if reasons:
        held = " ".join([*reasons, say("gradescope-next", lang)])
        tests.insert(0, _test(say("gradescope-held", lang), held, "visible", status="failed"))
    isolated = sandbox.confined or sandbox.user is not None
    tests.append(_test("Isolation", sandbox.isolation, "after_published", status=_status(isolated)))
    results = {
        "score": total(test.get("score") for test in tests),
        "output": "" if reasons else say("gradescope-received", lang),
        "output_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"status": "needs-review" if reasons else "graded", "isolation": sandbox.isolation},
        "tests": tests,
    }
    write_whole(output, json.dumps(results, indent=1) + "\n")


def find_student(user: Mapping[str, Any], students: Sequence[Mapping[str, str]]) -> int | None:
    """By email, which Gradescope verifies; failing that, by student ID. Never by name."""
    directory = Directory(Student(row["id"], "", row["email"], {"number": row["number"]}) for row in students)
    email, number = str(user.get("email") or ""), str(user.get("sid") or "")
    found = directory.first(("email", email), ("id", number), ("number", number))
    return next((index for index, row in enumerate(students) if row["id"] == found), None)


def _mark(root: Path, manifest: Mapping[str, Any], users: list[Any], sandbox: Sandbox) -> tuple[list[Test], list[str]]:
    lang, source = manifest["language"], root / "source"
    if len(users) > 1:
        return [], [say("gradescope-group", lang)]
    index = find_student(users[0] if users else {}, manifest["students"])
    if index is None:
        return [], [say("gradescope-unknown", lang)]
    try:
        files = read_folder(root / "submission")
    except InputError:
        return [], [say("gradescope-too-large", lang)]
    exercises, support = (read_instructor_files(source / name, ()) for name in ("exercises", "support"))
    support |= read_instructor_files(source / "files-of" / str(index), ())
    personal = Personal((source / "issued" / f"{index}.json").read_bytes(), exercises)
    student, limits = manifest["students"][index]["id"], LimitSettings(**manifest["limits"])
    job = Job(student, manifest["assignment"], files, personal=personal, support=support, limits=limits)
    issued = issued_notebook_of(personal)
    # Practice comes first, since the student sees it at once. The marking run could leave a hidden input in a file.
    practice = list(_practice(job, issued, sandbox, lang))
    outcome = mark_submission(job, sandbox)
    if any(note.key in MACHINE_FAILURES for note in outcome.reasons):
        raise SandboxFailure(outcome.reason)
    tests = [*practice, *_marks(outcome, issued, lang)] if outcome.scores else []
    return tests, [note.text(lang) for note in outcome.reasons]


def _practice(job: Job, issued: IssuedNotebook, sandbox: Sandbox, lang: str) -> Iterator[Test]:
    """What `gabarito check` would say, from a process that never sees a hidden input."""
    titles = {exercise.variant.id: exercise.variant.text("title", lang) for exercise in issued.exercises}
    limits = replace(limits_of(job), total_seconds=job.limits.total_seconds * PRACTICE_SHARE)
    if candidate := identify(job.files, [issued.template])[0].candidate:
        for check in run_checks(candidate.notebook, working_files(job, [candidate.file]), sandbox, limits):
            if check.name in titles:
                name = say("gradescope-check", lang, title=titles[check.name])
                yield _test(name, check.message, "visible", status=_status(check.passed))


def _marks(outcome: Outcome, issued: IssuedNotebook, lang: str) -> Iterator[Test]:
    scores = {score.cell: score for score in outcome.scores}
    for exercise in issued.exercises:
        variant, score = exercise.variant, scores[exercise.scored.id]
        title = variant.text("title", lang)
        if score.manual:
            yield _test(
                title, say("gradescope-by-hand", lang, points=short_number(score.max_points, lang)), "after_published"
            )
        elif score.points is None:
            yield _test(title, say("gradescope-held", lang), "after_published", status="failed")
        else:
            texts = [recorded_diagnosis(variant, score, lang)]
            if score.points < score.max_points:
                texts.append(variant.text("hint", lang))
            if any(part.get("failure", {}).get("status") == "timeout" for part in score.details.get("parts", ())):
                texts.insert(0, say("timeout", lang))
            advice = "\n\n".join(filter(None, texts))
            marks = {"score": score.points, "max_score": score.max_points}
            yield _test(title, advice, "after_published", output_format="md", **marks)


def _test(name: str, output: str, visibility: str, **fields: object) -> Test:
    return {"name": name, "output": output, "visibility": visibility, **fields}


def _status(passed: bool) -> str:
    return "passed" if passed else "failed"


if __name__ == "__main__":
    if "--warm-up" in sys.argv:
        with Sandbox(confined=False) as plain, plain.session() as session:
            session.run("import matplotlib.pyplot", seconds=300)
    else:
        grade(Path.cwd())
