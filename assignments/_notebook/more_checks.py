"""Visible checks that few handouts need. Those carry a copy below this line, without the imports from Gabarito."""

import copy
from collections.abc import Callable
from typing import Any

from assignments._kinds.shared_rules import letters_in, same_data
from assignments._notebook.checks import Checks


class MoreChecks(Checks):
    @property
    def pd(self) -> Any:
        """Not a global name: code that used it without importing pandas would fail when it is graded."""
        import pandas

        return pandas

    def letters(self, name: str, letters: str, ordered: bool = False) -> tuple[str, bool, str]:
        if letters_in(self.named(name) or self.namespace.get(name), letters, ordered):
            return name, True, self.say("check-well-formed")
        return name, False, self.say("check-order" if ordered else "check-letters", letters=", ".join(letters))

    def text(self, name: str) -> tuple[str, bool, str]:
        text = self.namespace.get(name)
        good = isinstance(text, str) and text.strip() != ""
        return name, good, self.say("check-well-formed" if good else "check-text")

    def example(
        self,
        name: str,
        arguments: tuple[Any, ...],
        expected: dict[str, Any] | None = None,
        calls: Callable[..., Any] | None = None,
    ) -> tuple[str, bool, str]:
        """Without `expected`, many results are right, and it is enough that one is returned."""
        try:
            answer, arguments = self.namespace[name], copy.deepcopy(arguments)
            returned = calls(answer, *arguments) if calls else answer(*arguments)
        except NotImplementedError:
            return name, False, self.say("check-blank")
        except Exception as error:
            if calls and error.__traceback__ and error.__traceback__.tb_next:
                inside = error.__traceback__.tb_next  # so that the line shown is the student's, where there is one
                error = error.with_traceback(inside if inside.tb_next else error.__traceback__)
            return name, False, self.say("check-raised", error=self.described(error))
        if expected is None:
            return name, returned is not None, self.say("check-no-result" if returned is None else "check-runs")
        if len(expected) == 1:
            returned = [returned]
        if not isinstance(returned, (tuple, list)) or len(returned) != len(expected):
            return name, False, self.say("check-outputs", outputs=", ".join(expected))
        faults = [
            self.say("check-differs", output=output, got=got, wanted=wanted)
            for (output, wanted), got in zip(expected.items(), returned, strict=True)
            if not same_data(got, wanted)
        ]
        return name, not faults, "\n".join(faults) or self.say("check-example")
