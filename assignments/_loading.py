"""An exercise folder, loaded."""

import hashlib
import keyword
import sys
import tomllib
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from assignments._errors import InputError, invalid
from assignments._exercise import Exercise, Part
from assignments._kinds.choice import Choice
from assignments._messages import LANGUAGES
from assignments._words import sections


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
        return {name: Part(answer=logic.answer, solve=logic.solve, mistakes=logic.mistakes, points=logic.points)}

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
        return TypeAdapter(type(self.logic.textbook))

    def language(self, wanted: str) -> str:
        """The language wanted, or else the first that it is written in."""
        return wanted if wanted in self.words else self.languages[0]

    def title(self, lang: str) -> str:
        return self.words[self.language(lang)]["title"]


class _Question(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: int = 1
    topic: str = "other"
    options: tuple[str, ...]
    right: str
    shuffle: bool = True


def load(folder: Path) -> LoadedExercise:
    """Any fault in the folder becomes an InputError that names its place."""
    try:
        return _load(folder)
    except InputError:
        raise
    except ValidationError as error:
        raise invalid(folder, error) from error
    except Exception as error:
        raise InputError(f"{folder}: {described(error, folder)}") from error


def described(error: Exception, folder: Path) -> str:
    """An exception in an author's code, with the author's own line."""
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if Path(frame.filename).parent == folder]
    place = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
    return f"{type(error).__name__}: {error}{place}"


def _load(folder: Path) -> LoadedExercise:
    paths = {lang: folder / f"{lang}.md" for lang in LANGUAGES}
    words: dict[str, dict[str, str]] = {
        lang: sections(path.read_text("utf-8-sig")) for lang, path in paths.items() if path.is_file()
    }
    if not words:
        raise InputError(f"{folder} has no words: add en.md, pt.md or zh.md.")
    if (folder / "question.toml").is_file():
        return LoadedExercise(folder.name, folder, _question(folder / "question.toml", words), words, conceptual=True)
    scripts = list(folder.glob("[!.]*.py"))
    if len(scripts) != 1:
        raise InputError(f"{folder} must hold one Python file, or a question.toml.")
    template = folder / "solution.jinja"
    solution = template.read_text("utf-8-sig") if template.is_file() else ""
    entry = LoadedExercise(folder.name, folder, _script(scripts[0]), words, solution_template=solution)
    _check_parts(entry)
    return entry


def _question(path: Path, words: Mapping[str, Mapping[str, str]]) -> Exercise[None]:
    question = _Question.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    if question.format != 1:
        raise InputError(f"{path} has format {question.format}, and this Gabarito reads format 1. Upgrade Gabarito.")

    def always(option: str) -> Callable[[None], str]:
        return lambda _: option

    explained = [name for name in question.options if any(f"mistake {name}" in text for text in words.values())]
    return Exercise(
        topic=question.topic,
        answer=Choice(question.options, question.shuffle),
        solve=always(question.right),
        mistakes={name: always(name) for name in explained if name != question.right},
    )


def _script(path: Path) -> Exercise[Any]:
    # Compiled from source each time: cached bytecode can miss an edit made within the same second.
    module = ModuleType(f"_gabarito_exercise_{hashlib.sha256(bytes(path)).hexdigest()[:16]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    exercise = getattr(module, "exercise", None)
    if not isinstance(exercise, Exercise):
        raise InputError(f"{path} must define `exercise = Exercise(...)`.")
    return exercise


def _check_parts(entry: LoadedExercise) -> None:
    for name, part in entry.parts.items():
        if not _is_variable(name):
            raise ValueError(f"the part {name!r} needs a name that a Python variable can have")
        if not part.points > 0:
            raise ValueError(f"the part {name!r} must be worth more than 0 points")
        if part.solve is None and not part.answer.by_hand:
            raise ValueError(f"the part {name!r} needs solve=")
    if entry.by_hand and len(entry.parts) > 1:
        raise ValueError("a written answer is an exercise's only part")
    if entry.runs_code and not entry.solution_template:
        raise ValueError("a code exercise needs a solution.jinja")


def _is_variable(name: str) -> bool:
    return name.isidentifier() and not keyword.iskeyword(name)
