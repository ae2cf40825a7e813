"""A function, judged by what it returns for hidden inputs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from assignments._kinds.base import Kind, say, share
from assignments._kinds.numeric import real_array

Arguments = tuple[Any, ...]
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
    cases: Callable[[Any, np.random.Generator], Sequence[Arguments]]
    outputs: tuple[str, ...] = ()
    examples: int = 1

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
