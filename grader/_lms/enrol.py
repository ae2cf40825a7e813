"""Importing a class list: students are added and updated, and never removed or given another id."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from assignments.internal import InputError
from grader._course.folder import Course
from grader._course.roster import Directory, Student, editing_roster, id_problem
from grader._lms.people import ClassList, Person, ShortenedIds, identify, read_people
from grader._lms.sheets import Csv
from grader._lms.text import letters_and_digits

MAX_FIELD_LENGTH = 300


@dataclass(frozen=True)
class ChangedField:
    id: str
    field: str
    old: str
    new: str


@dataclass(frozen=True)
class Enrolment:
    added: tuple[Student, ...]
    changed: tuple[ChangedField, ...]
    unchanged: int
    absent: tuple[str, ...]  # enrolled, not in this file, and kept
    left_out: tuple[str, ...]
    withdrawn: tuple[str, ...]  # in this file, and still withdrawn
    encoding: str | None  # of a CSV


def import_roster(course: Course, path: Path, encoding: str | None = None) -> Enrolment:
    class_list = read_people(path, course.settings.language, encoding)
    if not class_list.lms.name and not class_list.columns.keys() & {"name", "first", "last"}:
        raise class_list.sheet.error(class_list.sheet.header, "no column of names. Head one with name, nome or 姓名.")
    if not class_list.people:
        raise InputError(f"{path} has a header and no students under it.")
    origin = class_list.sheet.origin
    with editing_roster(course.root) as students:
        enrolment = enrol(students, _assign_ids(class_list, students), class_list.left_out)
    return replace(enrolment, encoding=origin.encoding if isinstance(origin, Csv) else None)


def enrol(students: dict[str, Student], people: dict[str, Person], left_out: tuple[str, ...]) -> Enrolment:
    """Adds or updates `people`, who are keyed by student id, in a roster that is being edited."""
    before = dict(students)
    listed = {id_: _updated(before.get(id_), id_, person) for id_, person in people.items()}
    students.update(listed)
    changed = [change for id_ in listed if id_ in before for change in _changes(before[id_], listed[id_])]
    added = tuple(student for id_, student in listed.items() if id_ not in before)
    unchanged = len(listed) - len(added) - len({change.id for change in changed})
    absent = tuple(id_ for id_, student in before.items() if id_ not in listed and not student.is_withdrawn)
    withdrawn = tuple(id_ for id_, student in listed.items() if student.is_withdrawn)
    return Enrolment(added, tuple(changed), unchanged, absent, left_out, withdrawn, encoding=None)


def _assign_ids(class_list: ClassList, before: dict[str, Student]) -> dict[str, Person]:
    """Each row's student id. Someone already enrolled keeps theirs, since their work is filed under it."""
    directory = Directory(before.values())
    emails = Counter(person.email.casefold() for person in class_list.people)
    shortened = ShortenedIds(before.values())
    assigned: dict[str, Person] = {}
    rows: dict[tuple[str, str], int] = {}
    for person in class_list.people:
        own = person.number or person.login or person.canvas or person.email
        if max(map(len, (person.name, person.email, person.login, person.section, own))) > MAX_FIELD_LENGTH:
            raise class_list.sheet.error(person.row, f"a cell is over {MAX_FIELD_LENGTH} characters. Shorten it.")
        shares_an_email = emails[person.email.casefold()] > 1
        known = identify(directory, replace(person, email="") if shares_an_email else person)
        known = known or shortened.find(person)
        if known and is_someone_else(before[known], person):
            known = None
        id_ = known or own
        if not known and (problem := _problem(id_, class_list)):
            raise class_list.sheet.error(person.row, f"{problem} Nothing was imported.")
        for kind, value in (("id", id_), ("id", own), ("Canvas id", person.canvas)):
            first = rows.setdefault((kind, value.casefold()), person.row)
            if value and first != person.row:
                raise class_list.sheet.error(
                    person.row, f"the {kind} {value!r} is also in row {first + 1}. Remove one. Nothing was imported."
                )
        assigned[id_] = person
    return assigned


def is_someone_else(student: Student, person: Person) -> bool:
    """An address alone, such as a placeholder, does not merge two numbers that have different names."""
    numbers = {student.id.casefold(), student.lms_ids.get("number", "").casefold()}
    by_address = student.id.casefold() in {student.email.casefold(), student.lms_ids.get("login", "").casefold()}
    same_canvas = bool(person.canvas) and person.canvas == student.lms_ids.get("canvas")
    same_name = letters_and_digits(person.name) == letters_and_digits(student.name)
    same = by_address or same_canvas or same_name or person.number.casefold() in numbers
    return bool(person.number) and not same


def _problem(id_: str, class_list: ClassList) -> str | None:
    if not id_ and class_list.is_worksheet:
        return "this worksheet shows no email or ID number. Import Moodle's gradebook export instead."
    if re.fullmatch(r"\d([.,]\d+)?[eE]\+\d+", id_):
        return f"a spreadsheet has rounded the id to {id_}. Download the list again, or format the column as text."
    return id_problem(id_)


def _updated(old: Student | None, id_: str, person: Person) -> Student:
    old = old or Student(id_, "")
    ids = {
        "number": "" if person.number.casefold() == id_.casefold() else person.number,
        "login": person.login,
        "canvas": person.canvas,
        "moodle": person.participant,
        "lti": person.lti,
    }
    given = {kind: value for kind, value in ids.items() if value}
    return replace(
        old,
        name=person.name or old.name or id_,
        email=person.email or old.email,
        lms_ids=old.lms_ids | given,
        section=person.section or old.section,
    )


def _changes(old: Student, new: Student) -> list[ChangedField]:
    was, now = (
        {"name": each.name, "email": each.email, "section": each.section, **each.lms_ids} for each in (old, new)
    )
    return [
        ChangedField(new.id, field, was.get(field, ""), now[field]) for field in now if now[field] != was.get(field, "")
    ]
