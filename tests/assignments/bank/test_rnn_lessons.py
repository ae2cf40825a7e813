import re

import matplotlib
import nbformat
import numpy as np
import pytest
from nbconvert.preprocessors import ExecutePreprocessor

from assignments._bank import Bank
from assignments._lesson import BUILT_IN, read_lesson
from assignments._notebook.cells import only_illustrates
from assignments._notebook.handout import notebook, notebook_text
from reference.gradient_flow import jacobian_norms
from reference.language_model import unigram_perplexity

BANK = Bank()
FIGURES = {"rnn": (2, 4), "language-model": (1, 2)}  # in an untouched handout, and in a solution


def made(name, form, lang="en", textbook=False):
    lesson = read_lesson(BUILT_IN / name, lang)
    variants = [BANK.textbook(exercise) if textbook else BANK.draw(exercise, 1) for exercise in lesson.exercises]
    data = notebook(lesson, variants, {v.id: v.points for v in variants}, lang, "0" * 16, form)
    return nbformat.reads(notebook_text(data), 4)


@pytest.fixture
def figures(monkeypatch):
    matplotlib.use("Agg")
    import matplotlib.pyplot as plt

    shown = []
    monkeypatch.setattr(plt, "show", lambda: (shown.append(plt.gcf()), plt.close()))
    return shown


def run(book):
    """Runs every cell here: the names defined, and the cells whose checks complained."""
    namespace, complaints = {}, []
    for cell in (cell for cell in book.cells if cell.cell_type == "code"):
        try:
            exec(cell.source, namespace)
        except AssertionError:
            complaints.append(cell.id)
    return namespace, complaints


@pytest.mark.parametrize(("name", "lang"), [("rnn", "zh"), ("language-model", "pt")])
@pytest.mark.slow
def test_the_solution_runs_in_a_kernel_with_its_plots_and_no_warning(name, lang, monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    book, _ = ExecutePreprocessor(timeout=120).preprocess(made(name, "solution", lang))
    outputs = [(cell.id, output) for cell in book.cells for output in cell.get("outputs", ())]
    plotted = [cell for cell, output in outputs if "image/png" in output.get("data", ())]
    assert len(plotted) == FIGURES[name][1] and all(map(only_illustrates, plotted))
    assert not [output.text for cell, output in outputs if output.get("name") == "stderr" and cell != "setup"]


@pytest.mark.parametrize("name", FIGURES)
def test_the_untouched_handout_fails_only_its_checks(name, figures):
    _, complaints = run(made(name, "handout"))
    exercises = read_lesson(BUILT_IN / name, "en").exercises
    assert len(figures) == FIGURES[name][0]
    assert complaints == [f"{exercise}-check" for exercise in exercises if BANK[exercise].kind != "written"]


@pytest.mark.parametrize("lang", ["en", "pt", "zh"])
def test_each_hint_is_folded_between_its_question_and_its_answer(lang):
    cells = made("rnn", "handout", lang).cells
    ids = [cell.id for cell in cells]
    for exercise in read_lesson(BUILT_IN / "rnn", lang).exercises:
        place = ids.index(f"{exercise}-hint")
        assert (ids[place - 1], ids[place + 1]) == (f"{exercise}-prompt", f"{exercise}-answer")
        hint = re.escape(BANK.draw(exercise, 1).text("hint", lang))
        assert re.fullmatch(rf"<details><summary>.+</summary>\n\n{hint}\n\n</details>", cells[place].source)


def test_the_plotted_gradients_vanish_and_explode(figures):
    run(made("rnn", "solution", textbook=True))
    growing, steady, fading = (line.get_ydata()[-1] for line in figures[2].axes[0].lines[::2])
    assert growing > 1e8 and 0.1 < steady < 10 and fading < 1e-10
    # Small weights keep tanh near 0, so the student's gradient shrinks much as the linear network's would.
    measured = figures[3].axes[0].lines[-1].get_ydata()[:15]
    assert np.allclose(measured, jacobian_norms(0.6 * np.eye(2), 14), rtol=0.3, atol=0)


def test_the_students_model_beats_the_unigram_model_and_writes_words(figures, capsys):
    namespace, complaints = run(made("language-model", "solution"))
    story = namespace["STORY"]
    split = len(story) * 9 // 10
    _, held_out, baseline = (line.get_ydata() for line in figures[1].axes[0].lines)
    assert baseline[0] == pytest.approx(unigram_perplexity(story[:split], story[split:]), rel=0.01)
    assert not complaints and held_out[0] > baseline[0] > 3 * held_out[-1]
    written = re.findall("[a-z]+", capsys.readouterr().out[-400:])
    assert np.isin(written, re.findall("[a-z]+", story)).mean() > 0.6


@pytest.mark.slow
@pytest.mark.filterwarnings("error:Glyph")
@pytest.mark.parametrize("lang", ["pt", "zh"])
def test_a_translated_story_is_plotted_and_learnt(lang, figures):
    namespace, complaints = run(made("language-model", "solution", lang))
    figures[0].canvas.draw()
    _, held_out, baseline = (line.get_ydata() for line in figures[1].axes[0].lines)
    assert not complaints and "the keeper" not in namespace["STORY"]
    assert held_out[0] > baseline[0] > 3 * held_out[-1]


@pytest.mark.parametrize("name", FIGURES)
@pytest.mark.parametrize("lang", ["pt", "zh"])
def test_translations_have_the_same_exercises_and_code(name, lang):
    def skeleton(lesson):
        """The story, labels, messages and comments are translated."""
        words = re.compile(r'""".*?"""|"[^"\n]+"|  # [^\n]*', re.DOTALL)
        return [(b.kind, words.sub("", b.content)) for b in lesson.blocks if b.kind != "text"]

    lesson, english = read_lesson(BUILT_IN / name, lang), read_lesson(BUILT_IN / name, "en")
    lesson.check(BANK)
    assert lesson.title != english.title
    assert skeleton(lesson) == skeleton(english)
