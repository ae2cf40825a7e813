"""Code with many right results, judged by a check that the author writes. The check runs outside the sandbox."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from assignments._blame import place_of
from assignments._diagnosis.findings import Diagnosis
from assignments._errors import InputError
from assignments._kinds.base import Arguments, say
from assignments._kinds.code import NO_OBJECTS, Code, Failed, fresh_copies
from assignments._kinds.code_cells import data_check
from assignments._kinds.data import ALLOWED, as_plain, is_table
from assignments._kinds.shared_rules import same_data

if TYPE_CHECKING:
    from assignments._variant import Asked, Variant


@dataclass(frozen=True, eq=False)
class Judged:
    """What code returned for each hidden case; None where it failed, or returned another sort of thing."""

    results: tuple[Any, ...]
    part: Asked
    check: Callable[..., Any]

    @cached_property
    def verdicts(self) -> tuple[float | str, ...]:
        """A share of the points, or the name of a mistake. An error in the check is raised: it is not a zero."""
        return tuple(self._verdict(result, case) for result, case in zip(self.results, self.part.cases, strict=True))

    def _verdict(self, result: Any, case: Arguments) -> float | str:
        if result is None:
            return 0.0
        try:
            with np.errstate(all="ignore"):
                verdict = self.check(self.part.given, *fresh_copies((result, *case)))
        except Exception as error:
            place = place_of(self.check, error)
            fix = "Make it return False for such a result."
            if error.__traceback__ and not error.__traceback__.tb_next:  # it never started
                fix = "Give it these parameters: the Given, the result, and each entry of a case."
            raise InputError(f"check stopped with {type(error).__name__}: {error} {place}. {fix}") from error
        if isinstance(verdict, str) and verdict in self.part.definition.mistakes:
            return verdict
        if isinstance(verdict, Real | np.bool_) and 0 <= float(verdict) <= 1:
            return float(verdict)
        fix = "Return True, False, a share from 0 to 1, or the name of one of the mistakes."
        raise InputError(f"check returned {verdict!r} {place_of(self.check)}. {fix}")


@dataclass(frozen=True)
class Property(Code):
    """`check(given, result, *case)` returns True, False, a share from 0 to 1, or the name of a mistake.

    The last `withheld` entries of each case, such as the true labels, go to `check` and never to the student's code.
    """

    compared = False  # many results are right, so there is no one key to look up
    check: Callable[..., Any] = field(kw_only=True)
    withheld: int = field(default=0, kw_only=True)

    def arguments(self, case: Arguments) -> Arguments:
        return case[: len(case) - self.withheld]

    def unfairness(self, part: Asked) -> str | None:
        if self.credit(part.key, part.key) < 1:
            return f"what solve returns for {part.name} does not pass check"
        if passing := [name for name in part.all_mistakes if name not in part.mistakes]:
            return f"the mistake {passing[0]} passes the check of {part.name}"
        return None

    def worked(self, part: Asked, solved: Any) -> Judged:
        results = tuple(as_plain(self.run(solved, case)) for case in part.cases)
        if any(result is None for result in results):
            raise ValueError(f"the function must return a result, made of {ALLOWED}. {NO_OBJECTS}")
        return Judged(results, part, self.check)

    def read(self, part: Asked, answer: Any, lang: str) -> Judged:
        returned = [None if isinstance(result, Failed) else as_plain(result) for result in answer]
        results = tuple(_in_form_of(result, model) for result, model in zip(returned, part.key.results, strict=True))
        if all(result is None for result in results):
            if failed := next((result for result in answer if isinstance(result, Failed)), None):
                raise ValueError(say("call-failed", lang, error=failed.error))
            raise ValueError(say("wrong-form-of-result", lang))
        return Judged(results, part, self.check)

    def credit(self, answer: Any, key: Any) -> float:
        shares = [0.0 if isinstance(verdict, str) else verdict for verdict in answer.verdicts]
        return float(sum(shares) / len(shares))

    def apart(self, a: Any, b: Any) -> bool:
        return self.credit(a, b) < 1

    def trivial(self, key: Any) -> bool:
        return False

    def known_mistakes(self, part: Asked, value: Any) -> Diagnosis:
        named = (verdict for verdict in value.verdicts if isinstance(verdict, str))
        alike = (name for name, slip in part.mistakes.items() if all(map(same_data, value.results, slip.results)))
        return Diagnosis.either(*(list(alike) or list(named)[:1]))

    def diagnose(self, variant: Variant, part: Asked, answer: Any, followed: Sequence[Any]) -> Diagnosis:
        """There is no one right result to compare with."""
        return self.known_mistakes(part, answer)

    def diagnose_unreadable(self, part: Asked, answer: Any, lang: str) -> Diagnosis:
        return Diagnosis.either("missing-return") if all(each is None for each in answer) else Diagnosis()

    def needs_more_checks(self, part: Asked) -> bool:
        return True

    def checks(self, part: Asked, solution_code: str) -> Iterator[str]:
        for case in part.examples:
            yield data_check(part.name, solution_code, self.arguments(case), None, self._calls_source)

    def answer_giving(self, part: Asked, value: Any, lang: str) -> Any:
        return list(value.results)

    def lazy_answer(self, part: Asked) -> Any:
        return [np.zeros_like(each) if isinstance(each, np.ndarray) else None for each in part.key.results]


def _in_form_of(result: Any, model: Any) -> Any:
    """The result in the type that `solve` gave, so that `check` meets one form only. None if it cannot be put so."""
    if result is None:
        return None
    if isinstance(model, np.ndarray):
        return _as_array(result, model)
    if isinstance(model, int | float):
        number = _as_array(result, np.asarray(model))
        return None if number is None else number.item()
    if isinstance(model, list | tuple):
        result = result.tolist() if hasattr(result, "tolist") else result
        if not isinstance(result, list | tuple):
            return None
        if isinstance(model, list):
            return list(result)
        entries = tuple(map(_in_form_of, result, model))  # a tuple is several results
        return entries if len(result) == len(model) and all(entry is not None for entry in entries) else None
    if is_table(model) and type(result) is not type(model):
        return _as_table(result, model)
    return result if type(result) is type(model) else None


def _as_table(result: Any, model: Any) -> Any:
    """Plain entries take the model's labels, if there are as many."""
    array = _as_array(result, np.asarray(model.to_numpy().tolist()))
    if array is None or array.shape != model.shape:
        return None
    return type(model)(array, model.index, model.columns) if model.ndim == 2 else type(model)(array, model.index)


def _as_array(result: Any, model: Any) -> Any:
    try:
        array = np.asarray(result.to_numpy().tolist() if is_table(result) else result)
    except ValueError:  # rows of different lengths
        return None
    # A column in place of a row would broadcast in the check, and give a wrong mark without any error.
    if array.squeeze().shape == model.squeeze().shape:
        array = array.reshape(model.shape)
    numeric = model.dtype.kind in "biuf"
    if array.ndim != model.ndim or (array.dtype.kind in "biuf") != numeric:
        return None
    if not numeric:
        return array
    if np.isfinite(model).all() and not np.isfinite(array).all():
        return None
    with np.errstate(invalid="ignore"):
        converted = array.astype(model.dtype)
    return converted if (converted == array).all() else array
