"""A function or a class, judged by what it returns for hidden inputs."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from assignments._blame import place_of, written_at
from assignments._diagnosis.findings import Diagnosis
from assignments._kinds.base import Arguments, CallsToMake, Drawn, Kind, Numbers, say, share_right
from assignments._kinds.code_cells import calls_name, data_check, example_check, portable_source, stub_source
from assignments._kinds.data import (
    ALLOWED,
    MAX_ENTRIES,
    as_plain,
    entries,
    is_table,
    numbers_in,
    restored_data,
    stored_data,
)
from assignments._kinds.numeric import real_array
from assignments._kinds.shared_rules import allowed_error, same_data

if TYPE_CHECKING:
    from assignments._variant import Asked, Variant

Outputs = tuple[Any, ...]
Results = tuple[Outputs | None, ...]  # one a case; None where the call failed or returned the wrong number of values

ALMOST_ZERO = 2e-6
LONGEST_CHECK = 50_000  # characters of the visible examples in a handout
NO_OBJECTS = "For a class or a fitted model, let calls= use it and return its results"


@dataclass(frozen=True)
class Failed:
    """Stands for the result of a call that raised, crashed or ran out of time."""

    error: str = ""


@dataclass(frozen=True)
class Code(Kind):
    """`cases(given, rng)` draws tuples of positional arguments; `solve` and each mistake return a function.

    It is called once for the hidden cases and once more for the visible ones, of which the first `examples` are
    shown. A function that returns several values names them in `outputs`; each earns its share.
    `sizes(*arguments)` names a case's sizes, so that feedback can say "T times too large"; `T` is the number of steps.

    For a class, `calls(TheClass, *arguments)` uses it and returns what is compared. Students see its source.
    """

    name = "code"
    effort = 3
    runs_code = True
    compared: ClassVar[bool] = True
    control = None
    cases: Callable[[Any, np.random.Generator], Sequence[Arguments]]
    outputs: tuple[str, ...] = ()
    examples: int = 1
    calls: Callable[..., Any] | None = None
    sizes: Callable[..., Mapping[str, float]] | None = None

    def __post_init__(self) -> None:
        self._calls_source  # noqa: B018 - read now, since the file may be edited later

    @cached_property
    def _calls_source(self) -> str:
        return portable_source(self.calls) if self.calls else ""

    def draw(self, part: Asked, rng: np.random.Generator, shuffle: bool) -> Drawn:
        with written_at(self.cases):
            hidden, visible = (_checked_cases(self.cases(part.given, rng)) for _ in range(2))
        return Drawn(cases=hidden, examples=visible[: self.examples])

    def arguments(self, case: Arguments) -> Arguments:
        """What the student's code is given of a case."""
        return case

    def run(self, answer: Any, case: Arguments) -> Any:
        arguments = fresh_copies(self.arguments(case))
        return self.calls(answer, *arguments) if self.calls else answer(*arguments)

    def fits(self, part: Asked) -> bool:
        return bool(part.cases)

    def faults_in_cases(self, part: Asked, solution_code: str) -> Iterator[str]:
        """Hidden cases stay hidden and can cross the sandbox, which `verify` does not use. Visible ones can be read."""
        name, where = part.name, place_of(self.cases)
        hidden = [stored_data(self.arguments(case)) for case in part.cases]
        visible = [stored_data(self.arguments(case)) for case in part.examples]
        if all(case in visible and case != stored_data(()) for case in hidden):
            yield f"the handout shows every hidden case of {name} {where}. Put first a small case drawn with rng."
        results = stored_data(self.answer_giving(part, part.key, "en"))
        if max(map(entries, hidden + results)) > MAX_ENTRIES:
            yield f"a case of {name}, or its result, has over {MAX_ENTRIES:,} entries {where}. Use less data."
        elif len("".join(self.checks(part, solution_code))) > LONGEST_CHECK:
            yield f"the first case of {name} is too large to print in the handout {where}. Put a small case first."

    def worked(self, part: Asked, solved: Any) -> Any:
        return self.results(solved, part.cases)

    def results(self, function: Callable[..., Any], cases: Sequence[Arguments]) -> Results:
        results = tuple(self._outputs(self.run(function, case)) for case in cases)
        if any(outputs is None or any(output is None for output in outputs) for outputs in results):
            raise ValueError(f"the function must return {self.outputs or 'one value'}, made of {ALLOWED}. {NO_OBJECTS}")
        return results

    def _outputs(self, returned: Any, key: Outputs | None = None) -> Outputs | None:
        if len(self.outputs) < 2:
            returned = (returned,)
        elif isinstance(returned, Mapping):
            by_name = all(name in returned for name in self.outputs)
            returned = [returned[name] for name in self.outputs] if by_name else list(returned.values())
        elif (isinstance(returned, np.ndarray) or is_table(returned)) and returned.ndim:
            returned = list(np.asarray(returned))
        if not isinstance(returned, tuple | list) or len(returned) != max(len(self.outputs), 1):
            return None
        return tuple(_comparable(output, key[index] if key else None) for index, output in enumerate(returned))

    def accept(self, answer: Any, key: Results, lang: str) -> Results:
        """`answer` lists what each hidden case returned."""
        results = tuple(
            None if isinstance(result, Failed) else self._outputs(result, wanted)
            for result, wanted in zip(answer, key, strict=False)
        )
        if not any(outputs and any(output is not None for output in outputs) for outputs in results):
            if failed := next((result for result in answer if isinstance(result, Failed)), None):
                raise ValueError(say("call-failed", lang, error=failed.error))
            raise ValueError(say("wrong-outputs", lang, outputs=", ".join(self.outputs) or say("one-value", lang)))
        return results

    def credit(self, answer: Results, key: Results) -> float:
        pairs = _pairs(answer, key)
        return share_right([close(got, wanted) for got, wanted in pairs], [_is_zero(wanted) for _, wanted in pairs])

    def apart(self, a: Results, b: Results) -> bool:
        return not all(close(got, wanted, margin=3) for got, wanted in _pairs(a, b))

    def trivial(self, key: Results) -> bool:
        return all(_is_zero(wanted) for _, wanted in _pairs(key, key))

    def as_numbers(self, value: Results) -> Numbers:
        """One number for all the outputs: their sum with uneven weights, which is small enough to store."""
        entries = np.array(numbers_in(stored_data(value)))
        weighted = entries * np.cos(np.arange(len(entries)))
        size = 10 ** np.floor(np.log10(np.linalg.norm(entries) + 1))
        if not np.isfinite(size):
            raise ValueError("the outputs are too large to add up")
        return Numbers(np.array([weighted.sum()]), np.array([1e-6 * size]))

    def known_mistakes(self, part: Asked, answer: Results) -> Diagnosis:
        """Stops comparing at the first output that differs."""
        slips = part.all_mistakes.items()
        return Diagnosis.either(*(name for name, slip in slips if all(close(*pair) for pair in _pairs(answer, slip))))

    def diagnose(self, variant: Variant, part: Asked, answer: Results, followed: Sequence[Any]) -> Diagnosis:
        from assignments._diagnosis import functions  # which imports this module

        return functions.diagnose(variant, part, answer)

    def diagnose_unreadable(self, part: Asked, answer: Any, lang: str) -> Diagnosis:
        from assignments._diagnosis import functions

        return functions.diagnose_unreadable(part, self.outputs, answer)

    def fetch(self, part: Asked, held: Any, plain: Callable[[Any], Any]) -> Any:
        def called(case: Arguments) -> Any:
            try:
                return plain(self.run(held, case))
            except (Exception, SystemExit) as error:
                return Failed(type(error).__name__)

        return None if held is None else [called(case) for case in part.cases]

    def calls_to_make(self, part: Asked) -> CallsToMake:
        arguments = tuple(map(self.arguments, part.cases))
        if not self.calls:
            return CallsToMake(part.name, arguments)
        caller = f"def _call_{part.name}(*arguments):\n    return {calls_name(part.name)}({part.name}, *arguments)"
        return CallsToMake(f"_call_{part.name}", arguments, f"{self.before_checks(part)}\n{caller}")

    def typed(self, part: Asked, value: Results, lang: str) -> str:
        """Nothing: the results for hidden inputs are never shown."""
        return ""

    def key_text(self, variant: Variant, part: Asked, lang: str) -> str:
        return ""

    def stub(self, part: Asked, solution_code: str, lang: str) -> str:
        return stub_source(part.name, solution_code, lang, may_be_class=self.calls is not None)

    def example_results(self, part: Asked) -> Results:
        assert part.definition.solve
        return self.results(part.definition.solve(part.given), part.examples)

    def needs_more_checks(self, part: Asked) -> bool:
        if self.calls or not all(_is_simple(argument) for case in part.examples for argument in case):
            return True
        return not all(_is_simple(output) for outputs in self.example_results(part) for output in outputs or ())

    def before_checks(self, part: Asked) -> str:
        return f"def {calls_name(part.name)}{self._calls_source}" if self.calls else ""

    def checks(self, part: Asked, solution_code: str) -> Iterator[str]:
        more = self.needs_more_checks(part)
        for arguments, results in zip(part.examples, self.example_results(part), strict=True):
            expected = dict(zip(self.outputs or (f"{part.name}(...)",), results or (), strict=True))
            if more:
                yield data_check(part.name, solution_code, arguments, expected, self._calls_source)
                continue
            within = [0 if isinstance(x, str) else float(f"{allowed_error(x):.2g}") for x in expected.values()]
            yield example_check(part.name, solution_code, arguments, expected, within)

    def paper_room(self, part: Asked) -> str:
        return "#space(9cm)"

    def answer_giving(self, part: Asked, value: Any, lang: str) -> Any:
        return [outputs if len(outputs) > 1 else outputs[0] for outputs in value]

    def lazy_answer(self, part: Asked) -> Any:
        zeros = [tuple(np.zeros_like(x) if isinstance(x, np.ndarray) else "" for x in outputs) for outputs in part.key]
        return self.answer_giving(part, zeros, "en")


def _checked_cases(cases: Sequence[Arguments]) -> tuple[Arguments, ...]:
    """As they will be after storing, so that what is marked later is exactly what was drawn."""
    cases = () if cases is None else tuple(cases)
    if not cases or not all(isinstance(case, tuple | list | np.ndarray) for case in cases):
        raise ValueError("cases must return a list of tuples of arguments. Write a lone argument as (x,)")
    return tuple(tuple(restored_data(stored_data(argument)) for argument in case) for case in cases)


def _comparable(output: Any, wanted: Any) -> Any:
    """Numbers as an array, and other plain data as it is. None for what cannot be the `wanted` output."""
    if isinstance(output, str):
        return output
    if isinstance(wanted, np.ndarray | str):
        return real_array(output)
    array = None if is_table(output) else real_array(output)
    return as_plain(output) if array is None else array


def _is_simple(value: Any) -> bool:
    """Whether the ordinary visible check can show and compare it."""
    if isinstance(value, np.ndarray | float):
        return np.asarray(value).dtype.kind != "f" or not np.isnan(value).any()
    return value is None or isinstance(value, int | str)


def fresh_copies(arguments: Arguments) -> Arguments:
    """Fresh copies, so that a function that changes its arguments cannot change a case."""
    return tuple(each.copy() if _holds_numbers(each) else copy.deepcopy(each) for each in arguments)


def _holds_numbers(value: Any) -> bool:
    return isinstance(value, np.ndarray) and not value.dtype.hasobject


def _pairs(answer: Results, key: Results) -> list[tuple[Any, Any]]:
    return [
        (got[index] if got else None, output)
        for got, wanted in zip(answer, key, strict=True)
        for index, output in enumerate(wanted or ())
    ]


def close(got: Any, wanted: Any, margin: float = 1) -> bool:
    if not (isinstance(got, np.ndarray) and isinstance(wanted, np.ndarray)):
        return got is not None and same_data(got, wanted, margin)
    got, wanted = got.squeeze(), wanted.squeeze()
    if got.shape != wanted.shape:
        return False
    with np.errstate(invalid="ignore", over="ignore"):
        gaps = abs(got - wanted)
        if gaps.max(initial=0) <= ALMOST_ZERO:  # most right answers, and it spares working out the tolerance
            return True
        equal = (got == wanted) | (np.isnan(got) & np.isnan(wanted))
        return bool((equal | (gaps <= margin * allowed_error(wanted))).all())


def _is_zero(wanted: Any) -> bool:
    if isinstance(wanted, np.ndarray):
        return bool((abs(wanted) <= ALMOST_ZERO).all())
    return isinstance(wanted, Mapping) and not wanted
