"""An exercise folder, loaded."""

import hashlib
import keyword
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, is_dataclass
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from pydantic import PydanticSchemaGenerationError, TypeAdapter, ValidationError

from assignments._blame import SOLUTION_FILE, describe_error, line_of, with_place, written_at
from assignments._data_files import is_plain_name, named_files
from assignments._errors import InputError, invalid
from assignments._exercise import Exercise, Part
from assignments._kinds.base import Kind
from assignments._messages import LANGUAGES
from assignments._question import read_question
from assignments._words import sections

MAX_DRAWS = 500
SCRIPT_PREFIX = "_gabarito_exercise_"  # starts the name of each exercise's module


@dataclass(frozen=True, eq=False)
class LoadedExercise:
    """`conceptual` entries are words only, and their words are never run through Jinja."""

    id: str
    folder: Path
    logic: Exercise[Any]
    words: Mapping[str, Mapping[str, str]]  # language, section
    conceptual: bool = False
    solution_template: str = ""

    @cached_property
    def parts(self) -> Mapping[str, Part[Any]]:
        logic = self.logic
        if logic.answer is None:
            return logic.parts
        name = logic.name or self.id.replace("-", "_")
        name = name if _is_variable(name) else f"answer_{name}"
        settings = ("answer", "solve", "mistakes", "points", "slips", "flawed", "shares")
        return {name: Part(**{setting: getattr(logic, setting) for setting in settings})}

    @cached_property
    def kind(self) -> str:
        """The kind of its most demanding part."""
        return max((part.answer for part in self.parts.values()), key=lambda kind: kind.effort).name

    @property
    def by_hand(self) -> bool:
        return any(part.answer.by_hand for part in self.parts.values())

    @property
    def runs_code(self) -> bool:
        return any(part.answer.runs_code for part in self.parts.values())

    @property
    def worked_out(self) -> bool:
        """Whether it is a calculation that needs no computer."""
        return not self.runs_code and any(part.answer.worked_out for part in self.parts.values())

    @property
    def question_words(self) -> list[str]:
        """What a student reads before answering, in every language, not filled in."""
        shown = ("prompt", "part", "option", "hint")
        return [text for words in self.words.values() for name, text in words.items() if name.startswith(shown)]

    @cached_property
    def data_files(self) -> Mapping[str, Path]:
        """The files in its folder that every student gets."""
        return named_files(self.folder, self.question_words)

    @property
    def has_data_files(self) -> bool:
        """If so it can be set only in a notebook, which they come with."""
        return bool(self.logic.files or self.data_files)

    @property
    def topic(self) -> str:
        return self.logic.topic

    @property
    def parametrized(self) -> bool:
        return self.logic.draw is not None

    @property
    def points(self) -> float:
        return float(sum(part.points for part in self.parts.values()))

    @property
    def languages(self) -> tuple[str, ...]:
        return tuple(self.words)

    @property
    def mistakes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for part in self.parts.values() for name in part.mistakes))

    @cached_property
    def givens(self) -> TypeAdapter[Any]:
        """Reads and writes its `Given`, whose class is learnt from the textbook's or from a drawn one."""
        example, draw = self.logic.textbook, self.logic.draw
        with written_at(draw):
            if example is None and draw:
                rng = np.random.default_rng(0)
                example = next((given for _ in range(MAX_DRAWS) if (given := draw(rng)) is not None), None)
            if draw and not is_dataclass(example):
                raise ValueError(f"draw gives {example!r}. Return a dataclass, and None only to reject some numbers")
            try:
                return TypeAdapter(type(example))
            except PydanticSchemaGenerationError as error:
                fault = ValueError(f"a field of {type(example).__name__} has a type that cannot be stored")
                fix = "Use int, float, str, bool, or Vector or Matrix for an array. Keep a table as a tuple of rows."
                line = line_of(self.source_file, rf"class {type(example).__name__}\b")
                raise with_place(fault, self.source_file, line, fix) from error

    @property
    def source_file(self) -> Path:
        return self.folder / "question.toml" if self.conceptual else next(self.folder.glob("[!.]*.py"))

    @property
    def line(self) -> int:
        """Where `source_file` defines the exercise."""
        return line_of(self.source_file, r"(exercise|right)\b")

    @property
    def place(self) -> str:
        return f"{self.source_file.name}, line {self.line}"

    def language(self, wanted: str) -> str:
        """The language wanted, or else the first that it is written in."""
        return wanted if wanted in self.words else self.languages[0]

    def title(self, lang: str) -> str:
        return self.words[self.language(lang)]["title"]


def load(folder: Path) -> LoadedExercise:
    """Any fault in the folder becomes an InputError that names its place."""
    try:
        return _load(folder)
    except InputError:
        raise
    except ValidationError as error:
        raise invalid(folder, error) from error
    except Exception as error:
        raise InputError(f"{folder}: {describe_error(error, folder)}") from error


def _load(folder: Path) -> LoadedExercise:
    paths = {lang: folder / f"{lang}.md" for lang in LANGUAGES}
    words: dict[str, dict[str, str]] = {lang: _words(path) for lang, path in paths.items() if path.is_file()}
    if not words:
        raise InputError(f"{folder} has no words: add en.md, pt.md or zh.md.")
    if (folder / "question.toml").is_file():
        return LoadedExercise(
            folder.name, folder, read_question(folder / "question.toml", words), words, conceptual=True
        )
    scripts = list(folder.glob("[!.]*.py"))
    if len(scripts) != 1:
        fix = f"Keep all the Python in one file, and a model solution in {SOLUTION_FILE}."
        raise InputError(f"{folder} must hold one Python file, or a question.toml. {fix if scripts else ''}".strip())
    template = folder / SOLUTION_FILE
    solution = template.read_text("utf-8-sig") if template.is_file() else ""
    entry = LoadedExercise(folder.name, folder, _script(scripts[0]), words, solution_template=solution)
    if fault := next(_faults(entry), None):
        raise with_place(ValueError(fault), scripts[0], entry.line)
    return entry


def _words(path: Path) -> dict[str, str]:
    try:
        return sections(path.read_text("utf-8-sig"))
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise InputError(f"{path}, line {line}: this is not UTF-8. Save the file as UTF-8.") from error
    except ValueError as error:
        raise InputError(f"{path}, {error}") from error


def _script(path: Path) -> Exercise[Any]:
    # Compiled from source each time: cached bytecode can miss an edit made within the same second.
    module = ModuleType(f"{SCRIPT_PREFIX}{hashlib.sha256(bytes(path)).hexdigest()[:16]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    exercise = getattr(module, "exercise", None)
    if not isinstance(exercise, Exercise):
        raise InputError(f"{path} must define `exercise = Exercise(...)`.")
    return exercise


def _faults(entry: LoadedExercise) -> Iterator[str]:
    for name, part in entry.parts.items():
        if not _is_variable(name):
            yield f"the part {name!r} needs a name that a Python variable can have. Use letters, digits and _"
        if not isinstance(part, Part) or not isinstance(part.answer, Kind):
            yield f"the part {name!r} needs an answer kind with its brackets, such as answer=Numeric(decimals=2)"
        if not part.points > 0:
            yield f"the part {name!r} must be worth more than 0 points. Raise its points="
        if not callable(part.solve) and not part.answer.by_hand:
            yield f"the part {name!r} needs solve=, a function of the Given such as lambda g: g.a + g.b"
        if not isinstance(part.mistakes, Mapping) or not all(map(callable, part.mistakes.values())):
            yield f"the mistakes of {name!r} must be functions by name, such as {{'adds': lambda g: g.a + 1}}"
    figures, files = entry.logic.figures, entry.logic.files
    if not isinstance(figures, Mapping) or not all(map(callable, figures.values())):
        yield "figures= must be functions by name, such as {'points': plot} for def plot(g, figure)"
    if not isinstance(files, Mapping) or not all(map(callable, files.values())):
        yield "files= must be functions by file name. To hand out a file of this folder, just name it in the prompt"
    for name in files:
        if not is_plain_name(name):
            yield f"students cannot be given a file called {name!r}. Use a name such as 'sales.csv'"
    if entry.by_hand and len(entry.parts) > 1:
        yield "a written answer is an exercise's only part. Move it to an exercise of its own"
    if entry.runs_code and not entry.solution_template:
        yield "a code exercise needs a solution.jinja. Put the model solution in that file, in this folder"


def _is_variable(name: str) -> bool:
    return name.isidentifier() and not keyword.iskeyword(name)
