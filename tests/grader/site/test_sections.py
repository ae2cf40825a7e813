"""Exams in a class that has sections and withdrawn students."""

from dataclasses import replace

import pytest

from grader._course.roster import editing_roster, withdraw
from grader._marks.assessments import assessments
from grader._marks.mistakes import common_mistakes
from grader._quizzes import exams, setup
from grader._quizzes.statistics import exam_report
from tests.grader.site.helpers import ANA, BIA, CLASS, TEACHER, configure, exam_table, mark_of, outcome, sit

DATES = """opens = 2027-03-01T09:00:00
closes = 2027-03-01T10:00:00
sections.evening = { opens = 2027-03-01T19:00:00, closes = 2027-03-01T20:00:00 }
"""


@pytest.fixture(autouse=True)
def sections(site):
    with editing_roster(site.root) as students:
        students["ana"] = replace(students["ana"], section="Morning")
        students["bia"] = replace(students["bia"], section="Evening")


def test_a_section_sits_at_its_own_time_and_results_wait_for_it(site, clock):
    configure(site, exam_table(DATES))
    sit(site, ANA)
    assert isinstance(outcome(exams.start, site, BIA, "exam"), str)
    clock.advance(120)
    assert (mark_of(site, BIA).status, mark_of(site, CLASS[0]).status) == ("unmarked", "missing")
    assert not exams.exam(site, ANA, "exam").results_visible
    clock.advance(8 * 60)
    sit(site, BIA)
    assert mark_of(site, BIA).points == 2
    clock.advance(61)
    assert exams.exam(site, ANA, "exam").results_visible


def test_a_misspelt_section_is_pointed_out(site):
    configure(site, exam_table(DATES.replace("evening", "evenign")))
    assert "'evenign'" in " ".join(setup.problems(site, TEACHER))


def test_statistics_narrow_to_a_section_and_leave_out_the_withdrawn(site):
    configure(site, exam_table())
    sit(site, ANA)
    sit(site, BIA, right=lambda number: False)
    assert exam_report(site, TEACHER, "exam", section="Morning").percentages == (100,)
    assert common_mistakes(site, TEACHER, section="Morning") == ()
    assert common_mistakes(site, TEACHER, section="Evening")

    withdraw(site.root, ["bia"], undo=False, who="Lia", why="")
    assert exam_report(site, TEACHER, "exam").percentages == (100,)
    assert common_mistakes(site, TEACHER) == ()
    assert "bia" not in assessments(site.course, site.now(), site)[0].marks
    withdraw(site.root, ["bia"], undo=True, who="Lia", why="")
    assert exam_report(site, TEACHER, "exam").percentages == (100, 0)


def test_status_and_exports_warn_of_a_quizs_dates_that_apply_to_nobody(site, gabarito):
    dates = "due = 2027-03-01\nsections.Evenin.due = 2027-03-02\nextensions.anna = 2027-03-03\n"
    configure(site, f'[quizzes.hw]\nmode = "homework"\nquestions = ["product"]\n{dates}')
    for told in (gabarito("status", cwd=site.root).out, gabarito("export", "grades", "-o", "x.csv", cwd=site.root).err):
        assert "section 'Evenin'" in told and "for 'anna'" in told
    for command in ("release", "grade"):
        assert "hw is a quiz" in gabarito(command, "hw", cwd=site.root, expect=2).err
