import re
from pathlib import Path

import pytest

from assignments._bank import Bank
from assignments._lesson import lesson_folders, read_lesson
from assignments._messages import LANGUAGES

BANK = Bank()
PAGE = Path(__file__).parents[3] / "docs" / "exercises.md"
TOPICS = {"rnn-structure", "rnn-gradients", "language-model", "som-training", "som-evaluation"}
OPEN_EXERCISES = {
    "8.1.7.1 (1)": ["rnn-shapes"],
    "8.1.7.1 (2)": ["rnn-parameter-count"],
    "8.1.7.1 (3)": ["explain-weight-sharing", "rnn-parameter-formula"],
    "8.1.7.1 (4)": ["explain-padding-mask-truncation", "rnn-masked-loss", "truncation-reach"],
    "8.1.7.1 (5)": ["vanishing-gradient", "gradient-horizon"],
    "8.1.7.1 (6)": ["explain-output-per-step", "rnn-last-state"],
    "8.2.9.1 (1)": ["som-explain-spaces", "som-two-spaces"],
    "8.2.9.1 (2)": ["som-update"],
    "8.2.9.1 (3)": ["som-radius-limits"],
    "8.2.9.1 (4)": ["som-explain-scaling", "som-standardise"],
    "8.2.9.1 (5)": ["som-explain-errors", "som-two-errors"],
    "8.2.9.1 (6)": ["som-grid-epoch"],
}


def rows(first_cell):
    lines = re.findall(rf"^\| ({first_cell}.*) \|$", PAGE.read_text("utf-8"), re.MULTILINE)
    return [line.split(" | ") for line in lines]


@pytest.mark.parametrize("section", ["8.1.7.1", "8.2.9.1"])
@pytest.mark.parametrize("number", range(1, 7))
def test_each_open_exercise_of_the_chapter_has_a_parametrized_counterpart(section, number):
    entries = [BANK[exercise] for exercise in OPEN_EXERCISES[f"{section} ({number})"]]
    assert any(entry.parametrized for entry in entries)
    assert all(entry.topic.startswith("rnn" if section == "8.1.7.1" else "som") for entry in entries)


def test_the_banks_size():
    parametrized = [entry for entry in BANK if entry.parametrized and entry.kind != "written"]
    assert len(parametrized) >= 30
    assert sum(entry.conceptual for entry in BANK) >= 30
    assert len({name for entry in parametrized for name in entry.mistakes}) >= 80
    assert {entry.topic for entry in parametrized} == {entry.topic for entry in BANK if entry.conceptual} == TOPICS


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_exercise_has_a_title_of_its_own_in_every_language(lang):
    assert len({entry.words[lang]["title"] for entry in BANK}) == len(BANK.ids)


def test_the_docs_list_the_bank():
    kinds = {entry.id: "conceptual" if entry.conceptual else entry.kind for entry in BANK}
    expected = [[f"`{entry.id}`", entry.title("en"), kinds[entry.id], f"{entry.points:g}"] for entry in BANK]
    assert sorted(rows("`")) == sorted(expected)


def test_the_docs_list_the_lessons():
    lessons = {name: read_lesson(folder, "en") for name, folder in lesson_folders(None).items()}
    expected = [
        [name, *lesson.exercises, f"{sum(BANK[exercise].points for exercise in lesson.exercises):g}"]
        for name, lesson in lessons.items()
    ]
    listed = [[*re.findall("`(.*?)`", row[0] + row[1]), row[2]] for row in rows(r"[^|]*\(`")]
    assert sorted(listed) == sorted(expected)


def test_the_docs_map_the_chapters_exercises():
    assert {row[0]: re.findall("`(.*?)`", row[-1]) for row in rows(r"8\.")} == OPEN_EXERCISES
