"""`gabarito extend` and `gabarito settle`: an instructor's word on one student."""

from dataclasses import replace
from datetime import datetime

import tomlkit
from pydantic import TypeAdapter, ValidationError

from assignments.internal import InputError
from grader._course.files import write_whole
from grader._course.folder import Course
from grader._course.locks import locked
from grader._course.marks import Mark
from grader._course.section import Deadline, Name
from grader._homework.ledger import Ledger
from grader._homework.settled import Decision, read_decisions, write_decisions


def extend(course: Course, name: str, student: str, date: str) -> tuple[datetime, Mark]:
    """Writes the student's own deadline into `course.toml`, keeping its comments. Returns it, and their mark now."""
    ledger = Ledger.read(course, name)
    ledger.require(student)
    try:
        until: datetime = TypeAdapter(Deadline).validate_python(date.strip())
        moment = course.moment(until)
    except (ValidationError, OverflowError):
        raise InputError(f"{date!r} is not a date. Write it year first: 2027-03-08 or 2027-03-08T18:00.") from None
    try:
        TypeAdapter(Name).validate_python(name)
    except ValidationError:
        raise InputError(f"course.toml cannot name {name!r}. Grant the extension in nbgrader's formgrader.") from None
    due = ledger.deadlines.due
    if due is None:
        raise InputError(f"{name} has no deadline to extend. Set `due` under [assignments.{name}] in course.toml.")
    if moment < due:
        raise InputError(f"That is before the class's deadline, {due.astimezone(course.zone):%Y-%m-%d %H:%M %Z}.")
    path = course.root / "course.toml"
    with locked(course.root / "results", "course.toml"):
        document = tomlkit.parse(path.read_text("utf-8-sig") if path.exists() else "")
        table = document
        for key in ("assignments", name, "extensions"):
            if key not in table:
                inline = isinstance(table, tomlkit.items.InlineTable)
                table[key] = tomlkit.inline_table() if inline else tomlkit.table(is_super_table=key != "extensions")
            table = table[key]
        table[student] = until
        write_whole(path, tomlkit.dumps(document))
    return moment.astimezone(course.zone), _repost(Course.open(course.root), name, student)


def settle(course: Course, name: str, student: str, points: float | None, accept: bool, note: str) -> Mark:
    """With neither `points` nor `accept`, takes the decision back."""
    ledger = Ledger.read(course, name)
    ledger.require(student)
    possible = sum(ledger.listing.max_points.values())
    if points is not None and not 0 <= points <= possible + 1e-9:
        raise InputError(f"--points must be from 0 to {possible:g}.")
    case = ledger.case(student)
    reasons = case.result.outcome.reasons if case.result and case.result.submission == case.digest else ()
    if accept and not any(reason.key in ("someone-elses", "class-copy") for reason in reasons):
        raise InputError(f"{student} is not held for handing in someone else's notebook. Use --points.")
    with locked(course.root / "results", "settled.json"):
        decisions = read_decisions(course.root)
        if points is not None or accept:
            decision = Decision(submission=case.digest, points=points, accept=accept, note=note)
            decisions.setdefault(name, {})[student] = decision
        elif not decisions.get(name, {}).pop(student, None):
            raise InputError(f"Nothing was settled for {student} in {name}.")
        write_decisions(course.root, decisions)
    return _repost(course, name, student, wipe=case.settled is not None)


def _repost(course: Course, name: str, student: str, wipe: bool = False) -> Mark:
    """Brings the student's gradebook rows up to date without running their code. `wipe` clears settled points."""
    with locked(Ledger.read(course, name).layout.results(name), name):
        ledger = Ledger.read(course, name)
        case = ledger.case(student)
        standing = ledger.standing(case)
        ledger.post_deadline()
        if wipe and standing.scores is None:
            standing = replace(standing, scores={})
        if standing.scores is not None or case.entry.id:
            ledger.post([ledger.posting(case, standing)])
        ledger = Ledger.read(course, name)
        return ledger.standing(ledger.case(student)).mark
