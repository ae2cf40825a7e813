"""The people that a sheet lists, and which students of the roster they are."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from assignments.internal import InputError
from grader._course.roster import Directory
from grader._lms.sheets import Csv, Row, Sheet, read_sheet

# For each role, its headings, the most telling first. They are compared after `plain`.
HEADINGS = {
    "number": "sis user id, matrícula, 学号, 學號, student id, student number, student no, id number, "
    "número de identificação, número de matrícula, nº de matrícula, nº matrícula, número usp, nº usp, nusp, ra, "
    "registro acadêmico, id do aluno, código do aluno, 学生学号, 学生编号, 学生id, id号, 身份识别号, 账号",
    "id": "id, identifier, identificador, 标识符, user id, código, 编号",
    "login": "sis login id, username, login, login id, identificação de usuário, nome de usuário, usuário, 用户名",
    "name": "full name, nome completo, student name, nome do aluno, nome do estudante, nome do(a) aluno(a), "
    "姓名, 全名, 学生姓名, name, nome, student, aluno, aluno(a), estudante, discente, 学生",
    "first": "first name, given name, primeiro nome, 名, 名字",
    "last": "last name, surname, family name, sobrenome, apelido, último nome, 姓, 姓氏",
    "email": "email, email address, endereço de email, email institucional, correio eletrônico, mail, "
    "电子邮件地址, 电子邮件, 电子邮箱, 邮箱, 邮箱地址, email地址",
    "section": "section, sections, turma, seção, secção, 班级, 班級, 教学班, 班别, child course id, class",
}
PARTICIPANT = re.compile(r"(?:participante?|参与者|參與者|参加者) ?([0-9]+)", re.IGNORECASE)
TEST_STUDENTS = {
    "studenttest",
    "teststudent",
    "testarestudante",
    "testealunode",
    "alunodeteste",
    "测试学生",
    "学生测试",
}


def plain(text: str) -> str:
    """Letters and digits alone, with no accents or capitals."""
    return "".join(c for c in unicodedata.normalize("NFKD", text).casefold() if c.isalnum())


_ROLES = {
    plain(heading): (role, rank) for role, names in HEADINGS.items() for rank, heading in enumerate(names.split(","))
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

    @property
    def label(self) -> str:
        known = self.number or self.email or self.login or self.canvas or self.participant
        return f"row {self.row + 1} ({', '.join(filter(None, (self.name, known)))})"


@dataclass(frozen=True)
class Listing:
    sheet: Sheet
    columns: Mapping[str, int]  # by role
    people: tuple[Person, ...]
    left_out: tuple[str, ...]  # rows that are not students

    @property
    def is_worksheet(self) -> bool:
        return any(person.participant for person in self.people)


def read_people(path: Path, encoding: str | None = None) -> Listing:
    sheet = read_sheet(path, _recognise, encoding)
    if sheet is None:
        raise InputError(
            f"{path} has no header row that names a column of ids. The smallest file has the columns id,name "
            "(or matrícula,nome, or 学号,姓名); Canvas's and Moodle's exports work as downloaded."
        )
    columns = _columns(sheet.headings)
    people, left_out = [], []
    for row in sheet.body():
        person = _person(sheet, columns, row)
        if sheet.rows[row] == sheet.headings or _is_note(sheet, row):
            left_out.append(f"row {row + 1} ({next(filter(None, sheet.rows[row]))[:60]})")
        elif "canvas" in columns and not person.canvas:
            continue  # the posting policy and Points Possible
        elif "canvas" in columns and _is_test_student(person):
            left_out.append(f"{person.label}: Canvas's test student")
        else:
            people.append(person)
    return Listing(sheet, columns, tuple(people), tuple(left_out))


def _recognise(row: Row) -> int:
    roles = _columns(row).keys()
    return len(roles) if roles - {"name", "first", "last", "section"} else 0


def _columns(headings: Row) -> dict[str, int]:
    found = sorted((*_ROLES[key], column) for column, key in enumerate(map(plain, headings)) if key in _ROLES)
    columns = {role: column for role, _, column in reversed(found)}
    if "id" in columns and {"sisloginid", "sisuserid"} & set(map(plain, headings)):
        columns["canvas"] = columns.pop("id")
    # In Portuguese "Nome" is the whole name, or the first when "Sobrenome" stands beside it.
    if "last" in columns and "name" in columns and plain(headings[columns["name"]]) in ("nome", "name"):
        columns.setdefault("first", columns.pop("name"))
    return columns


def _person(sheet: Sheet, columns: Mapping[str, int], row: int) -> Person:
    def cell(role: str) -> str:
        return sheet.cell(row, columns.get(role))

    if isinstance(sheet.origin, Csv) and any(sheet.rows[row][len(sheet.headings) :]):
        raise sheet.error(row, f"more cells than headings. Put quotes around text holding {sheet.origin.delimiter!r}.")
    participant = PARTICIPANT.fullmatch(cell("id"))
    first, last = cell("first"), cell("last")
    joined = last + first if re.fullmatch("[\u3400-\u9fff]+", last + first) else f"{first} {last}".strip()
    number = cell("number") or ("" if participant else cell("id"))
    return Person(
        row=row,
        name=cell("name") or joined,
        number=_as_typed(number),
        login=cell("login"),
        email=cell("email"),
        canvas=_as_typed(cell("canvas")),
        participant=participant[1] if participant else "",
        section=cell("section"),
    )


def _as_typed(number: str) -> str:
    """Without the apostrophe that keeps it text in a spreadsheet, or the `.0` that a data frame adds."""
    return re.sub(r"^'|^([0-9]+)\.0$", r"\1", unicodedata.normalize("NFKC", number))


def _is_note(sheet: Sheet, row: int) -> bool:
    """A total, a comment or a date of printing under the list; but not a row that begins `#N/A` or `#12`."""
    filled = [cell for cell in sheet.rows[row] if cell]
    return bool(
        re.match(
            r"#(?![A-Z/0-9]+[!?]?$)|(total( de alunos| geral)?|合计|总计|共计)\s*([:：]|\d|$)", filled[0], re.IGNORECASE
        )
        or (len(filled) == 1 and re.search(r"[:：]|^\W+$", filled[0]))
    )


def _is_test_student(person: Person) -> bool:
    """Its name is translated, but Canvas always gives it a SHA-1 for a login and no SIS id."""
    random_login = re.fullmatch("[0-9a-f]{40}", person.login)
    return not person.number and bool(random_login or plain(person.name) in TEST_STUDENTS)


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


def owner_of_row(directory: Directory, sheet: Sheet, person: Person) -> str | None:
    """Like `identify`, for where marks or work depend on the answer: the row's identifiers must not disagree."""
    student = identify(directory, person)
    for kind, value in (("canvas", person.canvas), ("email", person.email)):
        if (other := directory.find(kind, value)) not in (None, student):
            raise sheet.error(
                person.row,
                f"by its id this is {student}, but on the roster {value} belongs to {other}. "
                "Import the roster again from this LMS, or correct the row.",
            )
    return student
