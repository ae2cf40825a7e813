"""An author's error names the file, the line and the fix. A draw needs no loop and no textbook."""

import re

import pytest

from assignments._verify.proof import prove
from assignments._words import fill
from tests.assignments.authoring import (
    FUNCTION,
    FUNCTION_SOLUTION,
    FUNCTION_WORDS,
    HEAD,
    PRODUCT,
    PRODUCT_WORDS,
    write,
)

NUMBER = {"logic": PRODUCT, "words": PRODUCT_WORDS}
CODE = {"logic": FUNCTION, "words": FUNCTION_WORDS, "solution_jinja": FUNCTION_SOLUTION}
CASES = "def cases(g, rng):"
FILES = {"logic": "exercise.py", "words": "en.md", "solution_jinja": "solution.jinja"}


@pytest.mark.parametrize(
    ("exercise", "file", "old", "new", "fix"),
    [
        (NUMBER, "logic", "exercise =", "exercise = =", "Correct the Python"),
        (NUMBER, "logic", "whole=", "hole=", "Did you mean whole"),
        (NUMBER, "logic", "Numeric(whole=True)", "Numeric", "with its brackets"),
        (NUMBER, "logic", "Numeric(whole=True)", "ShortText()", "import it from assignments"),
        (NUMBER, "logic", "solve=lambda g: g.a * g.b", "solve=3", "a function of the Given"),
        (NUMBER, "logic", "g.a * g.b", "g.aa", "Did you mean a"),
        (NUMBER, "logic", "g.a * g.b", "g.a + 0.5", "Round it"),
        (NUMBER, "logic", "g.a * g.b", "'many'", "Return"),
        (NUMBER, "logic", "g.a * g.b", "1 // 0", "let draw return None"),
        (NUMBER, "logic", "g.a * g.b", "0", "Let draw return None"),
        (NUMBER, "logic", "g.a * g.b", "__import__('torchh')", "install it"),
        (NUMBER, "logic", "g.a + g.b", "[1, 2]", "what a student could answer"),
        (NUMBER, "logic", "**book", "draw=lambda rng: {'a': 1}", "Return a dataclass"),
        (NUMBER, "logic", "**book", "draw=lambda rng: Given(0.5, 1)", "the field's type"),
        (NUMBER, "logic", "g.a * g.b", "(g.a, g.b) / 2", "np.array(g.NAME)"),
        (NUMBER, "words", "<< b >>", "<< c >>", "Use one of: a, b"),
        (NUMBER, "words", "<< b >>", "<< b", "close each"),
        (NUMBER, "words", "That is the sum.", "<< key >>", "Only the solution"),
        (NUMBER, "words", "## solution", "## prompt", "Rename or remove"),
        (CODE, "logic", "return [(rng.normal(size=(2, 3)).round(2), flip)", "return [1 / 0", "let draw"),
        (CODE, "logic", "lambda g: lambda X, flip: ((-1)", "lambda g: lambda X: ((-1)", "each case is a tuple"),
        (CODE, "logic", CASES, f"{CASES}\n    return [(np.eye(2), True)]", "a small case drawn with rng"),
        (CODE, "logic", CASES, f"{CASES}\n    return [(rng.random(9000), True)]", "Put a small case first"),
        (CODE, "logic", CASES, f"{CASES}\n    return [(rng.random(n), True) for n in (2, 160_000)]", "Use less data"),
        (CODE, "solution_jinja", "def scale", "def scaled", "Rename its function"),
        (CODE, "solution_jinja", "<< b >>", "<< bb >>", "Did you mean b"),
        (CODE, "solution_jinja", "X.sum()", "X.sum(", "close a bracket"),
        (CODE, "solution_jinja", "def scale(X, flip):\n    return", "class scale:\n    z = 1 #", "calls="),
        (CODE, "solution_jinja", "flip):\n    return (-1)", "flip):\n    return (1)", "agree with solve"),
    ],
)
def test_an_error_names_its_file_line_and_fix(tmp_path, exercise, file, old, new, fix):
    above = (HEAD if file == "logic" else "") + exercise[file].partition(old)[0]
    write(tmp_path, **{**exercise, file: exercise[file].replace(old, new)})
    message = prove(tmp_path, "sample", seeds=1).faults[0].message
    assert re.search(rf"{FILES[file]}, line {above.count(chr(10)) + 1}\b", message) and fix in message, message


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('options = ["x", "y"]\nright = "z"', "line 2: 'z' is not one of the options"),
        ('options = ["x", "y"]\nright = ["x"]', "line 2.*select-all"),
        ('options = ["x", "y"]\nright = x', "line 2.*between quotes"),
        ('right = "x"\noptoins = ["x", "y"]', "line 2: optoins: unknown name"),
        ('kind = "ordering"\noptions = ["x", "y", "z"]\nright = ["x", "y"]', "line 3.*Give a list with each"),
        ('kind = "short-text"\nright = "x"\n[mistakes]\nslip = ""', "line 4.*Give a text"),
    ],
)
def test_so_does_an_error_in_a_question(tmp_path, text, message):
    write(tmp_path, "", question_toml=text)
    assert re.search(f"question.toml.*{message}", prove(tmp_path, "sample", seeds=1).faults[0].message)


def test_a_question_whose_options_are_all_right_is_told_so(tmp_path):
    question = 'kind = "select-all"\noptions = ["x", "y"]\nright = ["x", "y"]'
    write(tmp_path, "", "# T\n## prompt\nP\n## option x\nX\n## option y\nY", question_toml=question)
    assert re.search("question.toml, line 3.*some wrong", prove(tmp_path, "sample", seeds=1).faults[0].message)


def test_a_draw_rejects_numbers_by_returning_none_and_needs_no_textbook(tmp_path):
    logic = PRODUCT.replace("**book", "draw=lambda rng: g if (g := draw(rng)).a % 10 == 3 else None")
    bank = write(tmp_path, logic)
    assert {bank.draw("sample", seed).given.a % 10 for seed in range(20)} == {3}
    assert bank.textbook("sample").given == bank.draw("sample", 0).given
    assert prove(tmp_path, "sample", seeds=2).faults == ()


def test_an_array_in_the_given_is_told_its_type(tmp_path):
    logic = "@dataclass\nclass Data:\n    x: np.ndarray\n" + PRODUCT.replace("**book", "draw=lambda rng: Data([1])")
    write(tmp_path, logic)
    message = prove(tmp_path, "sample", seeds=1).faults[0].message
    assert f"exercise.py, line {HEAD.count(chr(10)) + 2})" in message and "Vector or Matrix" in message


def test_the_words_show_a_list_of_texts():
    assert fill("<< key >>", {"key": ("split", "scale")}, "en") == "split, scale"
