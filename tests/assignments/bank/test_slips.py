"""Slips typed into the bank's model solutions, and what they earn under each marking rule."""

import copy
import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from assignments._bank import Bank
from assignments._diagnosis.feedback_text import diagnosis_text
from assignments._diagnosis.findings import Finding
from assignments._marking import mark
from assignments._messages import LANGUAGES

BANK = Bank()
ZERO_START = ("hs, zs = [np.full(", "hs, zs = [0 * np.full(")
SLOPE_AT_H = ("z, y, o = zs[t]", "z, y, o = hs[t + 1]")
NO_AXIS = (".sum(axis=-1, keepdims=True)", ".sum()")


def specified(exercise, **fields):
    variant = BANK.draw(exercise, 0)
    return replace(variant, given=replace(variant.given, **fields))


def marked(variant, *edits, source=None):
    source, namespace = source or variant.solution_code, {"np": np}
    for right, wrong in edits:
        assert right in source
        source = source.replace(right, wrong)
    exec(source, namespace)
    return mark(variant, {part.name: part.kind.fetch(part, namespace[part.name], copy.copy) for part in variant.parts})


@pytest.mark.parametrize(
    ("edits", "mistakes", "earned", "earned_before"),
    [
        ([ZERO_START], {"starts-at-zero"}, 3, 0),
        ([("n = B", "n = T")], {"wrong-divisor"}, 3, 0),
        ([("future = dz @ W_hh", "future = 0")], {"ignores-future"}, 1, 2),
        ([SLOPE_AT_H], {"slope-at-state"}, 2, 2),
        ([("dz.T @ hs[t]", "dz.T @ hs[1:][t - 1]")], {"previous-state-wraps"}, 10 / 3, 10 / 3),
        ([("(1 / (1 + z**2))", "(1 - hs[t + 1] ** 2)")], {"slope-of-another-activation"}, 2, 2),
        ([("dW_xh +=", "dW_xh ="), ("dW_hy +=", "dW_hy =")], {"overwrites-gradient"}, 8 / 3, 8 / 3),
        ([ZERO_START, SLOPE_AT_H], {"starts-at-zero", "slope-at-state"}, 1.5, 0),
        (
            [ZERO_START, ("return E / n, dW_xh / n,", "return dW_xh / n, E / n,")],
            {"starts-at-zero", "outputs-in-other-order"},
            2.25,
            0,
        ),
        ([ZERO_START, ("dz @ W_hh", "dz @ W_hh / 7")], {"starts-at-zero"}, 0, 0),
    ],
)
def test_slips_in_bptt(edits, mistakes, earned, earned_before):
    variant = specified("bptt", activation="arctan", output="identity", start=0.4, divisor="B")
    new, old = marked(variant, *edits), marked(replace(variant, rule=1), *edits)
    assert set(new.mistakes) == set(old.mistakes) == mistakes
    assert (new.earned, old.earned) == pytest.approx((earned, earned_before))


@pytest.mark.parametrize("exercise", ["rnn-forward", "rnn-last-state", "bptt", "truncated-bptt"])
def test_one_slip_is_named_in_every_exercise_built_on_the_forward_pass(exercise):
    variant = specified(exercise, output="softmax")
    assert marked(variant, ("np.full(", "0 * np.full(")).mistakes == ("starts-at-zero",)
    if exercise != "rnn-last-state":  # which takes one example at a time
        assert marked(variant, NO_AXIS).mistakes == ("softmax-without-axis",)


def test_a_state_that_is_not_reset_and_the_step_from_which_a_sequence_is_wrong():
    variant = BANK.draw("rnn-last-state", 0)
    start = f"h = np.full(len(b_h), {variant.given.start})"
    leaking = marked(variant, (start, "pass"), ("predictions = []", f"predictions = []; {start}"))
    assert leaking.mistakes == ("state-leaks-across-examples",)
    variant = BANK.draw("rnn-forward", 0)
    (part,) = marked(variant, ("+ b_h\n", "+ b_h + 0.3 * t\n")).parts
    assert "`H` is right at first, and goes wrong at step 2" in diagnosis_text(variant, [part.diagnosis], "en")


def test_a_classmates_specification_is_recognised_and_earns_nothing():
    own = specified("bptt", activation="arctan", output="sigmoid", start=0.4, divisor="B")
    theirs = specified("bptt", activation="softsign", output="sigmoid", start=-0.65, divisor="B")
    result = marked(own, source=theirs.solution_code)
    assert (result.mistakes, result.earned) == (("other-specification",), 0)


@pytest.mark.parametrize("exercise", [entry.id for entry in BANK if entry.runs_code])
def test_every_slip_runs_has_words_and_starts_from_the_reference(exercise):
    for variant in (BANK.draw(exercise, seed) for seed in range(6)):
        for part in (part for part in variant.parts if part.definition.flawed):
            assert part.kind.credit(part.worked(part.definition.flawed(part.given, frozenset())), part.key) == 1
    for part in variant.parts:
        for slip in part.definition.slips:
            with np.errstate(all="ignore"):
                part.kind.results(part.definition.flawed(part.given, frozenset([slip])), part.cases[:1])
            assert all(variant.text(f"mistake {slip.partition('/')[0]}", lang) for lang in LANGUAGES), slip


def verdicts(variant, **answers):
    """Of the last part answered, under the first rule and the newest."""
    marks = (mark(replace(variant, rule=rule), answers).parts for rule in (1, 2))
    return [next(part.verdict for part in parts if part.name == list(answers)[-1]) for parts in marks]


def test_a_value_near_zero_is_followed_unless_it_follows_from_a_zero():
    variant = specified("rnn-step", W_hy=((2, 1),), b_y=-0.256)
    assert verdicts(variant, h_1=[-0.178, 0.617], o_1=0.005) == ["wrong", "follow-through"]
    assert verdicts(variant, z_1=[0, 0], h_1=[0, 0]) == ["wrong", "wrong"]


def test_a_mistake_is_found_from_what_it_leads_to_and_told_with_its_part():
    variant = BANK.textbook("lm-perplexity")
    mean = np.mean([0.5, 0.8, 0.2, 0.4])
    result = mark(variant, {"mean_cross_entropy": -np.log(mean), "text_perplexity": 1 / mean})
    assert [(part.earned, part.mistake) for part in result.parts] == [(0, "averages-probabilities"), (1, None)]
    text = diagnosis_text(variant, [part.diagnosis for part in result.parts], "en", [p.name for p in result.parts])
    assert text.startswith("`mean_cross_entropy`: ")


def test_a_right_output_is_not_blamed_on_two_mistakes_that_cancel():
    variant = specified("bptt", divisor="B * T")
    (part,) = marked(variant, ("return E / n,", "return E / B * T,")).parts
    assert part.diagnosis.explanations == ((Finding("wrong-factor", ("E",), "times-too-large", ("T * T",)),),)


def test_signs_reversed_or_dropped_are_both_told_where_both_fit():
    variant = specified("som-radius-limits", w=(4, 19, 16, 15), x=1, eta=0.4)
    assert mark(variant, {"shift_wide": [1.2, 7.2, 6, 5.6]}).mistakes == ("moves-away", "signs-dropped")
    some_negative = specified("som-radius-limits", w=(3, 20, 18, 7), x=12, eta=0.6)
    assert mark(some_negative, {"shift_wide": [5.4, 4.8, 3.6, 3]}).mistakes == ("moves-away", "signs-dropped")


def test_a_count_that_is_one_off_and_a_mix_up_are_both_told_where_both_fit():
    variant = specified("som-two-spaces", rows=4, cols=5, d=11, unit=13)
    assert set(mark(variant, {"position": divmod(13, 4)}).mistakes) == {"given-off-by-one", "mixes-up-givens"}


def test_a_position_is_not_said_to_have_the_wrong_sign():
    variant = specified("lm-shifted-labels", text="probabilistic", vocabulary="saoprbilct", K=4, window=2)
    assert "wrong-sign-of-a-term" not in mark(variant, {"window_inputs": [4, 2, 5, 1]}).mistakes


def test_labels_are_followed_from_any_window():
    variant = specified("lm-shifted-labels", text="understanding", vocabulary="undersatig", K=4)
    first = {"window_inputs": [0, 1, 2, 3]}
    assert verdicts(variant, **first, window_labels=[1, 2, 3, 4]) == ["wrong", "follow-through"]
    assert verdicts(variant, **first, window_labels=[0, 1, 2, 3]) == ["wrong", "wrong"]


@pytest.mark.parametrize("text", ["Unit 2", " unit  2.", "(b) Unit 2", "Unidade 2"])
def test_an_options_own_text_is_accepted(text):
    variant = specified("som-update", x=(0, 0, 0), w1=(1, 1, 1), w2=(0.1, 0.1, 0.1))
    assert verdicts(variant, winner=text) == ["malformed", "right"]
    assert verdicts(variant, winner="Unit 1") == ["malformed", "wrong"]
    assert verdicts(variant, winner="(a) Unit 2") == verdicts(variant, winner="Unit") == ["malformed", "malformed"]


@pytest.mark.slow
def test_model_written_answers_are_diagnosed_and_the_right_ones_pass():
    benchmark = runpy.run_path(Path(__file__).parents[3] / "benchmarks/diagnosis.py")
    found = [benchmark["outcome"](row, mark(v, answers), answers) for row, v, answers in benchmark["answered"]("seen")]
    assert found.count("right, and passed") == 60 and "wrong, but passed" not in found
    assert found.count("diagnosed") >= 475
