"""The visible checks. Each handout carries a copy of this file below this line, so it needs NumPy alone."""

import copy
import re
import traceback
import unicodedata
from typing import Any

import numpy as np


class NotYet(AssertionError):
    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def option_named(typed: str, options: Any) -> str:
    """Of pairs of a letter and a text, the one letter whose text was typed, with or without the letter in front."""

    def bare(text: str) -> str:
        text = re.sub(r"^\(?([a-z])[).]\s", r"\1", unicodedata.normalize("NFKC", text).casefold().strip())
        return re.sub(r"[\s$`]", "", text).strip("*.。")

    found = {letter for letter, text in options if bare(text) and bare(typed) in (bare(text), letter + bare(text))}
    return found.pop() if len(found) == 1 else ""


class Checks:
    def __init__(self, namespace: dict[str, Any], words: dict[str, str]) -> None:
        self.namespace, self.words = namespace, words
        self.passed: set[str] = set()
        self.options: dict[str, dict[str, str]] = {}

    def say(self, key: str, **values: Any) -> str:
        return self.words[key].format(**values)

    def numbers(self, name: str, shape: tuple[int, ...], whole: bool = False) -> tuple[str, bool, str]:
        value = self.array(self.namespace.get(name))
        if value is None or np.isnan(value).any():
            return name, False, self.say("check-not-numbers")
        if value.size != np.empty(shape).size:
            return name, False, self.say("check-count", found=value.size, wanted=np.empty(shape).size)
        if value.squeeze().shape != np.empty(shape).squeeze().shape:
            return name, False, self.say("check-shape", found=value.shape, wanted=shape)
        if whole and not np.allclose(value, value.round(), rtol=0, atol=1e-6):
            return name, False, self.say("check-whole")
        return name, True, self.say("check-well-formed")

    def named(self, name: str) -> str:
        """The letter of the option whose own text is the answer, if it is."""
        answer = self.namespace.get(name)
        return option_named(answer, self.options.get(name, {}).items()) if isinstance(answer, str) else ""

    def letter(self, name: str, letters: str) -> tuple[str, bool, str]:
        good = str(self.namespace.get(name)).strip(" ().").lower() in list(letters) or bool(self.named(name))
        return name, good, self.say("check-well-formed" if good else "check-letter", letters=list(letters))

    def formula(self, name: str) -> tuple[str, bool, str]:
        text = self.namespace.get(name)
        good = isinstance(text, str) and text.strip() != "" and text.count("(") == text.count(")")
        return name, good, self.say("check-well-formed" if good else "check-formula")

    def function(self, name: str, arguments: Any, expected: dict[str, Any], within: Any) -> tuple[str, bool, str]:
        try:
            returned = self.namespace[name](*copy.deepcopy(arguments))
        except NotImplementedError:
            return name, False, self.say("check-blank")
        except Exception as error:
            return name, False, self.say("check-raised", error=self.described(error))
        if len(expected) == 1:
            returned = [returned]
        elif isinstance(returned, np.ndarray):
            returned = returned.tolist()
        if not isinstance(returned, (tuple, list)) or len(returned) != len(expected):
            return name, False, self.say("check-outputs", outputs=", ".join(expected))
        faults = dict(zip(expected, map(self.fault, expected, returned, expected.values(), within), strict=True))
        if not any(faults.values()):
            return name, True, self.say("check-example")
        right = [output for output, fault in faults.items() if not fault]
        lines = [*faults.values(), self.say("check-right-outputs", outputs=", ".join(right)) if right else ""]
        return name, False, "\n".join(filter(None, lines))

    def fault(self, output: str, got: Any, wanted: Any, tolerance: float) -> str:
        value = self.array(got)
        if isinstance(wanted, str) or value is None:
            good = isinstance(got, str) and got == wanted
        elif value.squeeze().shape != np.squeeze(wanted).shape:
            return f"{output}: " + self.say("check-shape", found=value.shape, wanted=np.shape(wanted))
        else:
            good = np.allclose(value.squeeze(), np.squeeze(wanted), rtol=0, atol=tolerance)
        if good:
            return ""
        got, wanted = self.short(got, tolerance), self.short(wanted, tolerance)
        return self.say("check-differs", output=output, got=got, wanted=wanted)

    def short(self, value: Any, tolerance: float) -> str:
        """With just enough decimals to show a difference that counts."""
        numbers = self.array(value)
        if numbers is None or not tolerance:
            return str(value)
        decimals = max(0, int(np.ceil(-np.log10(tolerance))))
        return np.array2string(numbers, precision=decimals, suppress_small=True, threshold=60)

    def described(self, error: Exception) -> str:
        """The error, and the line of the student's function at which it arose."""
        frames = traceback.extract_tb(error.__traceback__)[1:]
        lines = [f"\n    {frame.line}" for frame in frames if frame.filename == frames[0].filename and frame.line]
        return f"{type(error).__name__}: {error}" + "".join(lines[-1:])

    def array(self, value: Any) -> Any:
        try:
            if value is None or np.asarray(value).dtype.kind in "US":
                return None
            numbers = np.asarray(value, dtype=complex)
            return None if numbers.imag.any() else numbers.real
        except (TypeError, ValueError, OverflowError):
            return None

    def report(self, *results: tuple[str, bool, str]) -> None:
        lines = [
            f"{'✓' if good else '✗'} {name}: {self.say('check-blank') if self.namespace.get(name) is None else text}"
            for name, good, text in results
        ]
        self.passed |= {name for name, _, _ in results}
        self.passed -= {name for name, good, _ in results if not good}
        if not all(good for _, good, _ in results):
            raise NotYet("\n".join(lines))
        print("\n".join(lines))

    def ready(self, *names: str) -> bool:
        if waiting := [name for name in names if name not in self.passed]:
            print(self.say("check-waiting", names=", ".join(waiting)))
        return not waiting
