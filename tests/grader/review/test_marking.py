"""Marking one question for a class."""

import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta

import pytest
from nbformat import v4

from grader._access.site import Site
from grader._course.files import write_whole
from grader._course.marks import Outdated
from grader._homework.decision_log import Settle
from grader._homework.run.grade import Options, grade
from grader._review import rubrics, students
from grader._review.marking import MarkingForm
from grader._review.rubrics import RubricItem
from tests.grader.grading import helpers as plain
from tests.grader.review.helpers import (
    COUNT,
    EVA,
    ON_TIME,
    PLACE,
    RUI,
    SAME,
    TEACHER,
    Tab,
    give,
    given,
    hand_in,
    handle,
    pile,
    regrade,
)
from tests.grader.site.helpers import refused

SOON = ON_TIME + timedelta(minutes=5)


def reprice(marking, id_, points):
    rubric = marking.rubric()
    items = [replace(item, points=points) if item.id == id_ else item for item in rubric.items]
    return marking.change_rubric(items, rubric.version)


def totals(site):
    return plain.points(site.root)


def automatic(site):
    return totals(site)["edu"]  # everything right but the essay


def test_a_mark_reaches_identical_answers_the_gradebook_and_the_feedback(site, gabarito):
    saved = give(pile(site), "ana", MarkingForm(("1", "3"), comment="Name the sum."))
    assert (saved.points, saved.answers, given(pile(site))) == (2, 2, {"ana": 2, "bia": 2})
    assert (totals(site)["bia"], totals(site)["caio"]) == (automatic(site) + 2, "unmarked")
    assert plain.stock_totals(site.root)["bia"] == automatic(site) + 2
    gabarito("export", "grades", "--output", site.root / "grades.csv", cwd=site.root, expect=None)
    [row] = [line for line in (site.root / "grades.csv").read_text("utf-8-sig").splitlines() if "Bia" in line]
    assert f"{automatic(site) + 2:g}" in row.split(",")
    assert "Name the sum." in site.course.feedback("bia", "hw").read_text()
    assert {answer.marking.marker for answer in pile(site).answers() if answer.marking} == {"Rui"}
    give(pile(site, EVA), "bia", MarkingForm(("1",)))
    assert given(pile(site)) == {"ana": 1, "bia": 1}


def test_an_items_points_change_everyone_who_has_it_and_a_clone_agrees(site, tmp_path):
    marking = pile(site)
    give(marking, "ana", MarkingForm(("1", "2")))
    give(marking, "caio", MarkingForm(("2",), 0.25))
    give(marking, "ze", MarkingForm(("1",)))
    assert reprice(pile(site, EVA), "2", 0.5) == 3
    assert given(marking) == {"ana": 1.5, "bia": 1.5, "caio": 0.75, "ze": 1}
    assert {answer.marking.marker for answer in marking.answers() if answer.marking} == {"Rui"}
    with refused("item-in-use"):
        marking.change_rubric(marking.rubric().items[1:], marking.rubric().version)
    with pytest.raises(Outdated):
        marking.change_rubric(marking.rubric().items, "an earlier version")

    git = ["git", "-c", "user.name=a", "-c", "user.email=a@example.org"]
    for command in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "a"], ["clone", "-q", ".", tmp_path / "clone"]):
        subprocess.run([*git, *command], cwd=site.root, check=True)
    assert plain.points(tmp_path / "clone") == totals(site)
    shutil.copy(site.root / ".gabarito-secret", tmp_path / "clone")
    with Site(tmp_path / "clone") as clone:
        assert reprice(pile(clone), "1", -1) == 3
        assert given(pile(clone)) == {"ana": 0, "bia": 0, "caio": 0.75, "ze": 0}


def test_a_rubric_change_that_was_cut_short_is_finished_by_the_next_marker(site):
    give(marking := pile(site), "ze", MarkingForm(("1",)))
    rubrics.write_rubric(marking.source, marking.question, rubrics.Rubric((RubricItem("1", "Shared", 2),), "Eva"))
    marking.take_next()
    assert given(marking) == {"ze": 2}


def test_ticks_follow_the_rubric_under_a_settlement_and_a_new_hand_in(site):
    give(pile(site), "ana", MarkingForm(("1",)))
    seen = students.review(students.assignment_named(site, TEACHER, "hw"), "ana", "en").record.version()
    students.settle(site, TEACHER, "hw", "ana", Settle(0.5), "", seen)
    hand_in(site.course, "bia", SAME + "  \n", when=SOON, effort="blank")
    reprice(pile(site), "1", 2)
    regrade(site)
    assert (totals(site)["ana"], totals(site)["bia"], given(pile(site))["ana"]) == (0.5, 2, 2)


def test_a_changed_answer_waits_again_and_a_late_twin_does_not(site):
    give(pile(site), "ana", MarkingForm(("1",)))
    hand_in(site.course, "bia", "Something else.", when=SOON)
    hand_in(site.course, "absent", SAME)
    with refused("not-graded"):
        give(pile(site), "bia", MarkingForm(("2",)))
    regrade(site)
    reprice(pile(site), "1", 2)
    pile(site).take_next()
    assert (totals(site)["bia"], totals(site)["absent"]) == ("unmarked", automatic(site) + 2)
    give(pile(site), "bia", MarkingForm(("1",)))
    assert totals(site)["bia"] == automatic(site) + 2


def test_no_two_markers_get_one_answer(either_database, site, clock):
    markers = [replace(RUI, id=f"marker {n}") for n in range(6)]
    with ThreadPoolExecutor() as pool:
        taken = list(pool.map(lambda who: pile(site, who).take_next(), markers))
    held = {who.id: opened.answer.student for who, opened in zip(markers, taken, strict=True) if opened}
    assert sorted(student.replace("bia", "ana") for student in held.values()) == ["ana", "caio", "dani", "ze"]
    assert held[pile(site).take(handle(pile(site), "ze"))[1]] == "ze"
    clock.advance(16)
    assert pile(site).take_next()


def test_a_conflicting_save_is_shown_and_can_be_repeated(either_database, site, clock):
    ruis = Tab(site, RUI, "marking").go(**PLACE, answer=handle(pile(site), "dani"))
    evas = Tab(site, EVA, "marking").go(**ruis.place)
    assert "Rui is marking" in evas.text
    assert not evas.page.xpath("//*[@name='extra']")
    clock.advance(16)
    evas.go(**ruis.place).send("mark", tick="2", comment="Her comment")
    ruis.send("mark", tick="1")
    assert ruis.reply["conflict"] and "Eva gave 1 / 3" in ruis.text and "Her comment" in ruis.text
    assert "Saved: 1.5 / 3" in ruis.send("mark", tick=[], extra="1,5").text
    assert totals(site)["dani"] == (automatic(site) + 1.5) / 2
    # Her late penalty grew with the mark, and was given out with it.
    assert grade(site.course, "hw", Options(jobs=1, dry_run=True)).changes == []


@pytest.mark.parametrize("typed", ["", "4", "-1", "abc", "nan", "1e999", "1,5,5"])
def test_points_that_cannot_be_meant_save_nothing(site, typed):
    assert Tab(site, RUI, "marking").go(**PLACE).send("mark", extra=typed).status == 422
    assert given(pile(site)) == {}


def test_the_rubric_is_edited_on_the_page(site):
    tab = Tab(site, RUI, "marking", "pt").go(**PLACE, answer=handle(pile(site), "ze"))
    tab.send("rubric", **{"points-1": "0,5", "text-3": "", "text-": "Rude", "points-": "-0,25"})
    assert [item.points for item in pile(site).rubric().items] == [0.5, 1, -0.25]
    assert "0,25 / 3" in tab.send("mark", tick=["1", pile(site).rubric().items[2].id]).text


def test_markers_see_the_work_but_no_name_unless_the_course_asks(site):
    tab = Tab(site, RUI, "marking").go(**PLACE, answer=handle(pile(site), "caio"))
    assert "My drawing" in tab.text and "100 boxes" in tab.text and tab.page.xpath("//img[starts-with(@src, 'data:')]")
    assert "caio" not in str(tab.reply).lower() + str(tab.go(**PLACE, all="1").reply).lower()
    write_whole(site.root / "course.toml", "anonymous_marking = false\n" + (site.root / "course.toml").read_text())
    assert "Caio Reis" in tab.go(**PLACE, all="1").text


def test_a_pointer_to_other_work_is_not_an_identical_answer(site):
    for student in ("ana", "bia"):
        hand_in(site.course, student, "See my drawing.", [v4.new_raw_cell(f"drawn by {student}")], SOON)
    regrade(site)
    assert give(pile(site), "ana", MarkingForm(extra=3)).answers == 1


def test_a_cell_with_only_the_students_name_is_hidden_and_ignored(site):
    for student in ("ana", "bia"):
        hand_in(site.course, student, SAME, [v4.new_code_cell(f'NAME = "{student}!"\nCOLLABORATORS = ""')], SOON)
    regrade(site)
    tab = Tab(site, RUI, "marking").go(**PLACE, answer=handle(pile(site), "ana"))
    assert "ana!" not in tab.text
    assert "for 2 identical" in tab.send("mark", extra="1").text


def test_held_and_automatic_answers_are_not_an_assistants_to_mark(site):
    with refused("is-held"):
        give(pile(site), "held", MarkingForm(extra=0))
    with refused("not-found"):
        pile(site, question=COUNT)


@pytest.mark.slow
def test_a_plain_nbgrader_assignment_shares_its_marks_with_the_formgrader(tmp_path):
    plain.make_course(tmp_path)
    plain.hand_in(tmp_path, "di", plain.RIGHT, essay="Twice $x$.")
    write_whole(tmp_path / "course.toml", "")
    write_whole(tmp_path / ".gabarito-secret", "the secret of a course under test")
    with Site(tmp_path) as site:
        regrade(site)
        marking = pile(site, question="p1/essay")
        marking.change_rubric([RubricItem("", "Says so", 2)], marking.rubric().version)
        tab = Tab(site, RUI, "marking").go(**PLACE | {"question": "p1/essay"}, answer=handle(marking, "cy"))
        assert "It doubles." in tab.text and "Because." in tab.text
        plain.by_hand(tmp_path, "cy", "essay", 0.5)
        ticked = marking.rubric().items[0].id
        assert "Formgrader or dashboard gave 0.5" in tab.send("mark", tick=ticked).text
        tab.send("mark", tick=ticked, extra="")
        give(marking, "di", MarkingForm((ticked,)))
        plain.by_hand(tmp_path, "di", "essay", 0.25)
        reprice(marking, ticked, 1.5)
    assert (plain.stock_totals(tmp_path)["cy"], plain.points(tmp_path)["di"]) == (9.5, 8.25)
