"""A function, judged by what it returns for hidden inputs."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from assignments._kinds.base import Arguments, Drawn, Kind, say, share
from assignments._kinds.code_cells import example_check, function_stub
from assignments._kinds.numeric import real_array

if TYPE_CHECKING:
    from assignments._variant import Asked, Variant

Outputs = tuple[Any, ...]
Results = tuple[Outputs | None, ...]  # one a case; None where the call failed or returned the wrong number of values

# Wide enough for float32 arithmetic and for central differences.
RELATIVE, ABSOLUTE = 2e-4, 2e-6


@dataclass(frozen=True)
class Failed:
    """Stands for the result of a call that raised, crashed or ran out of time."""

    error: str = ""


@dataclass(frozen=True)
class Code(Kind):
    """`cases(given, rng)` draws tuples of positional arguments; `solve` and each mistake return a function.

    It is called once for the hidden cases and once more for the visible ones, of which the first `examples` are
    shown. A function that returns several values names them in `outputs`; each earns its share.
    """

    name = "code"
    effort = 3
    runs_code = True
    control = None
    cases: Callable[[Any, np.random.Generator], Sequence[Arguments]]
    outputs: tuple[str, ...] = ()
    examples: int = 1

    def draw(self, given: Any, rng: np.random.Generator, shuffle: bool) -> Drawn:
        hidden = tuple(self.cases(given, rng))
        return Drawn(cases=hidden, examples=tuple(self.cases(given, rng))[: self.examples])

    def fits(self, part: Asked) -> bool:
        return bool(part.cases)

    def worked(self, part: Asked, solved: Any) -> Results:
        return self.results(solved, part.cases)

    def results(self, function: Callable[..., Any], cases: Sequence[Arguments]) -> Results:
        results = tuple(self._outputs(function(*copied(arguments))) for arguments in cases)
        if any(outputs is None or any(output is None for output in outputs) for outputs in results):
            raise ValueError(f"the function must return {self.outputs or 'one value'} as numbers, arrays or text")
        return results

    def _outputs(self, returned: Any) -> Outputs | None:
        if len(self.outputs) < 2:
            returned = (returned,)
        elif isinstance(returned, Mapping):
            by_name = all(name in returned for name in self.outputs)
            returned = [returned[name] for name in self.outputs] if by_name else list(returned.values())
        elif isinstance(returned, np.ndarray) and returned.ndim:
            returned = list(returned)
        if not isinstance(returned, tuple | list) or len(returned) != max(len(self.outputs), 1):
            return None
        return tuple(output if isinstance(output, str) else real_array(output) for output in returned)

    def accept(self, answer: Any, key: Results, lang: str) -> Results:
        """`answer` lists what each hidden case returned."""
        results = tuple(None if isinstance(result, Failed) else self._outputs(result) for result in answer)
        if not any(outputs and any(output is not None for output in outputs) for outputs in results):
            if failed := next((result for result in answer if isinstance(result, Failed)), None):
                raise ValueError(say("call-failed", lang, error=failed.error))
            raise ValueError(say("wrong-outputs", lang, outputs=", ".join(self.outputs) or say("one-value", lang)))
        return results

    def credit(self, answer: Results, key: Results) -> float:
        pairs = _pairs(answer, key)
        return share([_close(got, wanted) for got, wanted in pairs], [_zero(wanted) for _, wanted in pairs])

    def apart(self, a: Results, b: Results) -> bool:
        return not all(_close(got, wanted, margin=3) for got, wanted in _pairs(a, b))

    def trivial(self, key: Results) -> bool:
        return all(_zero(wanted) for _, wanted in _pairs(key, key))

    def fetch(self, part: Asked, held: Any, plain: Callable[[Any], Any]) -> Any:
        return None if held is None else [_called(held, arguments, plain) for arguments in part.cases]

    def typed(self, part: Asked, value: Results, lang: str) -> str:
        """Nothing: the results for hidden inputs are never shown."""
        return ""

    def answer_text(self, variant: Variant, value: Results, lang: str) -> str:
        return ""

    def stub(self, part: Asked, solution_code: str, lang: str) -> str:
        return function_stub(part.name, solution_code, lang)

    def example_results(self, part: Asked) -> Results:
        assert part.definition.solve
        return self.results(part.definition.solve(part.given), part.examples)

    def checks(self, part: Asked, solution_code: str) -> Iterator[str]:
        for arguments, results in zip(part.examples, self.example_results(part), strict=True):
            expected = dict(zip(self.outputs or (f"{part.name}(...)",), results or (), strict=True))
            within = [0 if isinstance(x, str) else float(f"{tolerance(x):.2g}") for x in expected.values()]
            yield example_check(part.name, solution_code, arguments, expected, within)

    def paper_room(self, part: Asked) -> str:
        return "#space(9cm)"

    def answer_giving(self, part: Asked, value: Any, lang: str) -> Any:
        return [outputs if len(outputs) > 1 else outputs[0] for outputs in value]

    def lazy_answer(self, part: Asked) -> Any:
        zeros = [tuple("" if isinstance(x, str) else np.zeros_like(x) for x in outputs) for outputs in part.key]
        return self.answer_giving(part, zeros, "en")


def _called(function: Any, arguments: Arguments, plain: Callable[[Any], Any]) -> Any:
    try:
        return plain(function(*copied(arguments)))
    except (Exception, SystemExit) as error:
        return Failed(type(error).__name__)


def tolerance(wanted: Any) -> float:
    """How far any entry of one output may be off. The cap keeps large whole numbers exact."""
    size = float(np.abs(wanted[np.isfinite(wanted)]).max(initial=0))
    whole = bool((wanted == np.round(wanted)).all())
    return min(ABSOLUTE + RELATIVE * size, 0.1 if whole else np.inf)


def copied(arguments: Arguments) -> Arguments:
    """Fresh arrays, so that a function that changes its arguments cannot change a case."""
    return tuple(argument.copy() if isinstance(argument, np.ndarray) else argument for argument in arguments)


def _pairs(answer: Results, key: Results) -> list[tuple[Any, Any]]:
    return [
        (got[index] if got else None, output)
        for got, wanted in zip(answer, key, strict=True)
        for index, output in enumerate(wanted or ())
    ]


def _close(got: Any, wanted: Any, margin: float = 1) -> bool:
    if got is None or isinstance(got, str) or isinstance(wanted, str):
        return isinstance(got, str) and isinstance(wanted, str) and got == wanted
    got, wanted = got.squeeze(), wanted.squeeze()
    if got.shape != wanted.shape:
        return False
    if (equal := got == wanted).all():
        return True
    with np.errstate(invalid="ignore", over="ignore"):
        return bool((equal | (abs(got - wanted) <= margin * tolerance(wanted))).all())


def _zero(wanted: Any) -> bool:
    return not isinstance(wanted, str) and bool((abs(wanted) <= ABSOLUTE).all())
