"""`v1/` is a course of simulated students as Gabarito 0.1 wrote it, with its databases as SQL.

Every later version must open it. Never rewrite it: for a new format, add a folder beside it.
"""

from datetime import UTC, datetime

import pytest

from grader._access import codes, sessions
from grader._access.identity import Identity
from grader._access.site import Site
from grader._course.folder import Course
from grader._course.issued import read_issued
from grader._homework import uploads
from grader._quizzes import exams, practice, record
from grader._quizzes.exam_marks import exam_marks
from grader._sandbox import unavailable

FOLDER, SECRET, COLUMNS = "v1", "the secret of the stored course", ("hw", "exam")
MID_EXAM = datetime(2021, 4, 5, 13, tzinfo=UTC)  # 55 minutes after everyone began, with a limit of 45
ANAS_CODE, INSTRUCTORS_CODE = "E8K3-WTA5-0MMK-XW4P", "VZDW-750A-92PB-PBCQ"
DORAS_COOKIE = {"gabarito_b46f198b": "TK7jbLjYEV3RHHXKfXWQ6CQ_E6uCDrcZktw9iLesijY"}

HOMEWORK = {  # of 14: 11 automatic, and 3 for the essay
    "ana": ("graded", "13.5"),  # 11, and 2.5 by hand
    "bia": ("graded", "7.2"),  # no essay, no code (2), a slip (1); less 10%, one day late after her extension
    "caio": ("graded", "6"),  # a PDF, settled
    "dora": ("unmarked", ""),  # uploaded on the site; her essay waits
    "eli": ("missing", ""),
}
EXAM = {  # of 6; one point was voided, so the other 5 count 1.2 each
    "ana": ("graded", "6"),
    "bia": ("graded", "4.2"),  # an override of 0.5, then 1, 0 and 2
    "caio": ("missing", ""),
    "dora": ("graded", "2.4"),  # two right answers, never handed in
    "eli": ("missing", ""),
}


def test_its_marks_are_read_without_grading(exported):
    assert exported() == [HOMEWORK, EXAM]


@pytest.mark.skipif(bool(unavailable()), reason="needs the sandbox")
def test_grading_it_again_changes_no_mark(gabarito, root, exported):
    report = gabarito("grade", "hw", "--force", "--jobs", 1, "--json", cwd=root).json
    assert (report["graded"], report["changes"]) == (4, [])
    assert [mark["provisional"] for mark in report["students"] if mark["student"] == "dora"] == [11]
    assert exported() == [HOMEWORK, EXAM]
    pages = {student: Course.open(root).feedback(student, "hw").read_text("utf-8") for student in ("ana", "bia")}
    assert "E o custo?" in pages["ana"] and "Essa é a corrente em amperes" in pages["bia"]
    gabarito("export", "feedback", "hw", "--output", "pages.zip", cwd=root)
    assert b"_502_assignsubmission_file" in (root / "pages.zip").read_bytes()


def test_a_late_enrolment_leaves_what_was_issued(gabarito, root):
    before = read_issued(root, "hw", "ana")
    (root / "late.csv").write_text("id,name\nfia,Simulated Fia\n")
    gabarito("roster", "import", "late.csv", cwd=root)
    assert gabarito("release", "hw", "--json", cwd=root).json["new"] == ["fia"]
    assert read_issued(root, "hw", "ana") == before
    assert before.variant_id in Course.open(root).handout("ana", "hw").read_text("utf-8")


def test_its_codes_history_and_practice_are_still_there(root):
    with Site(root, lambda: MID_EXAM) as site:
        ana, instructor = (codes.sign_in(site, code, "") for code in (ANAS_CODE, INSTRUCTORS_CODE))
        assert (ana.id, instructor.role, codes.export(site)["ana"]) == ("ana", "instructor", ANAS_CODE)
        [work] = uploads.assignments(site, ana)
        assert [f"{each.received_at:%d %H:%M}" for each in work.receipts] == ["28 13:00", "02 02:30"]
        assert [(x.answered, x.score) for x in practice.topics(site, ana, "pt") if x.answered] == [(2, 0.5)]
        reasons = [entry.reason for entry in record.entries(site, instructor)]
        assert reasons == ["Faltou luz", "Fora da matéria", "Só errou a unidade"]


def test_the_running_attempt_goes_on_in_the_time_that_was_granted(root):
    with Site(root, lambda: MID_EXAM) as site:
        assert sessions.identify(site, DORAS_COOKIE).id == "dora"
        dora = Identity("student", "dora")
        attempt = exams.start(site, dora, "exam")
        assert (attempt.answered, attempt.deadline.minute) == ((True, True, False, False, False), 5)
        assert exam_marks(site.course, "exam", MID_EXAM)[3].status == "unmarked"
        exams.save(site, dora, attempt.id, 1, {"ohm": ""}, "pt")
        exams.submit(site, dora, attempt.id)
        assert exam_marks(site.course, "exam", MID_EXAM)[3].points == 1.2
