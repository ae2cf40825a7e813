import csv
import io
import zipfile

import nbformat
import pytest

from tests.grader.lms.helpers import work, worksheet, zipped


def as_moodle_reads(path):
    """By participant id: Moodle splits a folder's name at underscores into name, id, plugin type and plugin."""
    found = {}
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            folder, file = name.split("/")
            _, participant, *plugin = folder.split("_", 4)
            assert plugin == ["assignsubmission", "file", ""]
            found[participant] = (file, archive.read(name))
    return found


def rows(path):
    return list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig"))))


def test_from_moodle_and_back_without_editing_a_file(gabarito, course, tmp_path):
    def run(*arguments):
        return gabarito(*arguments, cwd=course.root)

    sheet, out = tmp_path / "sheet.csv", tmp_path / "out.zip"
    ids = {"ana": "501", "bia": "502", "wei": "503"}
    worksheet(sheet, *((id_, f"{student}@uni.example", "-") for student, id_ in ids.items()))
    handouts = {ids[student]: ("hw.ipynb", course.handout(student, "hw").read_bytes()) for student in ids}
    course.handout("ana", "hw").write_bytes(work(course, "ana"))  # the instructor tried it out
    run("export", "handouts", "hw", "--worksheet", sheet, "--output", out)
    assert as_moodle_reads(out) == handouts

    times = {"ana": "sexta-feira, 5 mar. 2027, 23:30", "bia": "sábado, 6 mar. 2027, 00:30", "wei": "-"}
    worksheet(sheet, *((ids[student], f"{student}@uni.example", when) for student, when in times.items()))
    files = {f"Nome Igual_{ids[s]}_assignsubmission_file/hw (1).ipynb": work(course, s) for s in ("ana", "bia")}
    assert "2 new" in run("collect", "hw", zipped(tmp_path / "in.zip", files), "--worksheet", sheet).out

    run("export", "grades", "--output", tmp_path / "early.csv")
    early = [(row["hw"], row["hw status"]) for row in rows(tmp_path / "early.csv")]
    assert early == [("", "unmarked"), ("", "unmarked"), ("", "missing")]

    run("grade", "hw", "--jobs", 1)
    run("export", "grades", "--into", sheet, "--output", tmp_path / "filled.csv")
    assert [row["Nota"] for row in rows(tmp_path / "filled.csv")] == ["100", "90", ""]
    (tmp_path / "book.csv").write_text("ID number,Assignment: hw (Real)\nbia,-\n")
    into = "export", "grades", "--into", tmp_path / "book.csv", "--output", tmp_path / "filled.csv"
    assert "NOT scaled" in run(*into).out and "NOT scaled" not in run(*into, "--out-of", 10).out
    assert rows(tmp_path / "filled.csv")[0]["Assignment: hw (Real)"] == "9"
    assert run("export", "feedback", "hw", "--output", out, "--json").json["no_file"] == ["wei"]
    assert as_moodle_reads(out) == {ids[s]: ("hw.html", course.feedback(s, "hw").read_bytes()) for s in ("ana", "bia")}

    assert not run("export", "grades", "--output", tmp_path / "marks.csv").err
    with (course.root / "course.toml").open("a") as settings:
        settings.write("[limits]\ncell_seconds = 99\n")
    assert "2 mark(s) of hw were given before" in run("export", "grades", "--output", tmp_path / "marks.csv").err
    assert "2 feedback page(s)" in gabarito("export", "feedback", "hw", "-o", out, cwd=course.root, expect=2).err


def test_participant_ids_belong_to_one_assignment(gabarito, course, tmp_path):
    sheet, out = worksheet(tmp_path / "sheet.csv", (501, "ana@uni.example", "-")), tmp_path / "out.zip"
    report = gabarito("export", "handouts", "hw", "--worksheet", sheet, "-o", out, "--json", cwd=course.root).json
    assert report["no_participant"] == ["bia", "wei"]
    assert "--worksheet" in gabarito("export", "handouts", "other", "-o", out, cwd=course.root).out
    assert zipfile.ZipFile(out).namelist() == ["ana/other.ipynb", "bia/other.ipynb", "wei/other.ipynb"]
    assert "gabarito grade hw" in gabarito("export", "feedback", "hw", "-o", out, cwd=course.root, expect=2).err


def test_exams_are_exported_unless_they_are_on_paper(gabarito, course):
    with (course.root / "course.toml").open("a") as settings:
        settings.write('[quizzes.mid]\nquestions = ["som-update"]\n')
        settings.write('[quizzes.hall]\nquestions = ["som-update"]\nonline = false\n')
    gabarito("export", "grades", "--output", "marks.csv", cwd=course.root)
    first = rows(course.root / "marks.csv")[0]
    assert (first["mid"], first["mid max"], first["mid status"], "hall" in first) == ("", "1", "unmarked", False)


@pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")
def test_a_plain_nbgrader_course(gabarito, tmp_path, monkeypatch):
    from nbgrader.api import Gradebook

    monkeypatch.setattr("nbgrader.api.get_alembic_version", lambda: "head")  # the real one takes seconds
    with Gradebook(f"sqlite:///{tmp_path / 'gradebook.db'}") as book:
        book.add_assignment("ps1")
        book.add_notebook("p1", "ps1")
        book.add_grade_cell("q", "p1", "ps1", max_score=4, cell_type="code")
        for student in ("ana", "bia"):
            book.add_student(student, first_name=student.title(), last_name="Lima, Jr.")
        book.add_submission("ps1", "ana")
        grade = book.find_grade("q", "p1", "ps1", "ana")
        grade.auto_score, grade.needs_manual_grade = 3, False
        book.db.commit()
    for step in ("submitted", "autograded"):
        (tmp_path / step / "ana" / "ps1").mkdir(parents=True)
        nbformat.write(nbformat.v4.new_notebook(), tmp_path / step / "ana" / "ps1" / "p1.ipynb")
    gabarito("export", "grades", "--output", "marks.csv")
    assert [(row["id"], row["name"], row["ps1"], row["ps1 status"]) for row in rows(tmp_path / "marks.csv")] == [
        ("ana", "Ana Lima, Jr.", "3", "graded"),
        ("bia", "Bia Lima, Jr.", "", "missing"),
    ]
