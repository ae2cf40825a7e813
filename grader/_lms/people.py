"""The people that a sheet lists, and which students of the roster they are."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from assignments.internal import InputError, Language
from grader._course.roster import Directory, Student
from grader._lms.sheets import Csv, Row, Sheet, read_sheet
from grader._lms.systems import SYSTEMS, moodle_worksheet
from grader._lms.systems.base import Lms, Roles
from grader._lms.systems.moodle_worksheet import MoodleWorksheet
from grader._lms.text import letters_and_digits

# For each role, its headings, the most telling first. They are compared by their letters and digits.
HEADINGS = {
    "number": "sis user id, org defined id, matrícula, 学号, 學號, student id, student number, student no, "
    "id number, número de identificação, número de matrícula, nº de matrícula, nº matrícula, número usp, nº usp, "
    "nusp, ra, registro acadêmico, id do aluno, código do aluno, 学生学号, 学生编号, 学生id, id号, 身份识别号, 账号",
    "id": "id, identifier, identificador, 标识符, user id, código, 编号",
    "login": "sis login id, username, login, login id, identificação de usuário, nome de usuário, nome do usuário, "
    "usuário, 用户名",
    "name": "full name, nome completo, student name, nome do aluno, nome do estudante, nome do(a) aluno(a), "
    "姓名, 全名, 学生姓名, name, nome, student, aluno, aluno(a), estudante, discente, 学生",
    "first": "first name, given name, primeiro nome, 名, 名字",
    "last": "last name, surname, family name, sobrenome, apelido, último nome, 姓, 姓氏",
    "email": "email, email address, endereço de email, email institucional, correio eletrônico, mail, "
    "电子邮件地址, 电子邮件, 电子邮箱, 邮箱, 邮箱地址, email地址",
    "section": "section, sections, section membership, turma, seção, secção, 班级, 班級, 教学班, 班别, "
    "child course id, class",
}
_NOT_IDENTIFIERS = {"name", "first", "last", "section"}
_COMMENT = re.compile(r"#(?![A-Z/0-9]+[!?]?$)", re.IGNORECASE)
_TOTAL = re.compile(r"(total( de alunos| geral)?|合计|总计|共计)\s*([:：]|\d|$)", re.IGNORECASE)
_ROLES = {
    letters_and_digits(heading): (role, rank)
    for role, names in HEADINGS.items()
    for rank, heading in enumerate(names.split(","))
}


@dataclass(frozen=True)
class Person:
    """One row. Any identifier may be empty."""

    row: int
    name: str
    number: str  # the institution's
    login: str
    email: str
    canvas: str  # Canvas's user id
    participant: str  # Moodle's id of this person in one assignment
    section: str
    lti: str = ""  # their account in the LMS, if they were listed through LTI

    @property
    def label(self) -> str:
        known = self.number or self.email or self.login or self.canvas or self.participant
        return f"row {self.row + 1} ({', '.join(filter(None, (self.name, known)))})"


@dataclass(frozen=True)
class ClassList:
    """A sheet with a row for each student: a roster, a gradebook or a worksheet."""

    sheet: Sheet
    lms: Lms  # the one that wrote it
    columns: Roles
    people: tuple[Person, ...]
    left_out: tuple[str, ...]  # rows that are not students

    @property
    def is_worksheet(self) -> bool:
        return isinstance(self.lms, MoodleWorksheet)


def read_people(path: Path, language: Language = "en", encoding: str | None = None) -> ClassList:
    """`language` is the course's. It decides the encoding of a file that could be in either of two."""
    sheet = read_sheet(path, _header_score, language, encoding)
    if sheet is None:
        raise _no_header(path)
    lms = next((each for each in (MoodleWorksheet(), *SYSTEMS) if each.wrote(sheet)), Lms())
    columns = lms.roles(sheet, _columns(sheet.headings))
    if columns.keys() <= _NOT_IDENTIFIERS:
        raise _no_header(path)
    people, left_out = [], []
    for row in sheet.body():
        person = _person(sheet, lms, columns, row)
        filled = [cell for cell in map(lms.identifier, sheet.rows[row]) if cell]
        if not filled:
            continue
        if sheet.rows[row] == sheet.headings or _is_note(filled):
            left_out.append(f"row {row + 1} ({filled[0][:60]})")
        elif "canvas" in columns and not person.canvas:
            continue  # the posting policy and Points Possible
        elif lms.is_test_student(person.name, person.number, person.login):
            left_out.append(f"{person.label}: {lms.name}'s test student")
        else:
            people.append(person)
    return ClassList(sheet, lms, columns, tuple(people), tuple(left_out))


def _no_header(path: Path) -> InputError:
    return InputError(
        f"{path} has no header row that names a column of ids. The smallest file has the columns id,name (or "
        "matrícula,nome, or 学号,姓名). "
        "The gradebooks of Moodle, Canvas, Blackboard and Brightspace work as downloaded."
    )


def _header_score(row: Row) -> int:
    roles = _columns(row).keys()
    if roles - _NOT_IDENTIFIERS:
        return 1 + len(roles)
    return 1 if moodle_worksheet.could_be_header(row) else 0


def _columns(headings: Row) -> dict[str, int]:
    """For each role, the first column that has its most telling heading."""
    keys = [letters_and_digits(heading) for heading in headings]
    columns: dict[str, int] = {}
    for key in sorted(_ROLES.keys() & set(keys), key=_ROLES.__getitem__):
        role, _ = _ROLES[key]
        columns.setdefault(role, keys.index(key))
    # In Portuguese "Nome" is the whole name, or the first when "Sobrenome" stands beside it.
    if "last" in columns and "name" in columns and keys[columns["name"]] in ("nome", "name"):
        columns.setdefault("first", columns.pop("name"))
    return columns


def _person(sheet: Sheet, lms: Lms, columns: Roles, row: int) -> Person:
    def cell(role: str) -> str:
        return sheet.cell(row, columns.get(role))

    if isinstance(sheet.origin, Csv) and any(sheet.rows[row][len(sheet.headings) :]):
        raise sheet.error(row, f"more cells than headings. Put quotes around text holding {sheet.origin.delimiter!r}.")
    participant = moodle_worksheet.PARTICIPANT.fullmatch(cell("participant"))
    first, last = cell("first"), cell("last")
    is_chinese = re.fullmatch("[\u3400-\u9fff]+", last + first)
    joined = last + first if is_chinese else f"{first} {last}".strip()
    return Person(
        row=row,
        name=cell("name") or joined,
        number=_as_typed(lms.identifier(cell("number") or cell("id"))),
        login=lms.identifier(cell("login")),
        email=cell("email"),
        canvas=_as_typed(cell("canvas")),
        participant=participant["id"] if participant else "",
        section=cell("section"),
    )


def _as_typed(number: str) -> str:
    """Without the apostrophe that keeps it text in a spreadsheet, or the `.0` that a data frame adds."""
    return re.sub(r"^'|^([0-9]+)\.0$", r"\1", unicodedata.normalize("NFKC", number))


def _is_note(filled: Row) -> bool:
    """A total, a comment or a date of printing under the list; but not a row that begins `#N/A` or `#12`."""
    if _COMMENT.match(filled[0]) or _TOTAL.match(filled[0]):
        return True
    return len(filled) == 1 and re.search(r"[:：]|^\W+$", filled[0]) is not None


def identify(directory: Directory, person: Person) -> str | None:
    """The student whom a row names, by its most telling identifier."""
    return directory.first(
        ("id", person.number),
        ("number", person.number),
        ("canvas", person.canvas),
        ("email", person.email),
        ("login", person.login),
        ("id", person.login),
        ("id", person.email),
        ("email", person.login),
        ("login", person.email),
        ("moodle", person.participant),
    )


class ShortenedIds:
    """A spreadsheet drops leading zeros on saving: 7 is 007, if its row has that student's name or no name."""

    def __init__(self, students: Iterable[Student]) -> None:
        self._owners: dict[tuple[str, str], set[str]] = defaultdict(set)
        for student in students:
            for name in (letters_and_digits(student.name), ""):
                self._owners[student.id.lstrip("0"), name].add(student.id)

    def find(self, person: Person) -> str | None:
        owners = self._owners.get((person.number.lstrip("0"), letters_and_digits(person.name)), ())
        return next(iter(owners)) if person.number and len(owners) == 1 else None


def owner_of_row(directory: Directory, sheet: Sheet, person: Person) -> str | None:
    """Like `identify`, for where marks or work depend on the answer: the row's identifiers must not disagree."""
    student = identify(directory, person)
    for kind, value in (("canvas", person.canvas), ("email", person.email), ("login", person.login)):
        if (other := directory.find(kind, value)) not in (None, student):
            raise sheet.error(
                person.row,
                f"by its id this is {student}, but on the roster {value} belongs to {other}. "
                "Import the roster again from this LMS, or correct the row.",
            )
    return student
