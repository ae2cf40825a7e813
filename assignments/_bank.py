"""The built-in exercises together with a course's own."""

import difflib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from assignments import _drawing
from assignments._blame import describe_error, with_place
from assignments._errors import InputError
from assignments._loading import LoadedExercise, load
from assignments._variant import Variant

BUILT_IN = Path(__file__).with_name("bank")
DRAFT = "DRAFT"  # a file of this name in an exercise's folder keeps the exercise from students
CHAPTER_QUIZ = tuple(f"chapter-{number:02}" for number in range(1, 11))

_load_built_in = cache(load)


class Bank:
    """Loads each exercise when it is first used. One in the course's `exercises/` replaces a built-in namesake.

    Unless it `lists_built_in`, the built-in exercises are found only when they are asked for by name.
    """

    def __init__(self, course_root: Path | None = None, lists_built_in: bool = True) -> None:
        self.lists_built_in = lists_built_in
        self.course_root = course_root
        self._loaded: dict[str, LoadedExercise] = {}

    @cached_property
    def _folders(self) -> dict[str, Path]:
        parents = [BUILT_IN, *([self.course_root / "exercises"] if self.course_root else [])]
        return {folder.name: folder for parent in parents for folder in parent.glob("[!._]*") if folder.is_dir()}

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(sorted(name for name in self._folders if self.lists_built_in or self.is_own(name)))

    def is_own(self, exercise: str) -> bool:
        return self.folder(exercise).parent != BUILT_IN

    @cached_property
    def drafts(self) -> frozenset[str]:
        return frozenset(name for name in self._folders if self.is_own(name) and (self.folder(name) / DRAFT).exists())

    def refuse_draft(self, exercise: str) -> None:
        """Call before giving an exercise to students."""
        if exercise in self.drafts:
            raise InputError(f"{exercise} is a draft. When it is finished, delete exercises/{exercise}/{DRAFT}.")

    def __contains__(self, exercise: str) -> bool:
        return exercise in self._folders

    def __iter__(self) -> Iterator[LoadedExercise]:
        return (self[exercise] for exercise in self.ids)

    def __getitem__(self, exercise: str) -> LoadedExercise:
        if exercise not in self._loaded:
            folder = self.folder(exercise)
            self._loaded[exercise] = (_load_built_in if folder.parent == BUILT_IN else load)(folder)
        return self._loaded[exercise]

    def folder(self, exercise: str) -> Path:
        if exercise not in self:
            near = difflib.get_close_matches(exercise, self._folders, n=1)
            advice = f"Did you mean {near[0]}?" if near else "`gabarito list` shows them all."
            raise InputError(f"There is no exercise {exercise!r}. {advice}")
        return self._folders[exercise]

    def draw(self, exercise: str, seed: int, as_choice: bool = False) -> Variant:
        """`as_choice` asks numbers and formulas as multiple choice, with the mistakes as distractors."""
        with blamed(self[exercise]):
            return _drawing.draw(self[exercise], seed, as_choice)

    def textbook(self, exercise: str) -> Variant:
        with blamed(self[exercise]):
            return _drawing.textbook(self[exercise])

    def restore(self, stored: Mapping[str, Any]) -> Variant:
        return _drawing.restore(self[stored["exercise"]], stored)


@contextmanager
def blamed(entry: LoadedExercise) -> Iterator[None]:
    """Turns an exception in an author's code or words into an error that names the exercise."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        with_place(error, entry.source_file, entry.line)
        raise InputError(f"{entry.id}: {describe_error(error, entry.folder)}") from error
