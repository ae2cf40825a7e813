"""A released course with exercises of its own, for the tests of personal assignments."""

import json
from dataclasses import dataclass
from pathlib import Path

from assignments._bank import Bank
from grader._admin.create import create_course
from grader._course.contents import read_folder
from grader._course.roster import Student, write_roster
from grader._judge.job import Job, Personal
from tests.grader.marking.helpers import notebook, place

FULL = {"twice": 2, "shift": 3, "som-update": Bank()["som-update"].points, "explain": None}
HEAD = """from dataclasses import dataclass
from assignments import Code, Exercise, Numeric, Written

@dataclass(frozen=True)
class Given:
    n: int
"""
FILES = {
    "exercises/twice/exercise.py": HEAD
    + "exercise = Exercise(draw=lambda rng: Given(int(rng.integers(10**7, 10**8))), textbook=Given(21), points=2,"
    " name='doubled', answer=Numeric(whole=True), solve=lambda g: g.n * 2, mistakes={'adds': lambda g: g.n + 2})",
    "exercises/twice/en.md": "# Twice\n## prompt\nDouble << n >>.\n## hint\nThink of pairs.\n"
    "## mistake adds\nYou added two.\n## solution\nPairing them up gives << key >>.",
    "exercises/shift/exercise.py": HEAD + "exercise = Exercise(draw=lambda rng: Given(1), textbook=Given(1), points=3,"
    " answer=Code(lambda g, rng: [(int(n),) for n in rng.integers(10**7, 10**8, 3)]),"
    " solve=lambda g: lambda x: x + 1, mistakes={'does-nothing': lambda g: lambda x: x})",
    "exercises/shift/en.md": "# Shift\n## prompt\nAdd one.\n## mistake does-nothing\nNothing moved.\n## solution\nAdd.",
    "exercises/shift/solution.jinja": "def shift(x):\n    successor = x + 1\n    return successor",
    "exercises/explain/exercise.py": HEAD + "exercise = Exercise(answer=Written(), points=4)",
    "exercises/explain/en.md": "# Explain\n## prompt\nWhy?\n## rubric\nNames linearity.\n## solution\nIt is linear.",
    "lessons/hw/en.md": "# Homework\n\n```python\ntwo = 2\nprint('illustr' + 'ating')\n```\n\n"
    + "\n\n".join(f"::: {exercise}" for exercise in FULL),
}


def scores(outcome):
    return {score.exercise: score.points for score in outcome.scores}


@dataclass(frozen=True)
class Class:
    root: Path

    @classmethod
    def release(cls, root):
        from grader._homework.release import release

        course = create_course(root)
        for name, text in FILES.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        write_roster(root, [Student("ana", "Ana Lima"), Student("bia", "Bia Souza")])
        release(course, "hw")
        return cls(root)

    def record(self, student="ana"):
        return (self.root / "issued/hw" / f"{student}.json").read_bytes()

    def variant(self, exercise):
        return Bank(self.root).restore(json.loads(self.record())["variants"][list(FULL).index(exercise)])

    @property
    def n(self):
        return self.variant("twice").given.n

    def cells(self, folder, student="ana"):
        return json.loads((self.root / folder / student / "hw/hw.ipynb").read_bytes())["cells"]

    def solved(self, **changes):
        """The solution, with some answers replaced; None leaves one as it was issued."""
        cells, blank = self.cells("solutions"), self.cells("handouts")
        for exercise, source in {"explain": "<!-- gabarito: answer explain -->\nSums are kept.", **changes}.items():
            index = place(cells, f"{exercise}-answer")
            cells[index]["source"] = blank[index]["source"] if source is None else source
        return cells

    def job(self, cells, **options):
        personal = Personal(self.record(), read_folder(self.root / "exercises"))
        return Job("ana", "hw", {"hw.ipynb": notebook(cells)}, personal=personal, **options)
