"""What is drawn, stored and shown."""

import json

import numpy as np
import pytest

from assignments._errors import InputError
from assignments._marking import mark
from tests.assignments.authoring import CHAIN, FUNCTION, FUNCTION_SOLUTION, PRODUCT, write

CHAIN_WORDS = """\
# Chain
## prompt
Take << a >> and << b >>.
## part ratio
Divide.
## part side
Which?
## option left
Port
## option right
Starboard
## solution
It is << key.ratio | fixed(1) >>.
"""


def test_a_seed_always_gives_the_same_variant(tmp_path):
    bank = write(tmp_path, FUNCTION, solution_jinja=FUNCTION_SOLUTION)
    assert bank.draw("sample", 1).stored() == bank.draw("sample", 1).stored() != bank.draw("sample", 2).stored()
    assert bank.textbook("sample").stored() == bank.textbook("sample").stored()


@pytest.mark.parametrize(("shuffle", "firsts"), [("", {"a", "b", "c", "d", "e"}), ("shuffle=False", {"a"})])
def test_options_are_shuffled_unless_told_not_to_and_never_in_the_textbook(tmp_path, shuffle, firsts):
    bank = write(tmp_path, f"exercise = Exercise(answer=Choice(tuple('abcde'), {shuffle}), solve=lambda g: 'c')")
    variants = [bank.restore(bank.draw("sample", seed).stored()) for seed in range(30)]
    assert {variant.parts[0].order[0] for variant in variants} == firsts
    assert bank.textbook("sample").parts[0].order == tuple("abcde")
    for variant in variants:
        assert mark(variant, {"sample": "abcde"[variant.parts[0].order.index("c")]}).earned == 1


def test_only_a_part_with_mistakes_becomes_a_choice_and_only_when_asked(tmp_path):
    bank = write(tmp_path, CHAIN)
    for as_choice, counts in [(False, [0, 2, 0]), (True, [2, 2, 0])]:
        variant = bank.restore(bank.draw("sample", 1, as_choice).stored())
        assert [len(part.options) for part in variant.parts] == counts


def test_a_choice_has_at_most_four_distractors(tmp_path):
    slips = "{f'slip{n}': lambda g, n=n: n for n in range(2, 9)}"
    bank = write(tmp_path, f"exercise = Exercise(answer=Numeric(whole=True), solve=lambda g: 1, mistakes={slips})")
    assert len(bank.draw("sample", 1, as_choice=True).parts[0].options) == 5


def test_a_mistake_that_cannot_be_made_does_not_stop_a_draw(tmp_path):
    variant = write(tmp_path, PRODUCT.replace("g.a**2", "None")).draw("sample", 1)
    assert list(variant.parts[0].mistakes) == ["adds"]


def test_an_exercise_with_no_fair_variant_says_why(tmp_path):
    with pytest.raises(InputError, match=r"no fair variant.*squares"):
        write(tmp_path, PRODUCT.replace("g.a**2", "g.b + g.a")).draw("sample", 1)


def test_a_distractor_that_was_issued_must_be_kept(tmp_path):
    stored = write(tmp_path, PRODUCT).draw("sample", 1, as_choice=True).stored()
    with pytest.raises(InputError, match="no longer fits"):
        write(tmp_path, PRODUCT.replace('"adds"', '"sums"')).restore(stored)


def test_what_is_asked_is_what_storage_gives_back(tmp_path):
    logic = """
    @dataclass(frozen=True)
    class Drawn:
        rows: tuple[Vector, ...]

    exercise = Exercise(draw=lambda rng: Drawn([np.float32([0.1, 2])]), textbook=Drawn(((1, 2),)), name="scale",
        answer=Code(lambda g, rng: [(np.float32(g.rows[0]), np.int64(3), "text", None)]),
        solve=lambda g: lambda x, n, *rest: n * x)
    """
    drawn = write(tmp_path, logic, solution_jinja="pass").draw("sample", 1)
    assert drawn.given.rows == ((float(np.float32(0.1)), 2),)
    assert drawn.stored()["given"] == json.loads(json.dumps(drawn.stored()))["given"]
    for x, *rest in (*drawn.parts[0].cases, *drawn.parts[0].examples):
        assert (x.dtype, tuple(x), rest) == (np.float64, drawn.given.rows[0], [3, "text", None])
    with pytest.raises(InputError, match="a set is not plain data"):
        write(tmp_path, logic.replace('"text"', "{1}")).draw("sample", 1)


def test_the_model_solution_and_the_visible_example_use_the_variants_numbers(tmp_path):
    variant = write(tmp_path, FUNCTION, solution_jinja=FUNCTION_SOLUTION).textbook("sample")
    [(X, _)], [(Y, total)] = variant.parts[0].examples, variant.parts[0].kind.example_results(variant.parts[0])
    assert "3 * X + 70" in variant.solution_code
    assert np.array_equal(Y, 3 * X + 70) and total == X.sum()


def test_labels_options_and_keys_are_shown_in_the_language_asked(tmp_path):
    variant = write(tmp_path, CHAIN, CHAIN_WORDS, pt_md=CHAIN_WORDS.replace("Port", "Bombordo")).textbook("sample")
    ratio, side, _ = variant.parts
    texts = [variant.text(section, "pt") for section in ("prompt", "hint", "solution")]
    assert texts == ["Take 3 and 70.", "", "It is 23,3."]
    assert variant.label(ratio, "pt") == "Divide. Responda com um número, com 2 ou mais casas decimais."
    assert variant.label(side, "pt") == "Which?"
    assert [variant.option_text(side, option, "pt") for option in side.options] == ["Bombordo", "Starboard"]
    assert (variant.key_text(ratio, "pt"), variant.key_text(side, "pt")) == ("$23{,}33$", "Starboard")
    assert ratio.typed(ratio.key, "pt") == "23,33"


def test_a_distractor_is_shown_as_the_value_that_it_is_marked_as(tmp_path):
    variant = write(tmp_path, PRODUCT).draw("sample", 1, as_choice=True)
    [part], g = variant.parts, variant.given
    shown = {option.name: variant.option_text(part, option, "en") for option in part.options}
    assert shown == {"key": f"${g.a * g.b}$", "adds": f"${g.a + g.b}$", "squares": f"${g.a**2}$"}
    assert variant.label(part, "en") == ""


@pytest.mark.parametrize("section", ["prompt", "hint", "mistake adds"])
def test_only_a_solution_can_name_the_key(tmp_path, section):
    variant = write(tmp_path, PRODUCT, f"# T\n## {section}\n<< key >>\n## solution\n<< key >>").textbook("sample")
    assert variant.text("solution", "en") == "210"
    with pytest.raises(Exception, match="'key' is undefined"):
        variant.text(section, "en")


def test_a_solution_may_use_the_authors_steps(tmp_path):
    logic = "exercise = Exercise(answer=Written(), steps=lambda g: {'half': 0.5})"
    assert write(tmp_path, logic, "# T\n## solution\n<< half >>").textbook("sample").text("solution", "en") == "0.5"
