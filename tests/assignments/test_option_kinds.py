"""Select all, ordering and short text: credit, reading and diagnosis."""

from itertools import chain, combinations, permutations

import pytest
from scipy import stats

from assignments import Ordering, SelectAll, ShortText
from assignments._bank import Bank
from assignments._marking import mark
from assignments._notebook.exercise_cells import check_code
from assignments._verify.answering import _complaint, _run
from tests.assignments.authoring import write

BANK = Bank()
NAMES = tuple("pqrst")
SUBSETS = list(chain.from_iterable(combinations(NAMES, size) for size in range(1, 6)))


def marked(variant, answer):
    (part,) = variant.parts
    return mark(variant, {part.name: answer}).parts[0]


def letters(variant, names):
    return ", ".join("abcde"[variant.parts[0].order.index(name)] for name in names)


@pytest.mark.parametrize("key", [NAMES[:size] for size in range(1, 5)])
def test_only_the_key_earns_everything_and_ticking_everything_earns_nothing(key):
    kind = SelectAll(NAMES)
    assert kind.credit(NAMES, key) == 0
    assert [answer for answer in SUBSETS if kind.credit(answer, key) == 1] == [key]


def test_a_missed_option_and_a_wrong_tick_each_cost_their_share():
    answers = ("p", "pqr", "pr", "r")
    assert [SelectAll(NAMES).credit(tuple(x), ("p", "q")) for x in answers] == pytest.approx([1 / 2, 2 / 3, 1 / 6, 0])


def test_a_single_right_option_is_marked_by_the_same_rule():
    assert [SelectAll(NAMES).credit(tuple(answer), ("p",)) for answer in ("p", "pq", "q")] == [1, 0.75, 0]


@pytest.mark.parametrize("key", [(), NAMES])
def test_a_followed_key_of_no_option_or_of_all_gives_all_or_nothing(key):
    assert [SelectAll(NAMES).credit(answer, key) for answer in (key, ("p",))] == [1, 0]


def test_solved_names_become_the_key_unless_they_cannot_be_one():
    assert SelectAll(NAMES).value({"s", "p"}) == ("p", "s") and SelectAll(("up", "down")).value("up") == ("up",)
    kind = Ordering(("p", "q", "r"))
    for solved in ({"p", "q", "r"}, ["p", "q"], ["p", "q", "q"]):
        with pytest.raises(ValueError, match="not an order"):
            kind.value(solved)


def ticking(root, right):
    logic = f"""
        from assignments import SelectAll
        exercise = Exercise(**book, answer=SelectAll({NAMES}, shuffle=False), solve=lambda g: {list(right)},
            mistakes={{"adds": lambda g: ["p", "q", "r"], "squares": lambda g: ["p", "q", "r", "s"]}})"""
    return write(root, logic).textbook("sample")


def test_ticks_are_marked_and_the_largest_mistake_that_they_make_is_named(tmp_path):
    variant = ticking(tmp_path, "pq")
    found = [marked(variant, answer) for answer in ("b, a", "abc", "abcd", "a")]
    assert [each.earned for each in found] == pytest.approx([1, 2 / 3, 1 / 3, 1 / 2])
    assert [each.diagnosis.mistakes for each in found] == [(), ("adds",), ("squares",), ()]
    assert found[-1].diagnosis.explanations == ()
    (part,) = variant.parts
    assert (part.typed(("q", "p"), "en"), part.kind.right_options(part)) == ("a, b", ("p", "q"))
    assert [part.kind.misjudging(option, part.key) for option in "qr"] == [("p",), ("p", "q", "r")]
    assert [part.kind.can_be_sent(part, text) for text in ("c", "f")] == [True, False]


@pytest.mark.parametrize(("right", "fair"), [("", False), ("p", True), ("pqrt", True), ("pqrst", False)])
def test_a_fair_draw_has_a_right_option_and_a_wrong_one(tmp_path, right, fair):
    (part,) = ticking(tmp_path, right).parts
    assert (part.kind.unfairness(part) is None) == fair


def test_an_order_is_typed_in_order_and_an_unreadable_one_is_explained():
    variant = BANK.draw("training-step-order", 0)
    (part,) = variant.parts
    assert part.typed(part.key, "en") == letters(variant, part.key)
    assert marked(variant, letters(variant, part.key).replace(",", " →")).earned == 1
    assert "a, b, c, d, e" in marked(variant, "a, b").message


def test_an_order_earns_kendalls_tau():
    for order in permutations(NAMES):
        tau = stats.kendalltau(range(5), [NAMES.index(name) for name in order]).statistic
        assert Ordering(NAMES).credit(order, NAMES) == pytest.approx(max(tau, 0))


def test_the_order_shown_is_worth_nothing_and_little_backwards():
    for variant in [BANK.textbook("training-step-order"), *(BANK.draw("training-step-order", n) for n in range(30))]:
        assert marked(variant, "abcde").earned == 0 and marked(variant, "edcba").earned <= 1 / 3


@pytest.mark.parametrize("exercise", ["which-gradients-vanish", "training-step-order"])
def test_the_visible_check_passes_just_what_can_be_read(exercise):
    variant = BANK.draw(exercise, 0)
    (part,) = variant.parts
    right = part.typed(part.key, "en").split(", ")
    good = [right, tuple(right), *(gap.join(right) for gap in ("", " ", "，", "、", "; ")), str(right).upper()]
    bad = ["a, a", "a-c", "z", 3, [1, 2], [], "a and b", {"a": 1}]
    checks = compile(check_code(variant), "checks", "exec")
    assert {marked(variant, answer).verdict for answer in good} == {"right"}
    assert {marked(variant, answer).verdict for answer in bad} == {"malformed"}
    assert [answer for answer in good + bad if _complaint(checks, _run(f"{part.name} = {answer!r}"))] == bad


def test_a_mistake_is_named_beside_another_error():
    variant = BANK.draw("training-step-order", 0)
    near = marked(variant, letters(variant, ["forward", "loss", "backward", "update", "clip"]))
    also = marked(variant, letters(variant, ["forward", "backward", "loss", "update", "clip"]))
    other = marked(variant, letters(variant, ["forward", "backward", "loss", "clip", "update"]))
    assert [(x.earned, x.mistake) for x in (near, also, other)] == [
        (0.8, "clips-too-late"),
        (0.6, "clips-too-late"),
        (0.8, None),
    ]


def test_a_reversed_or_scrambled_order_is_not_given_a_mistake_that_it_merely_contains():
    variant = BANK.draw("training-step-order", 0)
    backwards = marked(variant, letters(variant, ["update", "clip", "backward", "loss", "forward"]))
    scrambled = marked(variant, letters(variant, ["update", "clip", "loss", "backward", "forward"]))
    assert [(x.earned, x.diagnosis.mistakes) for x in (backwards, scrambled)] == [(0, ("reversed",)), (0, ())]
    assert "reverse order" in variant.text("mistake reversed", "en")


def test_two_mistakes_are_both_named():
    variant = BANK.draw("training-step-order", 0)
    both = marked(variant, letters(variant, ["loss", "forward", "backward", "update", "clip"]))
    assert both.diagnosis.mistakes == ("clips-too-late", "loss-first") and both.diagnosis.complete


def test_the_weights_that_vanish_are_those_below_one_in_size():
    for variant in (BANK.draw("which-gradients-vanish", seed) for seed in range(20)):
        weights = dict(zip(variant.parts[0].kind.options, variant.given.weights, strict=True))
        assert marked(variant, letters(variant, [n for n, w in weights.items() if abs(w**500) < 1e-9])).earned == 1
        signed = marked(variant, letters(variant, [name for name, w in weights.items() if w < 1]))
        assert signed.earned < 1 and signed.mistake == "counts-every-negative"


@pytest.mark.parametrize(
    ("key", "answer", "credit"),
    [
        ("cross-entropy", ' "Cross  Entropy." ', 1),
        ("k-means", "KMeans", 1),
        ("regressão", "REGRESSAO", 1),
        ("困惑度", "“困惑度”。", 1),
        ("L2", "ｌ 2", 1),
        ("L2", "L1", 0),
        ("C++", "C", 0),
        ("-1", "1", 0),
        ("0.5", "05", 0),
        (".5", "5", 0),
        ("1-2", "12", 0),
        ("1 2", "12", 0),
        ("lasso", "lasso or ridge", 0),
    ],
)
def test_short_text_forgives_how_it_is_typed_and_no_more(key, answer, credit):
    kind = ShortText()
    assert kind.credit(kind.accept(answer, None, "en"), kind.value(key)) == credit


def test_short_text_takes_any_language_and_shows_the_students():
    variant = BANK.draw("name-the-score", 0)
    assert [variant.key_text(variant.parts[0], lang) for lang in ("en", "zh")] == ["perplexity", "困惑度"]
    assert marked(variant, "Perplexidade").verdict == "right"
    assert marked(variant, "cross entropy").mistake == "stops-before-exponential"
    assert marked(variant, ["perplexity", "entropy"]).verdict == "malformed"
