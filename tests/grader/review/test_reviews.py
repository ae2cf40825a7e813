"""The instructor's reviews, students' requests, and what each role may reach."""

import io
from dataclasses import replace
from datetime import timedelta

import openpyxl
import pytest

from assignments.internal import LANGUAGES
from grader._access.identity import Identity
from grader._course.editing import set_setting
from grader._course.roster import editing_roster
from grader._homework import own_marks
from grader._review import requests, students
from grader._review.marking import MarkingForm
from tests.grader.grading.helpers import marks, points
from tests.grader.review.helpers import (
    COUNT,
    ESSAY,
    EVA,
    HOSTILE,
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

ANA, DANI, ZE = (Identity("student", id_) for id_ in ("ana", "dani", "ze"))


def review(site, student):
    return Tab(site, TEACHER, "reviews").go(name="hw", student=student)


def asked(site, who, question, reason="Please look again."):
    students.publish(site, TEACHER, "hw", feedback=True, requests=True)
    requests.ask(site, who, "hw", question, reason)
    return next(each.handle for each in requests.received(site, TEACHER, "en") if each.student == who.id)


def test_the_instructor_sees_who_is_held_and_marks_the_cell_in_question(site):
    tab = Tab(site, TEACHER, "reviews")
    assert "Held: 1 Unmarked: 5 Missing: 1 Marked: 1" in tab.go().text
    assert "Held (1) Helena Dias" in tab.go(name="hw").text
    tab = review(site, "held")
    assert "# mine" in "".join(tab.page.xpath("//*[contains(@class, 'gb-pointed')]//text()"))
    assert "100 boxes" in tab.text
    tab.send("question", points="1")
    assert points(site.root)["held"] == "needs-review"
    tab.send("question", which=1, points="2,5")
    assert points(site.root)["held"] == points(site.root)["edu"] + 2.5


@pytest.mark.slow
def test_the_instructor_grades_the_class_on_the_page(site):
    give(pile(site), "ana", MarkingForm(extra=2))
    hand_in(site.course, "absent", "")
    assert Tab(site, RUI, "reviews").go({"form": ["grade-class"]}, name="hw").status == 403
    assert points(site.root)["absent"] == "unmarked"
    hand_in(site.course, "edu", "", effort="blank", when=ON_TIME + timedelta(minutes=1))
    text = Tab(site, TEACHER, "reviews").go(name="hw").send("grade-class").text
    assert "Hand-ins graded: 2. Already up to date: 6. Earlier marks that changed: edu: 1 → 0 " in text
    assert [points(site.root)[student] for student in ("absent", "edu", "ana")] == [1, 0, 3]


def test_only_an_instructor_downloads_the_marks(site):
    give(pile(site), "ana", MarkingForm(extra=1.5))
    *others, reply = (Tab(site, who, "").client.get("/files/marks.xlsx") for who in (None, ANA, RUI, TEACHER))
    assert [each.status_code for each in others] == [403, 403, 403]
    header, *rows = openpyxl.load_workbook(io.BytesIO(reply.content)).active.values
    exported = {row[0]: row[header.index("hw")] for row in rows}
    assert (exported["ana"], exported["caio"], exported["absent"]) == (2.5, None, None)


def test_settling_extending_and_publishing(site):
    first, second = review(site, "held"), review(site, "held")
    assert first.send("settle", points="99").status == 422
    first.send("settle", points="1,5", why="Read by hand")
    assert second.send("settle", points="3").reply["conflict"] and "Lima settled at 1.5: Read by hand" in second.text
    assert points(site.root)["held"] == 1.5
    first.send("undo")
    assert points(site.root)["held"] == "needs-review"

    assert marks(site.root)["dani"].penalty > 0
    assert review(site, "dani").send("extend", until="8/3/2020").status == 422
    assert "Due 2020-03-08 23:59" in review(site, "dani").send("extend", until="2020-03-08").text
    assert marks(site.root)["dani"].penalty == 0

    with refused("no-feedback"):
        own_marks.feedback(site, ANA, "hw")
    Tab(site, TEACHER, "reviews").go(name="hw").send("publish")
    assert own_marks.feedback(site, ANA, "hw") and site.course.settings.assignment("hw").take_requests


def test_an_extension_is_compared_with_the_deadline_of_the_students_section(site):
    with editing_roster(site.root) as roster:
        roster["dani"] = replace(roster["dani"], section="early")
    set_setting(site.course, ("assignments", "hw", "sections", "early"), "due", "2020-02-20")

    assert review(site, "dani").send("extend", until="2020-02-19").status == 422
    assert "Due 2020-02-25 23:59" in review(site, "dani").send("extend", until="2020-02-25").text


@pytest.mark.slow
def test_a_classmates_notebook_is_accepted_and_graded_on_the_page(site):
    hand_in(site.course, "absent", SAME, issued_to="ana")
    tab = review(site, "absent").send("grade")
    assert "issued to someone else" in tab.text
    assert "as handed in" in tab.text
    assert "Ele pertence a ana." in Tab(site, TEACHER, "reviews", "pt").go(name="hw").text
    tab.send("accept")
    assert points(site.root)["absent"] == "unmarked" and "as graded" in tab.text


def test_a_request_goes_to_its_marker_and_keeps_the_late_penalty(either_database, site):
    give(pile(site), "dani", MarkingForm(("1",), comment="Say more."))
    request = asked(site, DANI, ESSAY)
    assert "wait for a reply: 1" in Tab(site, RUI, "marking").go().text
    assert not requests.received(site, EVA, "en") and Tab(site, EVA, "requests").go(request=request).status == 404
    with refused("cannot-ask"):
        requests.ask(site, DANI, "hw", ESSAY, "Again")
    tab, slower = Tab(site, RUI, "requests").go(request=request), Tab(site, TEACHER, "requests").go(request=request)
    assert tab.send("reply", tick=["1", "2"]).status == 422  # no reply was written
    tab.send("reply", tick=["1", "2"], reply="You are right.")
    assert "Rui has already replied" in slower.send("reply", extra="0", reply="My words").text
    assert "My words" in slower.text
    assert points(site.root)["dani"] == (points(site.root)["edu"] + 2) / 2
    [(_, made)] = requests.own_requests(site, DANI, "hw", "en").made
    assert (made.reply.text, made.reply.before, made.reply.after) == ("You are right.", 1, 2)
    assert "Say more." in site.course.feedback("dani", "hw").read_text()
    assert not requests.own_requests(site, ANA, "hw", "en").made


def test_a_request_changes_one_student_among_identical_answers(site):
    give(pile(site), "ana", MarkingForm(("1",)))
    Tab(site, RUI, "requests").go(request=asked(site, ANA, ESSAY)).send("reply", extra="1,5", reply="Yes.")
    give(pile(site), "bia", MarkingForm(extra=0))
    assert given(pile(site)) == {"ana": 2.5, "bia": 0}


def test_a_reply_that_changes_nothing_leaves_a_mark_automatic(site):
    Tab(site, EVA, "requests").go(request=asked(site, ANA, COUNT)).send("reply", reply="It has full marks.")
    assert not students.assignment_named(site, TEACHER, "hw").assignment.record("ana").rows.manual
    Tab(site, EVA, "requests").go(request=asked(site, DANI, COUNT)).send("reply", extra="0", reply="Copied.")
    assert marks(site.root)["dani"].provisional == 0


def test_requests_need_published_feedback_and_the_setting(site):
    for feedback, taken in ((False, True), (True, False)):
        students.publish(site, TEACHER, "hw", feedback, taken)
        with refused("cannot-ask"):
            requests.ask(site, ANA, "hw", COUNT, "Why?")
    with refused("cannot-ask"):
        asked(site, ANA, ESSAY)  # it has no points yet
    with refused("no-reason"):
        asked(site, ANA, COUNT, " \n")


def test_each_role_reaches_only_its_own_pages(either_database, site):
    allowed = {None: (), ANA: (), RUI: ("marking", "requests"), TEACHER: ("marking", "requests", "reviews")}
    for who, pages in allowed.items():
        for page in allowed[TEACHER]:
            assert Tab(site, who, page).go().status == (200 if page in pages else 403)
    settling = {
        "form": ["settle"],
        "points": ["1"],
        "seen": [review(site, "held").page.xpath("//*[@name='seen']/@value")[-1]],
    }
    assert Tab(site, RUI, "reviews").go(settling, name="hw", student="held").status == 403
    assert Tab(site, RUI, "marking").go(**PLACE | {"name": "../hw"}).status == 404
    assert Tab(site, TEACHER, "reviews").go(name="hw", student="../ana").status == 404
    foreign = Tab(site, RUI, "marking").client.post("/api/staff/marking", json={}, headers={"Origin": "https://a.test"})
    assert foreign.status_code == 403


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_page_draws_and_students_text_stays_text(site, lang):
    give(pile(site), "ze", MarkingForm(extra=1))
    pages = [
        ("marking", {}),
        ("marking", {**PLACE, "all": "1"}),
        ("marking", {**PLACE, "answer": handle(pile(site), "ze")}),
        ("requests", {"request": asked(site, ZE, ESSAY, HOSTILE)}),
        ("requests", {}),
        ("reviews", {}),
        ("reviews", {"name": "hw"}),
        *(("reviews", {"name": "hw", "student": student}) for student in ("ze", "held", "absent")),
    ]
    showing_it = 0
    for page, place in pages:
        tab = Tab(site, TEACHER, page, lang).go(**place)
        assert tab.status == 200
        assert not tab.page.xpath(
            "//script | //@*[starts-with(name(), 'on')] | //@src | "
            "//@href[not(contains(., '?lang=') or . = '/files/marks.xlsx')]"
        )
        showing_it += "<script>planted()" in tab.text
    assert showing_it == 4


def test_a_hand_in_that_arrives_while_the_instructor_reads_is_a_conflict(site):
    tab = review(site, "held")
    hand_in(site.course, "held", SAME, when=ON_TIME + timedelta(minutes=1))
    regrade(site)
    assert tab.send("settle", points="0").reply["conflict"] and points(site.root)["held"] == "unmarked"
