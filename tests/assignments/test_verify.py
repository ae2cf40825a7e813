import re
from pathlib import Path

import pytest

from assignments import Choice, Code
from assignments._bank import Bank
from assignments._verify.proof import prove
from tests.assignments.authoring import (
    FORMULA,
    FUNCTION,
    FUNCTION_SOLUTION,
    FUNCTION_WORDS,
    PRODUCT,
    PRODUCT_WORDS,
    write,
)

SOUND = {
    "number": {"logic": PRODUCT},
    "formula": {"logic": FORMULA},
    "code": {"logic": FUNCTION, "words": FUNCTION_WORDS, "solution_jinja": FUNCTION_SOLUTION},
}


@pytest.mark.parametrize("exercise", Bank().ids)
@pytest.mark.slow
def test_the_built_in_bank_holds(exercise):
    assert prove(None, exercise, seeds=6).faults == ()


def test_every_built_in_number_and_formula_can_be_asked_with_three_options_or_more():
    bank = Bank()
    short = {
        (entry.id, part.name)
        for entry in bank
        if entry.kind in ("numeric", "symbolic")
        for seed in range(5)
        for part in bank.draw(entry.id, seed, as_choice=True).parts
        if not isinstance(part.kind, Choice | Code) and len(part.options) < 3
    }
    assert not short


@pytest.mark.parametrize("kind", SOUND)
def test_a_sound_exercise_holds(tmp_path, kind):
    write(tmp_path, **SOUND[kind])
    proof = prove(tmp_path, "sample", seeds=5)
    assert (proof.faults, proof.variants) == ((), 200)


@pytest.mark.parametrize(
    ("kind", "file", "old", "new", "message"),
    [
        ("number", "logic", "g.a + g.b", "g.b * g.a", "the mistake adds gives the same"),
        ("number", "logic", "g.a + g.b", "g.a * g.a", "the mistake squares gives the same"),
        ("number", "logic", "g.a + g.b", "None", "no variant catches the mistake adds"),
        ("number", "logic", "g.a + g.b", "[1, 2]", "the mistake adds is marked malformed"),
        ("number", "logic", "g.a * g.b", "0", "zero"),
        ("number", "logic", "g.a * g.b", "g.a // (g.a % 7 != 0) * g.b", r"ZeroDivisionError.*exercise.py, line"),
        ("number", "logic", "g.a * g.b", "np.random.default_rng().integers(10**9)", "changes when"),
        (
            "number",
            "logic",
            "**book",
            "draw=lambda _: draw(np.random.default_rng()), textbook=Given(3, 70)",
            "one seed",
        ),
        (
            "number",
            "logic",
            "**book",
            "draw=lambda r: Given(r.integers(2, 9), 70), textbook=Given(3, 70)",
            "7 distinct",
        ),
        ("number", "logic", "exercise =", "exercise = =", "SyntaxError"),
        ("number", "words", "<< b >>", "b", "the prompt leaves something out"),
        ("number", "words", "<< b >>", "<< c >>", "'c' is undefined"),
        ("number", "words", "That is the sum.", "It is << key >>.", "'key' is undefined"),
        ("number", "words", "It is << key >>.", "It is {{ key }}.", "values are written"),
        ("number", "words", "mistake adds", "mistake add", "lacks the section '## mistake adds'"),
        (
            "number",
            "words",
            "## solution",
            "## hnt\nx\n## solution",
            r"en.md, line 8, '## hnt' is a section that nothing shows. Did you mean hint",
        ),
        ("number", "words", r"\times", r"\tmies", "cannot typeset"),
        ("formula", "logic", "x * T", "x ** (T + 1) / x", "the mistake adds gives the same"),
        ("code", "logic", "(False, True)", "(False, False)", "never-flips gives the same"),
        ("code", "solution_jinja", "(-1) ** flip * ", "", "model solution of scale is marked partial"),
    ],
)
def test_a_planted_defect_is_caught(tmp_path, kind, file, old, new, message):
    files = {"words": PRODUCT_WORDS, **SOUND[kind]}
    assert old in files[file]
    write(tmp_path, **{**files, file: files[file].replace(old, new)})
    assert re.search(message, "\n".join(fault.message for fault in prove(tmp_path, "sample", seeds=50).faults))


def test_languages_must_have_the_same_sections(tmp_path):
    write(tmp_path, PRODUCT, pt_md=PRODUCT_WORDS + "## hint\nMultiplique.\n")
    assert [fault.message for fault in prove(tmp_path, "sample", 1).faults] == [
        "en.md lacks the section '## hint'. Add it."
    ]


def test_options_that_read_the_same_are_caught(tmp_path):
    logic = "exercise = Exercise(answer=Choice(('x', 'y')), solve=lambda g: 'x')"
    write(tmp_path, logic, "# T\n## prompt\nWhich?\n## option x\nOne\n## option y\nOne\n## solution\nOne\n")
    assert "read the same" in prove(tmp_path, "sample", 1).faults[0].message


def test_the_scaffold_is_short():
    assert (Path(__file__).parents[2] / "assignments/_scaffold/exercise.py.txt").read_text("utf-8").count("\n") < 30
