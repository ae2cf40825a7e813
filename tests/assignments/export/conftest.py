import pytest

from grader._admin.create import create_course
from grader._course.roster import Student, write_roster

HEAD = """from dataclasses import dataclass
import sympy
from assignments import *

@dataclass(frozen=True)
class G:
    n: int

def own(**settings):
    return Exercise(topic="own", draw=lambda rng: G(int(rng.integers(20, 900))), textbook=G(30), **settings)
"""
SLIP = r"Braces ~ like $\{a_{1} < b\}$ & # stay."
LOGIC = {
    "tiny": "own(answer=Numeric(significant=3), solve=lambda g: g.n * 1.237e-9, mistakes={'slip': lambda g: g.n})",
    "grid": """own(parts={
        "m": Part(answer=Numeric(decimals=2), solve=lambda g: [[g.n / 7, -1], [2, 3]], points=2,
                  mistakes={"slip": lambda g: [[g.n / 7, 2], [-1, 3]]}, follow=lambda g, earlier: 1 / 0),
        "f": Part(answer=Symbolic(("x",)), solve=lambda g: sympy.Symbol("x") ** g.n / 2,
                  mistakes={"slip": lambda g: sympy.Symbol("x") * g.n})})""",
    "pair": """own(parts={
        "a": Part(answer=Numeric(whole=True), solve=lambda g: g.n),
        "b": Part(answer=Numeric(decimals=1), solve=lambda g: -g.n / 3, points=2)})""",
    "lone": "own(answer=Symbolic(('x',)), solve=lambda g: sympy.Symbol('x') * g.n)",
    "essay": "Exercise(topic='own', answer=Written(), points=3)",
}
WORDS = f"# Title\n## prompt\nGiven $n < 1000$.\n## mistake slip\n{SLIP}\n## solution\nWORKING\n## rubric\nRUBRIC\n"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """A course whose own exercises have the shapes that the formats find hard."""
    course = create_course(tmp_path_factory.mktemp("exported"))
    for name, logic in LOGIC.items():
        folder = course.root / "exercises" / name
        folder.mkdir(parents=True)
        (folder / "logic.py").write_text(f"{HEAD}\nexercise = {logic}\n")
        (folder / "en.md").write_text(WORDS)
    write_roster(course.root, [Student("007", 'João #panic("x") $a_ *b* \\'), Student("8", "张伟")])
    return course
