import re

import matplotlib
import pytest

from assignments._bank import Bank
from assignments._lesson import BUILT_IN, read_lesson
from assignments._notebook.handout import notebook

BANK = Bank()


def run(form, monkeypatch):
    """Runs every cell: the figures shown, and the cells whose checks complained."""
    matplotlib.use("Agg")
    import matplotlib.pyplot as plt

    figures, complaints, namespace = [], [], {}
    monkeypatch.setattr(plt, "show", lambda: (figures.append(plt.gcf()), plt.close()))
    lesson = read_lesson(BUILT_IN / "som", "en")
    variants = [BANK.draw(exercise, 1) for exercise in lesson.exercises]
    for cell in notebook(lesson, variants, {v.id: v.points for v in variants}, "en", "0" * 16, form)["cells"]:
        try:
            exec("".join(cell["source"]) if cell["cell_type"] == "code" else "", namespace)
        except AssertionError:
            complaints.append(cell["metadata"]["nbgrader"]["grade_id"])
    return figures, complaints


def test_the_solution_plots_a_map_that_the_epoch_has_changed(monkeypatch):
    figures, complaints = run("solution", monkeypatch)
    assert (len(figures), complaints) == (4, [])
    before, after, _ = (ax.collections[-1].get_offsets() for ax in figures[2].axes)
    assert before.shape == (9, 2) and abs(before - after).max() > 0.1
    wide, narrow = (float(re.findall(r"[\d.]+", ax.get_title())[-1]) for ax in figures[3].axes[1:])
    assert narrow < wide


def test_the_untouched_handout_fails_only_its_checks(monkeypatch):
    figures, complaints = run("handout", monkeypatch)
    exercises = read_lesson(BUILT_IN / "som", "en").exercises
    assert len(figures) == 2
    assert complaints == [f"{exercise}-check" for exercise in exercises if BANK[exercise].kind != "written"]


@pytest.mark.parametrize("lang", ["pt", "zh"])
def test_translations_have_the_same_exercises_and_code(lang):
    lesson, english = read_lesson(BUILT_IN / "som", lang), read_lesson(BUILT_IN / "som", "en")
    lesson.check(BANK)
    assert lesson.title != english.title
    assert [b for b in lesson.blocks if b.kind != "text"] == [b for b in english.blocks if b.kind != "text"]
