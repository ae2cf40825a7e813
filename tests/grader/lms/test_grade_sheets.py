import csv
import io
from dataclasses import replace
from datetime import datetime

import pytest
from openpyxl import Workbook, load_workbook

from assignments._errors import InputError
from grader._course.folder import Course
from grader._course.marks import Mark
from grader._course.roster import Student
from grader._lms.fill import fill
from grader._lms.grade_table import as_csv, as_xlsx, table
from grader._lms.participants import Participants
from grader._lms.text import parse_time
from grader._marks.exported import ExportedMarks

STUDENTS = {
    "007": Student("007", "Lima, Ana", "ana@x"),
    "8": Student("8", '=HYPERLINK("x")', "bia@x"),
    "9": Student("9", "张伟", "wei@x"),
    "10": Student("10", "Davi", "davi@x"),
}
MARKS = {
    "007": Mark("007", "graded", 20, 15.5),
    "8": Mark("8", "missing", 20),
    "9": Mark("9", "unmarked", 20, provisional=12),
    "10": Mark("10", "graded", 20, 0),
}
RNN, SOM = ExportedMarks("rnn", "Redes recorrentes", MARKS, "none", {}), ExportedMarks("som", "som", MARKS, "none", {})

CANVAS = """\ufeffStudent;ID;SIS User ID;SIS Login ID;Section;RNN quiz (5);Homework 1: RNN (901);Current Score\r
;;;;;;Manual Posting;\r
    Points Possible;;;;;5,00;10,00;(read only)\r
"Lima, Ana";41;007;ana;"A; B";4,00;{};80,00\r
"Bia ""B"" Reis";42;8;bia;A;;{};\r
伟;43;9;wei;A;;{};\r
Davi;44;10;davi;A;;{};\r
"Student, Test";49;;0f1e2d3c4b5a69788796a5b4c3d2e1f001234567;A;;;\r
"""
UPLOAD = """\ufeffStudent;ID;SIS User ID;SIS Login ID;Section;Homework 1: RNN (901)\r
;;;;;Manual Posting\r
    Points Possible;;;;;10,00\r
"Lima, Ana";41;007;ana;"A; B";{}\r
"Bia ""B"" Reis";42;8;bia;A;{}\r
伟;43;9;wei;A;{}\r
Davi;44;10;davi;A;{}\r
"Student, Test";49;;0f1e2d3c4b5a69788796a5b4c3d2e1f001234567;A;\r
"""
WORKSHEET = """Identificador,"Nome completo","Endereço de email",Status,Nota,"Nota máxima","Comentários de feedback"
Participante501,"Ana Lima",ANA@x,Enviado,{},"100,00","duas
linhas"
Participante502,"Ana Lima",other@x,Enviado,,"100,00",
Participante503,Bia,bia@x,"Nenhum envio",,"100,00",\
"""


@pytest.fixture
def filled(tmp_path):
    (tmp_path / "course.toml").touch()

    def run(content, found=(RNN,), chosen=None, zeros="none"):
        path = tmp_path / "sheet"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        found = [replace(each, zeros=zeros) for each in found]
        return fill(Course.open(tmp_path), STUDENTS, found, path, chosen or {})

    return run


@pytest.mark.parametrize(("zeros", "missing", "unmarked"), [("none", "", ""), ("missing", "0", ""), ("all", "0", "0")])
def test_zeros_come_only_on_request(filled, zeros, missing, unmarked):
    rows = csv.DictReader(io.StringIO(as_csv(table(STUDENTS, [replace(RNN, zeros=zeros)])).decode("utf-8-sig")))
    assert {row["id"]: (row["rnn"], row["rnn max"], row["rnn status"]) for row in rows} == {
        "007": ("15.5", "20", "graded"),
        "8": (missing, "20", "missing"),
        "9": (unmarked, "20", "unmarked"),
        "10": ("0", "20", "graded"),
    }
    content, report = filled(CANVAS.format("", "", "", ""), zeros=zeros)
    assert report.columns[0].zeros == len(missing + unmarked)
    assert content.decode() == UPLOAD.format("7,75", missing, unmarked, "0")


def test_names_stay_text():
    rows = table(STUDENTS, [RNN])
    names = [row[1] for row in csv.reader(io.StringIO(as_csv(rows).decode("utf-8-sig")))]
    assert names == ["name", "Lima, Ana", "Davi", '\'=HYPERLINK("x")', "张伟"]
    tab = load_workbook(io.BytesIO(as_xlsx(rows))).active
    assert (tab["B4"].value, tab["B4"].data_type) == ('=HYPERLINK("x")', "s")
    assert [tab[cell].value for cell in ("A2", "D2", "D3", "D4")] == ["007", 15.5, 0, None]


def test_excuses_and_the_instructors_own_marks_survive_zeros(filled):
    content, report = filled(CANVAS.format("EX", "6,00", "N/A", "3,00"), zeros="all")
    assert content.decode() == UPLOAD.format("EX", "6,00", "N/A", "0")
    assert report.columns[0].replaced == ("10: 3,00 -> 0",)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_a_moodle_worksheet_gets_scaled_marks_by_email_and_nothing_else_changes(filled, encoding):
    content, report = filled(WORKSHEET.format("").encode(encoding))
    assert content == WORKSHEET.format('"77,5"').encode(encoding)
    assert report.unknown_rows == ("row 3 (Ana Lima, other@x)",)
    assert report.not_in_sheet == ("9", "10")


def test_a_chinese_worksheet(filled):
    sheet = "标识符,全名,电子邮件地址,状态,成绩,最高分\n参与者7,安娜,ana@x,已提交,{},40.00\n"
    assert filled(sheet.format("").encode("gbk"))[0] == sheet.format("31").encode("gbk")


def test_a_worksheet_takes_only_its_own_assignment(filled, tmp_path):
    with pytest.raises(InputError, match="--only"):
        filled(WORKSHEET.format(""), (RNN, SOM))
    Participants({"501": "007"}).save(Course.open(tmp_path), "som")
    assert filled(WORKSHEET.format(""), (RNN, SOM))[1].columns[0].assessment == "som"
    with pytest.raises(InputError, match="worksheet of som"):
        filled(WORKSHEET.format(""), (RNN,))


def test_a_column_that_canvas_would_skip_is_refused(filled):
    with pytest.raises(InputError, match="for a total"):
        filled(CANVAS.format("", "", "", ""), chosen={"rnn": "Current Score"})


def test_a_scale_is_refused(filled):
    with pytest.raises(InputError, match="not a number"):
        filled("Identifier,Email address,Grade,Scale\nParticipant 1,ana@x,,Pass")


def test_columns_are_found_by_name_or_title_and_never_guessed(filled):
    assert filled("id,Tarefa: Redes Recorrentes (Real)\n007,-")[0].endswith(b"007,15.5")
    with pytest.raises(InputError, match="--column 'rnn=HEADING'"):
        filled("id,RNN quiz (5)\n007,")
    with pytest.raises(InputError, match="could take several"):
        filled("id,rnn (1),RNN (2)\n007,,")
    content, report = filled("id,rnn (1),RNN (2)\n007,,", (RNN, SOM), {"rnn": "RNN (2)"})
    assert content.endswith(b"007,,15.5")
    assert report.no_column == ("som",)


def test_rows_are_never_matched_by_name_or_twice(filled):
    with pytest.raises(InputError, match="never matched"):
        filled("id,name,rnn\n77,Davi,")
    with pytest.raises(InputError, match="row 3: 007 is also in row 2"):
        filled("id,email,rnn\n007,,\n,ana@x,")


def test_an_id_that_may_be_someone_elses_is_refused_or_reported(filled):
    with pytest.raises(InputError, match="row 2: by its id this is 10, but on the roster ana@x belongs to 007"):
        filled("id,email,rnn\n10,ana@x,")
    report = filled("id,name,rnn\n007,ANA LIMA,\n10,Zoe Park,")[1]
    assert report.other_names == ("row 3 (Zoe Park, 10) is Davi on the roster",)


@pytest.mark.parametrize(
    ("sheet", "mark"),
    [
        ("Identifier;Email address;Grade;Maximum Grade\nParticipant 1;ana@x;{};100", "77.5"),
        ("ID number;Assignment: rnn (Real)\n007;{}", "15.5"),
        ("matrícula;rnn\n007;{}", "15,5"),
    ],
)
def test_where_the_sheet_shows_no_decimals_moodle_gets_a_point(filled, sheet, mark):
    assert filled(sheet.format(""))[0].decode() == sheet.format(mark)


def test_extra_credit_that_moodle_would_skip_is_reported(filled):
    extra = ExportedMarks("rnn", "rnn", {"007": Mark("007", "graded", 20, 21)}, "none", {})
    assert filled(WORKSHEET.format(""), [extra])[1].columns[0].over == ("007: 105",)


def test_a_workbook_keeps_its_other_cells(filled):
    book, saved = Workbook(), io.BytesIO()
    for row in (["Turma A"], ["Matrícula", "rnn", "Dobro"], ["007", None, "=B3*2"]):
        book.active.append(row)
    book.save(saved)
    tab = load_workbook(io.BytesIO(filled(saved.getvalue())[0])).active
    assert list(tab.values) == [("Turma A", None, None), ("Matrícula", "rnn", "Dobro"), ("007", 15.5, "=B3*2")]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Friday, 5 March 2027, 11:59 PM", "2027-03-05 23:59"),
        ("Friday, 5 March 2027, 12:05\u202fAM", "2027-03-05 00:05"),
        ("Friday, March 5, 2027, 12:05 PM", "2027-03-05 12:05"),
        ("segunda-feira, 14 set. 2026, 21:51", "2026-09-14 21:51"),
        ("sexta, 5 de março de 2027 às 09:07", "2027-03-05 09:07"),
        ("2027年03月5日 星期五 23:59", "2027-03-05 23:59"),
        ("2027年3月5日 星期五 下午3:00", "2027-03-05 15:00"),
        ("2027-03-05 23:59:30", "2027-03-05 23:59:30"),
    ],
)
def test_moodles_times(written, meant):
    assert parse_time(written) == datetime.fromisoformat(meant)


@pytest.mark.parametrize("written", ["05/03/2027 10:00", "5 March 2027", "5 Mars 2027 25:00", "2027-03-05 10:00-03:00"])
def test_times_that_would_need_a_guess(written):
    with pytest.raises(ValueError):
        parse_time(written)
