import pytest

from assignments._messages import LANGUAGES
from grader._access.identity import GUEST
from grader._course.files import write_record
from grader._course.issued import Issued, Plan, plan_path, write_issued
from grader._quizzes import exams, practice
from tests.grader.site.helpers import ANA, BIA, configure, exam_table, factor, outcome, refused, reply


def progress(site, who):
    return {topic.id: (topic.answered, topic.score) for topic in practice.topics(site, who, "en") if topic.answered}


def solve(site, who, ticket, right=True):
    return practice.answer(site, who, ticket, reply(practice.question(site, who, ticket, "en"), right), "en")


def factors_served(site, who):
    return {factor(practice.question(site, who, f"tiny.{nonce}", "en")) for nonce in range(80)}


def test_a_guest_takes_the_chapter_quiz_in_any_language_and_leaves_no_trace(site):
    tickets = practice.chapter_quiz(site, GUEST)
    assert len(tickets) == 10
    for ticket in tickets:
        name = practice.question(site, GUEST, ticket, "en").fields[0].name
        reviews = [practice.answer(site, GUEST, ticket, {name: "a"}, lang) for lang in LANGUAGES]
        assert len({review.points for review in reviews}) == 1
        assert len({review.solution for review in reviews}) == 3
    assert progress(site, GUEST) == {}


def test_every_offered_exercise_can_be_asked_and_its_key_earns_the_points(site):
    for name in practice._offered(site, GUEST):
        variant = practice._variant(site, GUEST, f"{name}.0")
        typed = {part.name: part.typed(part.key, "pt") for part in variant.parts}
        review = practice.answer(site, GUEST, f"{name}.0", typed, "pt")
        assert review.points == review.question.max_points, name


def test_progress_counts_first_answers_and_finds_the_weakest(either_database, site, clock):
    review = solve(site, ANA, "product.1", right=False)
    assert (review.points, review.fields[0].diagnosis) == (0, "You added.")
    assert f"{factor(review.question) * 37.5:g}" in review.solution
    for ticket in ("product.1", "product.2", "f1.1"):
        clock.advance(1)
        solve(site, ANA, ticket)
    assert (progress(site, ANA), progress(site, BIA)) == ({"arithmetic": (2, 0.5), "colours": (1, 1)}, {})
    assert {practice.weakest_ticket(site, ANA).partition(".")[0] for _ in range(10)} <= {"product", "tiny"}
    assert not any(practice.next_ticket(site, ANA, "colours").startswith("f1.") for _ in range(10))


def test_only_the_latest_answers_are_remembered(site, clock, monkeypatch):
    monkeypatch.setattr(practice, "MAX_ANSWERS_KEPT", 3)
    for nonce in range(5):
        clock.advance(1)
        solve(site, ANA, f"product.{nonce}", right=nonce > 1)
    assert progress(site, ANA) == {"arithmetic": (3, 1)}


def test_unreadable_and_blank_answers_spend_nothing(site):
    assert practice.question(site, ANA, "product.1", "en", {"x": "1/4"}).fields[0].read_as == "$0.25$"
    assert practice.question(site, ANA, "product.1", "en", {"x": "9^9^9^9"}).fields[0].problem
    assert outcome(practice.answer, site, ANA, "product.1", {"x": "ten"}, "en") == "unreadable"
    assert outcome(practice.answer, site, ANA, "product.1", {"x": " "}, "en") == "blank"
    assert progress(site, ANA) == {}


def test_an_exam_variant_is_withheld_before_and_after_it_is_issued(site):
    usual = factors_served(site, ANA)
    configure(site, exam_table("attempts = 4", ["tiny"]))
    before, sat = factors_served(site, ANA), set()
    for _ in range(4):
        attempt = exams.start(site, ANA, "exam").id
        sat.add(factor(exams.question(site, ANA, attempt, 1, "en")))
        exams.submit(site, ANA, attempt)
    assert len(sat & usual) > 1
    assert before == usual - sat
    configure(site, "")
    assert factors_served(site, ANA) == usual - sat


def test_an_assignments_variant_is_withheld_before_its_release(site):
    usual = factors_served(site, ANA)
    configure(site, '[assignments.hw]\nexercises = ["tiny"]')
    hers = site.course.bank.draw("tiny", site.course.seed("ana", "hw", "tiny")).given.a
    assert usual - factors_served(site, ANA) == {hers}


def test_an_exam_question_with_few_variants_is_reserved(site, monkeypatch):
    monkeypatch.setattr("grader._access.site.EXERCISES_CHECK_SECONDS", 0)
    logic = site.root / "exercises/tiny/exercise.py"
    logic.write_text(logic.read_text().replace('name="x",', 'name="x", few_variants="only six",'))
    assert practice.question(site, GUEST, "tiny.1", "en").title == "Product"
    configure(site, exam_table(questions=["tiny"]))
    assert outcome(practice.question, site, GUEST, "tiny.1", "en") == "no-question"


def test_a_notebooks_variant_is_withheld_by_what_it_says_not_by_its_seed(site):
    usual = factors_served(site, ANA)
    hers = {"exercise": "tiny", "given": {"a": min(usual), "unseen": -1}, "order": {}, "cases": {}, "examples": {}}
    write_record(plan_path(site.root, "hw"), vars(Plan("en", "# Homework", {})))
    write_issued(site.root, Issued("hw", "ana", "0" * 16, "en", [hers, site.course.bank.draw("f1", 0).stored()], {}))
    assert factors_served(site, ANA) == usual - {min(usual)}
    assert outcome(practice.question, site, ANA, "f1.1", "en") == "no-question"
    assert practice.question(site, BIA, "f1.1", "en").title == "Fact"


@pytest.mark.parametrize("who", [GUEST, ANA])
def test_reserved_questions_are_served_to_nobody_even_with_an_old_ticket(site, who):
    ticket = practice.next_ticket(site, who, "colours")
    configure(site, exam_table(questions=["product", "chapter-03", "f1", "f2", "f3", "f4"]))
    assert outcome(practice.answer, site, who, ticket, {}, "en") == "no-question"
    assert outcome(practice.next_ticket, site, who, "colours") == "no-practice"
    assert len(practice.chapter_quiz(site, who)) == 9
    assert practice.question(site, who, "product.1", "en").title == "Product"
    configure(site, exam_table("reserve = true\nonline = false", ["product"]))
    with refused("no-question"):
        practice.question(site, who, "product.1", "en")


def test_made_up_tickets_and_broken_exercises(site):
    (site.root / "exercises/tiny/exercise.py").write_text("1 +")
    for ticket in ("", "product", "product.", "../product.1", "product.\0", "tiny.1", "product." + "1" * 99):
        assert outcome(practice.question, site, ANA, ticket, "en") == "no-question"
    assert practice.next_ticket(site, ANA, "arithmetic").startswith("product.")


def test_skipping_goes_through_the_whole_topic_before_it_repeats(site):
    for _ in range(10):
        shown = []
        for _ in range(12):
            shown.append(practice.exercise_of(practice.next_ticket(site, GUEST, "colours", shown)))
        assert sorted(shown[:4]) == ["f1", "f2", "f3", "f4"]
        assert all(len(set(shown[i : i + 3])) == 3 for i in range(10))
