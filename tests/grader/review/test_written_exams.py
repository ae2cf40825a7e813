"""Written questions in an online exam."""

from dataclasses import replace

import pytest

from grader._access.site import Site
from grader._quizzes import adjustments, exams, extra_time, record, statistics
from grader._review.marking import MarkingForm, Pile
from tests.grader.review.helpers import EVA, HOSTILE, RUI, Tab, give, given, handle
from tests.grader.site.helpers import ANA, BIA, CLASS, TEACHER, configure, make_course, mark_of, refused, reply

ESSAY = "explain-weight-sharing"
PLACE = {"kind": "exam", "name": "exam", "question": ESSAY}
EXAM = f"""[quizzes.exam]
shuffle = false
minutes = 30
results = "after-attempt"
questions = ["product"]
pools = [{{ questions = ["{ESSAY}"], points = 2 }}]
"""


@pytest.fixture
def site(tmp_path, clock):
    with Site(make_course(tmp_path / "course", EXAM), clock) as opened:
        yield opened


def sit(site, who, essay, submit=True):
    attempt = exams.start(site, who, "exam")
    exams.save(site, who, attempt.id, 1, reply(exams.question(site, who, attempt.id, 1, "en")), "en")
    write(site, who, attempt, essay)
    return exams.submit(site, who, attempt.id) if submit else attempt


def write(site, who, attempt, essay):
    [field] = exams.question(site, who, attempt.id, 2, "en").fields
    exams.save(site, who, attempt.id, 2, {field.name: essay}, "en")


def pile(site, who=RUI):
    return Pile.open(site, who, "exam", "exam", ESSAY)


def test_a_written_answer_has_no_mark_until_a_person_gives_one(either_database, site):
    attempt = sit(site, ANA, "Shared weights.")
    sit(site, BIA, "Shared weights. ")
    sit(site, CLASS[0], "")
    sit(site, CLASS[1], "Shared weights.", submit=False)
    assert (mark_of(site, ANA).status, mark_of(site, ANA).points, mark_of(site, CLASS[0]).points) == (
        "unmarked",
        None,
        1,
    )
    assert exams.attempt(site, ANA, attempt.id).points is None
    assert len(statistics.exam_report(site, TEACHER, "exam").percentages) == 1
    assert exams.review(site, TEACHER, attempt.id)[1].waiting

    tab = Tab(site, RUI, "marking").go(**PLACE)
    assert "2 of 3 left" in tab.text and "Shared weights." in tab.text
    assert "for 2 identical" in tab.send("mark", tick=["1", "2", "3"], comment="Good").text
    assert (mark_of(site, ANA).points, mark_of(site, BIA).points, mark_of(site, CLASS[1]).points) == (3, 3, None)
    assert exams.review(site, ANA, attempt.id)[1].comment == "Good"

    rubric = pile(site).rubric()
    assert pile(site, EVA).change_rubric([replace(item, points=0.5) for item in rubric.items], rubric.version) == 2
    assert mark_of(site, BIA).points == 2.5
    assert [entry.actor for entry in record.entries(site, TEACHER)] == ["Eva", "Eva", "Rui", "Rui"]
    assert {answer.marking.marker for answer in pile(site).answers() if answer.marking} == {"Rui"}


def test_an_override_on_the_dashboard_is_a_conflict_and_is_not_an_assistants(site):
    attempt = sit(site, ANA, HOSTILE)
    tab = Tab(site, RUI, "marking").go(**PLACE)
    assert "<script>" in tab.text and not tab.page.xpath("//script | //img")
    with refused("instructors-only"):
        adjustments.override(site, RUI, attempt.id, 1, 0, "Why not")
    with refused("instructors-only"):
        statistics.exam_report(site, RUI, "exam")
    with refused("students-only"):
        exams.review(site, RUI, attempt.id)
    adjustments.override(site, TEACHER, attempt.id, 2, 0.5, "Read on paper")
    assert tab.send("mark", extra="2").reply["conflict"] and mark_of(site, ANA).points == 1.5


def test_an_answer_that_changes_in_a_reopened_attempt_is_marked_again(site, clock):
    attempt = sit(site, ANA, "First.", submit=False)
    clock.advance(31)
    give(pile(site), "ana", MarkingForm(extra=2, comment="On the first"))
    extra_time.grant(site, TEACHER, "exam", "ana", 10, "Power cut")
    with refused("still-running"):
        give(pile(site), "ana", MarkingForm(extra=1))
    write(site, ANA, attempt, "Second.")
    exams.submit(site, ANA, attempt.id)
    assert mark_of(site, ANA).status == "unmarked" and given(pile(site)) == {}
    assert "On the first" not in Tab(site, RUI, "marking").go(**PLACE, answer=handle(pile(site), "ana")).text


def test_the_best_attempt_is_not_known_until_all_are_marked(site):
    configure(site, EXAM.replace('results = "after-attempt"', "attempts = 2"))
    sit(site, ANA, "First.")
    give(pile(site), "ana", MarkingForm(extra=1))
    sit(site, ANA, "Second.")
    assert mark_of(site, ANA).status == "unmarked"
    Tab(site, RUI, "marking").go(**PLACE).send("mark", extra="0")
    assert mark_of(site, ANA).points == 2
