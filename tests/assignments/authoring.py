"""Small exercises of every kind, written into a course folder as an instructor would."""

from textwrap import dedent

from assignments._bank import Bank

HEAD = """\
from dataclasses import dataclass
import numpy as np
from assignments import Choice, Code, Exercise, Numeric, Part, Symbolic, Vector, Written

@dataclass(frozen=True)
class Given:
    a: int
    b: int

def draw(rng):
    return Given(int(rng.integers(2, 60)), int(rng.integers(61, 120)))

book = dict(draw=draw, textbook=Given(3, 70))
"""

PRODUCT = """
exercise = Exercise(**book, answer=Numeric(whole=True), solve=lambda g: g.a * g.b,
    mistakes={"adds": lambda g: g.a + g.b, "squares": lambda g: g.a**2})
"""
PRODUCT_WORDS = """\
# Product
## prompt
What is $<< a >> \\times << b >>$?
## mistake adds
That is the sum.
## mistake squares
Use both numbers.
## solution
It is << key >>.
"""

CHAIN = """
exercise = Exercise(**book, parts={
    "ratio": Part(answer=Numeric(decimals=2), solve=lambda g: g.b / g.a, mistakes={"inverts": lambda g: g.a / g.b}),
    "side": Part(answer=Choice(("left", "right")), solve=lambda g: "right", mistakes={"swaps": lambda g: "left"}),
    "scaled": Part(answer=Numeric(decimals=2), points=2, solve=lambda g: [100 * g.b / g.a, 5, 0],
        follow=lambda g, earlier: [100 * earlier["ratio"], 5 if earlier["side"] == "right" else -5, 0]),
})
"""

FUNCTION = """
def cases(g, rng):
    return [(rng.normal(size=(2, 3)).round(2), flip) for flip in (False, True)]

exercise = Exercise(**book, name="scale", points=4, answer=Code(cases, outputs=("Y", "total")),
    solve=lambda g: lambda X, flip: ((-1) ** flip * g.a * X + g.b, X.sum()),
    mistakes={"never-flips": lambda g: lambda X, flip: (g.a * X + g.b, X.sum())})
"""
FUNCTION_WORDS = "# Scale\n## prompt\n<< a >>, << b >>\n## mistake never-flips\nFlip.\n## solution\nSo.\n"
FUNCTION_SOLUTION = "def scale(X, flip):\n    return (-1) ** flip * << a >> * X + << b >>, X.sum()\n"

FORMULA = """
import sympy
x, T = sympy.symbols("x T", positive=True)
exercise = Exercise(**book, answer=Symbolic(("x", "T")), solve=lambda g: g.a * x**T + g.b,
    mistakes={"adds": lambda g: g.a * x * T + g.b, "squares": lambda g: g.a * x**2 + g.b})
"""


def write(root, logic, words=PRODUCT_WORDS, name="sample", **files):
    folder = root / "exercises" / name
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "exercise.py").write_text(HEAD + dedent(logic), "utf-8")
    for file_name, text in {"en_md": words, **files}.items():
        (folder / file_name.replace("_", ".")).write_text(text, "utf-8")
    return Bank(root)
