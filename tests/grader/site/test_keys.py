"""Who sees which key in practice and in exam results."""

from grader._access.identity import GUEST
from grader._course.files import write_record, write_whole
from grader._course.issued import Plan, plan_path
from grader._quizzes import exams, practice, setup
from tests.grader.site.helpers import ANA, BIA, configure, exam_table, outcome

DAY = 24 * 60
HOMEWORK = '[assignments.hw]\nexercises = ["f1", "product"]\n'
DUE = "due = 2027-03-01T10:00:00\n"  # an hour from now
AT_ONCE = 'results = "after-attempt"\n'


def can_practise(site, who, exercise="f1"):
    shown = outcome(practice.question, site, who, f"{exercise}.1", "en") != "no-question"
    assert shown == (exercise in practice._offered(site, who))
    return shown


def test_an_assignments_fixed_question_waits_for_each_deadline_and_a_guest_for_the_last(site, clock):
    configure(site, HOMEWORK + DUE + "extensions.bia = 2027-03-02T10:00:00\nlate.grace_minutes = 15")
    assert can_practise(site, GUEST, "product") and can_practise(site, GUEST, "f2")
    for minutes, expected in ((74, []), (2, [ANA]), (DAY, [GUEST, ANA, BIA])):
        clock.advance(minutes)
        assert [who for who in (GUEST, ANA, BIA) if can_practise(site, who)] == expected


def test_it_also_waits_for_the_cutoff_unless_the_keys_are_published(site, clock):
    table = HOMEWORK + DUE + "late.cutoff_days = 2\n"
    configure(site, table + "publish_solutions = true")
    assert not can_practise(site, GUEST)
    clock.advance(DAY)
    assert can_practise(site, GUEST)
    configure(site, table)
    assert not can_practise(site, GUEST)
    clock.advance(2 * DAY)
    assert can_practise(site, GUEST)


def test_a_released_assignment_with_no_deadline_keeps_its_keys_until_they_are_published(site):
    write_record(plan_path(site.root, "hw"), vars(Plan("en", "# Homework", {"f1": 1})))
    assert not can_practise(site, GUEST)
    configure(site, "[assignments.hw]\npublish_solutions = true")
    assert can_practise(site, GUEST)


def test_a_draft_is_neither_practised_nor_sat(site, monkeypatch):
    monkeypatch.setattr("grader._access.site.SHELF_SECONDS", 0)
    write_whole(site.root / "exercises/product/DRAFT", "")
    configure(site, exam_table(questions=["product"]))
    assert not can_practise(site, GUEST, "product")
    assert outcome(exams.start, site, ANA, "exam") == "exam-broken"
    assert "delete exercises/product/DRAFT" in setup.setup_problems(site.course)[0]
    (site.root / "exercises/product/DRAFT").unlink()
    assert can_practise(site, GUEST, "product") and exams.start(site, ANA, "exam")
