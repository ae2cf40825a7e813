import codecs
import csv
import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from grader._lms import sheets
from grader._lms.people import read_people

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,rnn (901),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Lima, Ana",4101,007,ana,A,,
"Costa, Bruno",4102,,bruno@uni.example,A,EX,
"Estudante, Teste",4999,,0f1e2d3c4b5a69788796a5b4c3d2e1f001234567,A,,
"""


@pytest.fixture
def enrol(gabarito, tmp_path):
    (tmp_path / "course.toml").touch()

    def run(content, *options, name="class.csv", expect=0):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return gabarito("roster", "import", name, *options, expect=expect)

    return run


@pytest.fixture
def names(gabarito):
    return lambda: {student["id"]: student["name"] for student in gabarito("roster", "list", "--json").json}


def workbook(*tabs):
    book, saved = Workbook(), io.BytesIO()
    for rows in tabs:
        tab = book.create_sheet()
        for row in rows:
            tab.append(row)
        for cell in tab["A"]:
            cell.number_format = "0000" if cell.value == 42 else "General"
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize(
    ("encoding", "header", "people"),
    [
        ("utf-8", ("id", "name"), ("João Araújo", "张伟")),
        ("utf-8-sig", ("ID", " Name "), ("João Araújo", "张伟")),
        ("utf-16", ("学号", "姓名"), ("João Araújo", "张伟")),
        ("cp1252", ("MATRÍCULA", "Nome"), ("João Araújo", "Conceição Simões")),
        ("gbk", ("学号", "姓名"), ("王芳", "张伟")),
    ],
)
def test_lists_as_people_save_them(enrol, names, encoding, header, people, delimiter):
    rows = [("Class of 2027, group A",), (), header, ("007", people[0]), ("", ""), ("0108", people[1]), ("Total: 2",)]
    enrol("\r\n".join(map(delimiter.join, rows)).encode(encoding))
    assert names() == dict(zip(("007", "0108"), people, strict=True))


def test_the_encoding_can_be_stated(enrol, names):
    enrol("id,name\n1,陈静\n".encode("gbk"), "--encoding", "gbk")
    assert names() == {"1": "陈静"}
    assert "cannot be read as nonsense" in enrol("id,name\n", "--encoding", "nonsense", expect=2).err


def test_a_workbook_keeps_the_zeros_that_excel_shows(enrol, names):
    rows = [["Turma A"], [], ["Matrícula", "Nome"], ["007", "Ana"], [42, "Bia"], [20270001.0, "Caio"]]
    enrol(workbook([["Read me"]], rows), name="class.xlsx")
    assert names() == {"007": "Ana", "0042": "Bia", "20270001": "Caio"}


def test_two_tabs_of_students_are_ambiguous(enrol):
    tabs = [["id", "name"], ["1", "Ana"]], [["id", "name"], ["2", "Bia"]]
    assert "several tabs" in enrol(workbook(*tabs), name="class.xlsx", expect=2).err


def test_canvas_loses_its_extra_rows_and_test_student(enrol, gabarito):
    assert "test student" in enrol(CANVAS).out
    found = {student["id"]: student["lms_ids"]["canvas"] for student in gabarito("roster", "list", "--json").json}
    assert found == {"007": "4101", "bruno@uni.example": "4102"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "First name,Last name,ID number,Email address\nAna,Lima,07,a@x\nBo,Li,,b@x",
            {"07": "Ana Lima", "b@x": "Bo Li"},
        ),
        ("Nome;Sobrenome;Número de identificação;Endereço de email\nAna;Lima;07;a@x", {"07": "Ana Lima"}),
        ("名,姓,学号,电子邮件地址\n伟,张,07,a@x", {"07": "张伟"}),
        ("LastName,FirstName,ID,SIS User ID,SIS Login ID\nLima,Ana,41,07,ana", {"07": "Ana Lima"}),
        ("Identifier,Full name,Email address,Grade\nParticipant 55,Ana Lima,a@x,", {"a@x": "Ana Lima"}),
        ('sep=;\n序号;学号;姓名\n1;="007";张伟', {"007": "张伟"}),
    ],
)
def test_each_layout_gives_the_institutions_id_and_the_whole_name(enrol, names, text, expected):
    enrol(text)
    assert names() == expected


def test_importing_again_reports_changes_and_drops_nobody(enrol, names):
    enrol("id,name\n1,Ana\n2,Bia\n3,Caio")
    report = enrol("id,name\n1,Ana Lima\n3,Caio\n4,Davi", "--json").json
    assert [student["id"] for student in report["added"]] == ["4"]
    assert report["changed"] == [{"id": "1", "field": "name", "old": "Ana", "new": "Ana Lima"}]
    assert (report["unchanged"], report["absent"]) == (1, ["2"])
    assert names() == {"1": "Ana Lima", "2": "Bia", "3": "Caio", "4": "Davi"}


@pytest.mark.parametrize(
    ("first", "second", "ids"),
    [
        ("id,name\n007,Ana", "id,name\n7,Ana", ["007"]),
        ("id,name\n007,Ana", "id,name\n7,Bia", ["007", "7"]),
        ("id,name\nAB1,Ana", "id,name\nab1,Ana", ["AB1"]),
        ("email,name\na@x,Ana", "id,name,email\n7,Ana Lima,A@X", ["a@x"]),
        ("id,name,email\n1,Ana,none@x", "id,name,email\n2,Bia,none@x", ["1", "2"]),
    ],
)
def test_a_student_keeps_the_id_that_their_work_is_filed_under(enrol, names, first, second, ids):
    enrol(first)
    enrol(second)
    assert list(names()) == ids


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("a1,Twin", "also in row 2"),
        ("A1,Twin", "also in row 2"),
        *((f"{id_},X", "folder name") for id_ in ("../x", "a/b", "a\\b", ".", "x.", "NUL", "a*", "-rf", "x" * 200)),
        (",Nobody", "empty"),
        ("#N/A,Bia", "folder name"),
        ('"2,02701E+11",Ana', "rounded"),
        ("b2,Lima, Ana", "more cells than headings"),
        ('b2,"Ana\nb3,Bia', "never closes"),
    ],
)
def test_a_bad_row_is_refused_by_number_and_nothing_is_imported(enrol, names, row, cause):
    error = enrol(f"id,name\na1,Ana\n\n{row}\n", expect=2).err
    assert "row 4" in error and cause in error
    assert names() == {}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no header"),
        (b"name\nAna", "no header"),
        (b"id,name\n", "no students"),
        (b"id,city\n1,Rio", "no column of names"),
        (b"PK\x03\x04 cut short", "not a readable xlsx"),
        (b"\xd0\xcf\x11\xe0", "Save it as xlsx"),
    ],
)
def test_files_that_are_no_class_list(enrol, content, cause):
    assert cause in enrol(content, expect=2).err


def test_limits(enrol, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_ROWS", 3)
    assert "over 3 rows" in enrol("id,name\n1,A\n2,B\n3,C", expect=2).err
    monkeypatch.setattr(sheets, "MAX_UNPACKED_BYTES", 10)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("xl/sharedStrings.xml", "x" * 11)
    assert "unpacks to over" in enrol(packed.getvalue(), name="class.xlsx", expect=2).err


@given(
    cells=st.lists(st.lists(st.text('a ,;"\né=', max_size=6), min_size=3, max_size=3), min_size=1, max_size=4),
    delimiter=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    column=st.integers(0, 2),
)
def test_writing_one_cell_leaves_every_other_as_it_was(tmp_path_factory, cells, delimiter, quoting, column):
    rows, text, path = [["id", "name", "x"], *cells], io.StringIO(), tmp_path_factory.getbasetemp() / "sheet.csv"
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(rows)
    path.write_bytes(text.getvalue().encode("utf-8-sig"))
    sheet = read_people(path).sheet
    assert sheets.with_numbers(sheet, {}, ",") == path.read_bytes()
    written = sheets.with_numbers(sheet, {(1, column): 7.5}, ",")
    rows[1] = [*rows[1][:column], "7,5", *rows[1][column + 1 :]]
    assert written.startswith(codecs.BOM_UTF8)
    assert list(csv.reader(io.StringIO(written.decode("utf-8-sig"), newline=""), delimiter=delimiter)) == rows
