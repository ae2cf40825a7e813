"""A tick must mean that the answer can be marked, and a cross must say what to change."""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

from assignments._bank import Bank
from assignments._marking import mark
from assignments._notebook.exercise_cells import answer_code, check_code, exercise_cells
from assignments._notebook.handout import checks_source

BANK = Bank()


def complaint(exercise, lang="en", **answers):
    """What the check says of the model solution with these names replaced; empty if it passes."""
    variant, namespace = BANK.textbook(exercise), {}
    exec(f"{checks_source(lang)}\n{answer_code(variant, lang, 'solution')}", namespace)
    namespace |= answers
    try:
        exec(check_code(variant), namespace)
    except AssertionError as error:
        return str(error)
    return ""


def test_a_thousands_point_is_caught_before_handing_in():
    assert "escreva 1234" in complaint("rnn-parameter-count", "pt", n_parameters=1.541)
    assert not complaint("rnn-parameter-count", "pt", n_parameters=1541.0)
    assert "ponto decimal" not in answer_code(BANK.textbook("rnn-parameter-count"), "pt", "handout")


@pytest.mark.parametrize("text", ["Unit 2", " unit  2.", "(b) Unit 2", "b", "(a) Unit 2", "Unit", "Unit 3", 2])
@pytest.mark.parametrize("rule", [1, 2])
def test_the_check_and_the_marking_agree_on_an_options_own_text(text, rule):
    variant, namespace = replace(BANK.textbook("som-update"), rule=rule), {}
    exec(f"{checks_source('en')}\n{answer_code(variant, 'en', 'solution')}\nwinner = {text!r}", namespace)
    with suppress(AssertionError):
        exec(check_code(variant), namespace)
    is_read = mark(variant, {"winner": text}).parts[1].verdict != "malformed"
    assert ("winner" in namespace["checks"].passed) == is_read


def test_a_decimal_comma_is_explained():
    assert "números dados: 2; esperados: 1. Em Python" in complaint("som-neighbourhood", "pt", influence=(0, 329))


@pytest.mark.parametrize(
    "value",
    [
        [1, 2],
        (1.5, 2),
        np.ones((2, 1)),
        np.ones(2, "float32"),
        [1 + 0j, 2],
        [1j, 2],
        ["1", "2"],
        [1, None],
        [1, [2]],
        {},
    ],
    ids=repr,
)
def test_numbers_get_a_tick_exactly_when_they_can_be_marked(value):
    verdict = mark(BANK.textbook("som-update"), {"distances": value}).parts[0].verdict
    assert bool(complaint("som-update", distances=value)) == (verdict == "malformed")


@pytest.mark.parametrize("pack", [iter, lambda arrays: dict(enumerate(arrays)), lambda arrays: None, lambda a: a[0]])
def test_outputs_that_a_lesson_could_not_index_are_refused_with_advice(pack):
    assert "a tuple or list" in complaint("lm-clipping", clip_gradients=lambda *arrays: pack(arrays))


def test_an_error_quotes_the_students_line_and_not_numpys():
    def sampling_probabilities(o):
        return np.linalg.inv(o)

    said = complaint("lm-sampling", sampling_probabilities=sampling_probabilities)
    assert "LinAlgError" in said and said.endswith("return np.linalg.inv(o)")


@pytest.mark.parametrize("exercise", [entry.id for entry in BANK if entry.kind == "code"])
def test_a_check_fits_the_screen_and_does_not_stop_run_all(exercise):
    *_, check = exercise_cells(BANK.draw(exercise, 0), 1, 1, "en", "handout")
    assert max(map(len, check["source"].splitlines())) <= 100
    assert check["metadata"]["tags"] == ["raises-exception"]


def test_a_function_check_reports_every_wrong_output_in_short_numbers():
    variant = BANK.textbook("bptt")
    namespace = {"np": np}
    exec(variant.solution_code.replace("dz @ W_hh", "dz @ W_hh.T"), namespace)
    said = complaint("bptt", bptt=namespace["bptt"])
    assert re.findall(r"(\w+) should be", said) == ["dW_xh", "dW_hh", "db_h"]
    assert said.endswith("E, dW_hy, db_y.") and not re.search(r"\d{7}", said)
