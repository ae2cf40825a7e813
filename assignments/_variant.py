"""One drawing of an exercise. Every renderer and the judge read only this."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from string import ascii_lowercase
from types import SimpleNamespace
from typing import Any

import numpy as np

from assignments._blame import SOLUTION_FILE, in_template, written_at
from assignments._data_files import file_content
from assignments._diagnosis.shared_mistakes import shared_mistake_text
from assignments._exercise import Part
from assignments._figures import figure_picture
from assignments._kinds.base import KEY, Arguments, Kind
from assignments._kinds.choice import Choice
from assignments._kinds.data import stored_data
from assignments._loading import LoadedExercise
from assignments._pictures import Picture, embedded, read_picture
from assignments._words import fill, fill_code

_SECTIONS_WITH_KEY = ("solution", "rubric")

# A variant is marked by the rule under which it was issued, so that an upgrade changes no mark. Rule 2 adds credit by
# diagnosed mistake, follow-through to a value near zero or from any window of a text, and an option's own text.
FIRST_RULE, NEWEST_RULE = 1, 2
_WORKED_OUT = ("key", "mistakes", "all_mistakes")  # the cached properties of `Asked` that run the author's functions


@dataclass(frozen=True)
class Option:
    """Only `letter` may reach a student's browser: `name` can give the answer away."""

    letter: str
    name: str
    value: Any


@dataclass(frozen=True, eq=False)
class Asked:
    """A part with its numbers. `kind` marks it, and `form` asks it."""

    name: str
    definition: Part[Any]
    given: Any
    order: tuple[str, ...] = ()
    cases: tuple[Arguments, ...] = ()  # hidden
    examples: tuple[Arguments, ...] = ()  # visible

    @property
    def kind(self) -> Kind:
        return self.definition.answer

    @cached_property
    def form(self) -> Kind:
        """Its own kind, unless a number or formula is asked as multiple choice."""
        return Choice(self.order) if self.order and not self.kind.named_options else self.kind

    @property
    def points(self) -> float:
        return float(self.definition.points)

    @cached_property
    def key(self) -> Any:
        with written_at(self.definition.solve):
            return self.worked(self.definition.solve(self.given)) if self.definition.solve else None

    @cached_property
    def mistakes(self) -> dict[str, Any]:
        """What each mistake gives, leaving out those that cannot be made or told apart here."""
        found: dict[str, Any] = {}
        for name, value in self.all_mistakes.items():
            if all(self.kind.apart(value, other) for other in (self.key, *found.values())):
                found[name] = value
        return found

    @cached_property
    def all_mistakes(self) -> dict[str, Any]:
        """What each mistake that applies gives, even where that is the key or another mistake's answer."""
        found = {}
        for name, mistake in self.definition.mistakes.items():
            with written_at(mistake):
                if (solved := mistake(self.given)) is not None:
                    found[name] = self.worked(solved)
        return found

    @cached_property
    def options(self) -> tuple[Option, ...]:
        def value(name: str) -> Any:
            if self.kind.named_options:
                return name
            return self.key if name == KEY else self.all_mistakes[name]

        return tuple(Option(ascii_lowercase[i], name, value(name)) for i, name in enumerate(self.order))

    def worked(self, solved: Any) -> Any:
        """What one of the author's functions returned, in the form that is compared."""
        return self.kind.worked(self, solved)

    def read(self, answer: Any, lang: str) -> Any:
        """An answer as it will be compared. A ValueError tells the student why it cannot be read."""
        return self.form.read(self, answer, lang)

    def typed(self, value: Any, lang: str) -> str:
        """What a student would enter to give this value: the letter of its option, or its text."""
        return self.form.typed(self, value, lang)

    def answer_line(self, value: Any) -> str:
        """The line of a notebook that gives this value."""
        return f"{self.name} = {self.form.source(self, value)}"

    @property
    def right_options(self) -> tuple[str, ...]:
        return self.form.right_options(self)

    @property
    def possible_options(self) -> tuple[str, ...]:
        """The names of all the options that any student may have picked."""
        if not self.right_options:
            return ()
        return self.kind.named_options or (KEY, *self.definition.mistakes)


@dataclass(frozen=True, eq=False)
class Variant:
    """Holds only what was drawn. Keys are worked out from it, so that fixing an exercise fixes its marks."""

    exercise: LoadedExercise
    given: Any
    order: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    cases: Mapping[str, tuple[Arguments, ...]] = field(default_factory=dict)
    examples: Mapping[str, tuple[Arguments, ...]] = field(default_factory=dict)
    rule: int = NEWEST_RULE
    shows_pictures: bool = True

    @property
    def id(self) -> str:
        return self.exercise.id

    @property
    def points(self) -> float:
        return self.exercise.points

    @cached_property
    def parts(self) -> tuple[Asked, ...]:
        return tuple(
            Asked(
                name, part, self.given, self.order.get(name, ()), self.cases.get(name, ()), self.examples.get(name, ())
            )
            for name, part in self.exercise.parts.items()
        )

    def stored(self) -> dict[str, Any]:
        """JSON from which `Bank.restore` gives this variant back. It holds hidden inputs and options' names."""
        return {
            "exercise": self.id,
            "given": self.exercise.givens.dump_python(self.given, mode="json"),
            "order": {name: list(order) for name, order in self.order.items()},
            "cases": map_cases(self.cases, stored_data),
            "examples": map_cases(self.examples, stored_data),
            **({} if self.rule == FIRST_RULE else {"rule": self.rule}),
        }

    def text(self, section: str, lang: str) -> str:
        """Markdown for `title`, `prompt`, `hint`, `mistake NAME`, `solution` or `rubric`; "" if there is none."""
        words = self._filled(section, lang)
        return embedded(words, self.picture) if self.shows_pictures else words

    @cached_property
    def words_only(self) -> "Variant":
        """For text that is compared, or printed on a terminal: it names its pictures, and draws none."""
        return self.asked_differently(shows_pictures=False) if self.shows_pictures else self

    def asked_differently(self, **changes: Any) -> "Variant":
        """A copy with `changes` that affect no key. It keeps the keys and mistakes that were already worked out."""
        changed = replace(self, **changes)
        for old, new in zip(self.parts, changed.parts, strict=True):
            vars(new).update({name: value for name, value in vars(old).items() if name in _WORKED_OUT})
        return changed

    @property
    def beyond_words(self) -> str:
        """Differs between variants that read the same but may have other figures or data files."""
        logic = self.exercise.logic
        return self.exercise.givens.dump_json(self.given).decode() if logic.figures or logic.files else ""

    @cached_property
    def own_files(self) -> dict[str, bytes]:
        """The data files that are made for this student."""
        files = {}
        for name, make in self.exercise.logic.files.items():
            with written_at(make):
                files[name] = file_content(name, make(self.given))
        return files

    def picture(self, target: str) -> Picture | None:
        if target in self.exercise.logic.figures:
            return figure_picture(self.exercise, target, self.exercise.givens.dump_json(self.given))
        return read_picture(self.exercise.folder, target)

    def _filled(self, section: str, lang: str) -> str:
        template = self.exercise.words[self.exercise.language(lang)].get(section, "")
        if not template and section.startswith("mistake "):
            return shared_mistake_text(section.removeprefix("mistake "), lang)
        if self.exercise.conceptual:
            return template
        values = self._solution_values if section in _SECTIONS_WITH_KEY else self.values
        with in_template(self.exercise.folder / f"{self.exercise.language(lang)}.md", template, values):
            return fill(template, values, lang)

    def label(self, part: Asked, lang: str) -> str:
        """Markdown saying what a part asks, and in what form."""
        instruction = part.form.instruction(part.key, lang)
        return f"{self.text(f'part {part.name}', lang)} {instruction}".strip()

    def option_text(self, part: Asked, option: Option, lang: str) -> str:
        if part.kind.named_options:
            return self.text(f"option {option.name}", lang)
        return part.kind.markdown(option.value, lang)

    def key_text(self, part: Asked, lang: str) -> str:
        """Markdown for the right answer; "" where it is code or an explanation."""
        return part.kind.key_text(self, part, lang)

    @cached_property
    def solution_code(self) -> str:
        """A code exercise's model solution."""
        with in_template(self.exercise.folder / SOLUTION_FILE, self.exercise.solution_template, self.values):
            return fill_code(self.exercise.solution_template, self.values)

    @cached_property
    def values(self) -> dict[str, Any]:
        """What a prompt may use. The key is not among them, so no prompt, hint or diagnosis can leak it."""
        return {} if self.given is None else {**vars(self.given), "given": self.given}

    @cached_property
    def _solution_values(self) -> dict[str, Any]:
        """What the solution and rubric may use: also the key, and the author's `steps`."""
        steps = self.exercise.logic.steps
        keys = {part.name: as_python(part.key) for part in self.parts if not part.kind.runs_code}
        has_one_answer = bool(keys and self.exercise.logic.answer)
        key = next(iter(keys.values())) if has_one_answer else SimpleNamespace(**keys)
        return {**self.values, "key": key, **(steps(self.given) if steps else {})}


def as_python(value: Any) -> Any:
    """A lone number as a Python one, and a whole one as an int, which is how authors' functions expect it."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        number = float(value)
        return int(number) if number.is_integer() and abs(number) < 1e15 else number
    return value


def map_cases(cases: Mapping[str, Any], convert: Callable[[Any], Any]) -> dict[str, tuple[Arguments, ...]]:
    return {name: tuple(tuple(map(convert, arguments)) for arguments in each) for name, each in cases.items()}
