"""What a diagnosis holds. It is stored with the result and shown to the student, so it holds no input and no key."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Finding:
    """One mistake. `detail` is the key of a further sentence, which `values` fill in."""

    name: str
    outputs: tuple[str, ...] = ()  # those that it concerns, if not the whole answer
    detail: str = ""
    values: tuple[str, ...] = ()


Explanation = tuple[Finding, ...]  # mistakes that were made together


@dataclass(frozen=True)
class Diagnosis:
    """Several `explanations` fit the answer equally well. Unless `complete`, they account for only some of it.

    `places` are findings that say where an answer is wrong and not why, so they are not counted as mistakes.
    `error` is what a function raised on the visible example.
    """

    explanations: tuple[Explanation, ...] = ()
    complete: bool = True
    places: tuple[Finding, ...] = ()
    error: str = ""

    @classmethod
    def either(cls, *names: str) -> "Diagnosis":
        return cls(tuple((Finding(name),) for name in names))

    @property
    def mistakes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(finding.name for explanation in self.explanations for finding in explanation))

    def stored(self) -> dict[str, Any]:
        def plain(finding: Finding) -> dict[str, Any]:
            return {**asdict(finding), "outputs": list(finding.outputs), "values": list(finding.values)}

        return {
            "explanations": [list(map(plain, explanation)) for explanation in self.explanations],
            "complete": self.complete,
            "places": list(map(plain, self.places)),
            "error": self.error,
        }

    @classmethod
    def restore(cls, stored: Mapping[str, Any]) -> "Diagnosis":
        def finding(plain: Mapping[str, Any]) -> Finding:
            return Finding(plain["name"], tuple(plain["outputs"]), plain["detail"], tuple(plain["values"]))

        explanations = tuple(tuple(map(finding, explanation)) for explanation in stored["explanations"])
        return cls(explanations, stored["complete"], tuple(map(finding, stored["places"])), stored["error"])
