import json
from dataclasses import replace

import numpy as np
import pytest

from assignments._errors import InputError
from assignments._marking import Marked, PartMark, mark
from assignments._variant import FIRST_RULE
from tests.assignments.authoring import CHAIN, FUNCTION, FUNCTION_SOLUTION, PRODUCT, write

DIVIDED = """
exercise = Exercise(**book, parts={
    "first": Part(answer=Numeric(decimals=2), solve=lambda g: g.b / g.a, mistakes={"inverts": lambda g: g.a / g.b}),
    "second": Part(answer=Numeric(decimals=2), solve=lambda g: g.a**2 / g.b,
        follow=lambda g, earlier: g.a / earlier["first"]),
})
"""


@pytest.fixture
def chain(tmp_path):
    return write(tmp_path, CHAIN).textbook("sample")  # ratio 70/3, side "b", scaled (2333.33, 5, 0)


@pytest.mark.parametrize(
    ("ratio", "side", "scaled", "verdicts", "earned", "mistakes"),
    [
        (23.33, "b", [2333.33, 5, 0], "right right right", 4, ()),
        (23.33, "b", [2333, 5, 0], "right right follow-through", 4, ()),
        (23.33, "a", [2333.33, -5, 0], "right wrong follow-through", 3, ("swaps",)),
        (23.33, "a", [2333.33, 5, 0], "right wrong right", 3, ("swaps",)),
        (0.04, "b", [4, 5, 0], "wrong right follow-through", 3, ("inverts",)),
        (0.04, "b", [4.29, 5, 0], "wrong right follow-through", 3, ("inverts",)),
        (9, "b", [900, 1, 0], "wrong right partial", 1 + 4 / 3, ()),
        (23.33, "b", [1, 5, 1], "right right partial", 2 + 2 / 3, ()),
        (None, " ", [900, 1, 1], "blank blank wrong", 0, ()),
        ("two", "z", ..., "malformed malformed blank", 0, ()),
        (0, "a", [0, 0, 0], "wrong wrong wrong", 0, ("swaps",)),
    ],
)
def test_one_slip_costs_points_once(chain, ratio, side, scaled, verdicts, earned, mistakes):
    marked = mark(chain, {"ratio": ratio, "side": side, "scaled": scaled})
    assert " ".join(part.verdict for part in marked.parts) == verdicts
    assert (marked.earned, marked.points, marked.mistakes) == (pytest.approx(earned), 4, mistakes)


def test_an_unrounded_right_answer_is_followed_beside_an_undiagnosed_wrong_one(tmp_path):
    variant = write(
        tmp_path, CHAIN.replace('"swaps": lambda g: "left"', "").replace("else -5", "else -len(earlier['side'])")
    ).textbook("sample")
    assert mark(variant, {"ratio": 23.33, "side": "a", "scaled": [2333.33, -len("left"), 0]}).earned == 3


def test_following_a_zero_to_a_zero_earns_nothing(tmp_path):
    variant = write(tmp_path, CHAIN.replace('5 if earlier["side"] == "right" else -5', "0")).textbook("sample")
    assert mark(variant, {"ratio": 0, "scaled": [0, 0, 0]}).earned == 0
    assert mark(variant, {"ratio": 0, "side": "a", "scaled": [0, 0, 0]}).earned == 0


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        (9, 3 / 9, "follow-through"),
        (0.04, 3 / 0.04, "follow-through"),
        (0.04, 70, "follow-through"),  # the mistake 3/70, unrounded
        (0.05, 70, "follow-through"),
        (9, 70, "wrong"),
        (0, 70, "wrong"),
    ],
)
def test_a_later_part_follows_the_givens_and_the_earlier_answer(tmp_path, first, second, verdict):
    variant = write(tmp_path, DIVIDED).textbook("sample")
    assert mark(variant, {"first": first, "second": second}).parts[1].verdict == verdict


def test_an_answer_rounded_to_zero_is_followed_from_what_was_meant(tmp_path):
    variant = write(tmp_path, DIVIDED.replace("decimals=2", "decimals=1")).textbook("sample")
    assert mark(variant, {"first": 0, "second": 70}).parts[1].verdict == "follow-through"


def verdicts_of(variant, first, second):
    return " ".join(part.verdict for part in mark(variant, {"first": first, "second": second}).parts)


def test_a_zero_is_followed_from_a_worked_answer_only_under_the_newest_rule(tmp_path):
    variant = write(tmp_path, DIVIDED.replace('g.a / earlier["first"]', 'earlier["first"] % 9')).textbook("sample")
    assert [verdicts_of(variant, first, 0) for first in (9, 0)] == ["wrong follow-through", "wrong wrong"]
    assert verdicts_of(replace(variant, rule=FIRST_RULE), 9, 0) == "wrong wrong"


def test_a_variant_issued_under_the_first_rule_keeps_that_rules_follow_through(tmp_path):
    older = 'first_rule_follow=lambda g, earlier: earlier["first"] + 1, follow='
    for logic, followed in ((DIVIDED, 0.33), (DIVIDED.replace("follow=", older), 10)):  # from 9: 3 / 9, or 9 + 1
        variant = write(tmp_path, logic).textbook("sample")
        assert verdicts_of(replace(variant, rule=FIRST_RULE), 9, followed) == "wrong follow-through"
        assert verdicts_of(variant, 9, 0.33) == "wrong follow-through"


def test_a_generally_diagnosed_answer_is_still_followed_beside_an_unrounded_right_one(tmp_path):
    logic = """exercise = Exercise(**book, parts={
        "ratio": Part(answer=Numeric(decimals=2), solve=lambda g: g.b / g.a),
        "size": Part(answer=Numeric(decimals=2), solve=lambda g: g.b / 8),
        "total": Part(answer=Numeric(decimals=2), solve=lambda g: 100 * g.b / g.a + g.b / 8,
            follow=lambda g, earlier: 100 * earlier["ratio"] + earlier["size"])})"""
    marked = mark(write(tmp_path, logic).textbook("sample"), {"ratio": 23.33, "size": -8.75, "total": 2324.58})
    assert (marked.mistakes, marked.earned) == (("opposite-sign",), 2)  # 7000 / 3 - 8.75


@pytest.mark.parametrize(("first", "verdict"), [([5.25, 8], "wrong"), ([5.25, 1], "partial")])
def test_a_later_parts_known_mistake_explains_the_one_wrong_answer_before_it(tmp_path, first, verdict):
    logic = """exercise = Exercise(**book, parts={
        "given": Part(answer=Numeric(whole=True), solve=lambda g: g.a),
        "first": Part(answer=Numeric(decimals=2), solve=lambda g: [g.b / g.a, 1]),
        "second": Part(answer=Numeric(decimals=2), solve=lambda g: 2 * g.b / g.a, mistakes={"adds": lambda g: 10.5},
            follow=lambda g, earlier: 2 * earlier["first"][0])})"""
    marked = mark(write(tmp_path, logic).textbook("sample"), {"given": 3, "first": first, "second": 10.5})
    found = [(part.verdict, part.mistake) for part in marked.parts]
    assert found == [("right", None), (verdict, "adds"), ("follow-through", None)]


def test_an_options_words_stand_for_its_letter_only_under_the_newest_rule(tmp_path):
    logic = 'exercise = Exercise(**book, answer=Choice(("up", "down")), solve=lambda g: "down")'
    words = "# Way\n## prompt\nWhich?\n## option up\n{}\n## option down\n{}\n"
    variant = write(tmp_path, logic, words.format("Rises", "Falls"), pt_md=words.format("Sobe", "Desce")).draw(
        "sample", 1
    )
    found = [mark(variant, {"sample": typed}).parts[0].verdict for typed in ("falls", "Desce", "Sobe", "sideways")]
    assert found == ["right", "right", "wrong", "malformed"]
    assert mark(replace(variant, rule=FIRST_RULE), {"sample": "falls"}).parts[0].verdict == "malformed"


def test_an_answer_of_the_wrong_shape_earns_the_share_that_the_author_gave_its_mistake(tmp_path):
    logic = """exercise = Exercise(**book, answer=Numeric(whole=True), points=2, shares={"transposed": 0.25},
        solve=lambda g: [[g.a, g.b, 5], [1, 2, 4]])"""
    (part,) = mark(write(tmp_path, logic).textbook("sample"), {"sample": [[3, 1], [70, 2], [5, 4]]}).parts
    assert (part.verdict, part.earned) == ("partial", 0.5)


def test_a_whole_answer_can_be_followed_as_an_index(tmp_path):
    variant = write(tmp_path, DIVIDED.replace('g.a / earlier["first"]', '(5, 6, 7)[earlier["first"]]'))
    assert mark(variant.textbook("sample"), {"first": "2.0", "second": 7}).earned == 1


def test_an_unreadable_answer_is_explained_in_the_students_language(chain):
    assert "formato" in mark(chain, {"scaled": [1, 2]}, "pt").parts[2].message


def test_the_recorded_score_is_rounded_and_never_over_the_maximum():
    assert Marked((PartMark("x", 3, 1, "partial"),)).out_of(2) == 0.6667
    assert Marked((PartMark("x", 3, 3, "right"),)).out_of(2 / 3) == 2 / 3


def test_a_written_answer_waits_for_a_person(tmp_path):
    variant = write(tmp_path, "exercise = Exercise(answer=Written(), points=2)").textbook("sample")
    assert mark(variant, {"sample": "Because."}).parts == (PartMark("sample", 2, 0, "unmarked"),)
    assert mark(variant, {"sample": ""}).parts[0].verdict == "blank"


def test_a_broken_key_is_an_error_and_not_the_students_fault(tmp_path):
    stored = write(tmp_path, PRODUCT).draw("sample", 1).stored()
    variant = write(tmp_path, PRODUCT.replace("g.a * g.b", "int('x')")).restore(stored)
    with pytest.raises(ValueError, match="invalid literal"):
        mark(variant, {"sample": 3})


def test_as_multiple_choice_the_mistakes_are_the_distractors(tmp_path):
    bank = write(tmp_path, PRODUCT)
    right = set()
    for seed in range(20):
        variant = bank.restore(bank.draw("sample", seed, as_choice=True).stored())
        a, b = variant.given.a, variant.given.b
        marks = {float(x.value): mark(variant, {"sample": x.letter}).parts[0] for x in variant.parts[0].options}
        assert {value: (m.earned, m.mistake) for value, m in marks.items()} == {
            a * b: (1, None),
            a + b: (0, "adds"),
            a * a: (0, "squares"),
        }
        right.add(variant.parts[0].typed(variant.parts[0].key, "en"))
    assert right == {"a", "b", "c"}


def test_a_draw_that_hides_a_mistake_or_lets_zero_pass_is_drawn_again(tmp_path):
    bank = write(tmp_path, "book['draw'] = lambda rng: Given(*rng.integers(0, 4, 2))\n" + PRODUCT)
    drawn = {(variant.given.a, variant.given.b) for variant in (bank.draw("sample", seed) for seed in range(200))}
    assert drawn == {(1, 2), (1, 3), (2, 1), (2, 3), (3, 1), (3, 2)}


def test_marks_come_from_the_stored_numbers_and_todays_solver(tmp_path):
    issued = write(tmp_path, PRODUCT).draw("sample", 5)
    fixed = write(tmp_path, "book['draw'] = lambda rng: Given(1, 1)\n" + PRODUCT.replace("g.a * g.b", "g.a * g.b + 1"))
    assert fixed.restore(issued.stored()).parts[0].key == issued.given.a * issued.given.b + 1


@pytest.mark.parametrize(("old", "new"), [('"side"', '"hand"'), ('"left"', '"port"')])
def test_an_edit_that_breaks_issued_variants_is_refused(tmp_path, old, new):
    stored = write(tmp_path, CHAIN).draw("sample", 5).stored()
    with pytest.raises(InputError, match="no longer fits"):
        write(tmp_path, CHAIN.replace(old, new)).restore(stored)


def test_hidden_cases_survive_storage_and_differ_from_the_example(tmp_path):
    bank = write(tmp_path, FUNCTION, solution_jinja=FUNCTION_SOLUTION)
    drawn = bank.draw("sample", 2)
    variant = bank.restore(json.loads(json.dumps(drawn.stored())))
    part, g = variant.parts[0], variant.given
    assert all(np.array_equal(x[0], y[0]) for x, y in zip(part.cases, drawn.parts[0].cases, strict=True))
    assert len(part.examples) == 1 and not np.array_equal(part.examples[0][0], part.cases[0][0])
    marked = mark(variant, {"scale": [(g.a * X + g.b, X.sum()) for X, _ in part.cases]})
    assert (marked.earned, marked.mistakes) == (3, ("never-flips",))
