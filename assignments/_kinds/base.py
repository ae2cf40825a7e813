"""What every answer kind can do."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from assignments._diagnosis.findings import Diagnosis
from assignments._messages import Messages

if TYPE_CHECKING:
    from assignments._variant import Asked, Variant

say = Messages(__file__)

KEY = "key"  # names the right option where a number or formula is asked as multiple choice

Arguments = tuple[Any, ...]
Control = Literal["radio", "checkboxes", "order", "line", "textarea"]
LmsType = Literal["pick-one", "pick-several", "numbers", "short-text", "essay"]


@dataclass(frozen=True)
class Drawn:
    """What a kind draws for one part, besides the exercise's numbers."""

    order: tuple[str, ...] = ()  # the names of the options, as shown
    cases: tuple[Arguments, ...] = ()  # hidden
    examples: tuple[Arguments, ...] = ()  # visible


@dataclass(frozen=True)
class CallsToMake:
    function: str
    arguments: tuple[Arguments, ...]  # one tuple for each call
    definition: str = ""  # Python to run first among the student's names, if `function` is not their own


@dataclass(frozen=True, eq=False)
class Numbers:
    """A value as a flat list, with how far each entry of an equal one may be."""

    values: NDArray[np.float64]
    tolerance: NDArray[np.float64]

    def accepts(self, other: ArrayLike) -> bool:
        entries = np.asarray(other, dtype=float)
        return entries.shape == self.values.shape and bool((abs(self.values - entries) <= self.tolerance).all())


class Kind(ABC):
    """One kind of answer: how it is drawn, marked, read and shown. The defaults suit one line of text.

    Its methods are internal.
    """

    name: ClassVar[str]
    effort: ClassVar[int] = 0  # an exercise is listed under the kind of its most demanding part
    by_hand: ClassVar[bool] = False  # a person marks it, with a rubric, and it has no key
    runs_code: ClassVar[bool] = False  # the student's code is called; the key is a solution.jinja, not a value to show
    worked_out: ClassVar[bool] = False  # it is calculated, so its mistakes can serve as wrong options
    compared: ClassVar[bool] = False  # the copy report looks a wrong answer up among classmates' keys
    control: ClassVar[Control | None] = "line"  # on the site; None if it needs a notebook
    max_length: ClassVar[int] = 2000  # of an answer on the site
    lms_type: ClassVar[LmsType | None] = None  # None if an LMS cannot take it as it is

    # Drawing

    @property
    def named_options(self) -> tuple[str, ...]:
        """Each needs an `## option NAME` section."""
        return ()

    @property
    def shuffles(self) -> bool:
        return True

    def draw(self, part: Asked, rng: np.random.Generator, shuffle: bool) -> Drawn:
        """`part` has only the exercise's numbers so far."""
        return Drawn()

    def fits(self, part: Asked) -> bool:
        """Whether what was stored for a part still suits the exercise."""
        return not part.order or set(part.order) <= {KEY, *part.all_mistakes}

    def faults_in_cases(self, part: Asked, solution_code: str) -> Iterator[str]:
        """What `verify` should tell the author about the inputs of a code answer."""
        return iter(())

    def unfairness(self, part: Asked) -> str | None:
        """Why this drawing must not be issued."""
        if self.trivial(part.key):
            return f"zero passes as {part.name}"
        if hidden := [name for name in part.all_mistakes if name not in part.mistakes]:
            return f"the mistake {hidden[0]} gives the same {part.name} as the key or as another mistake"
        return None

    # Marking

    def worked(self, part: Asked, solved: Any) -> Any:
        """`value`, for a kind that needs the part's hidden inputs too."""
        return self.value(solved)

    def value(self, solved: Any) -> Any:
        """What an author's function returned, in the form that this kind compares."""
        return solved

    @abstractmethod
    def accept(self, answer: Any, key: Any, lang: str) -> Any:
        """Typed text or a notebook's value in that same form. A ValueError says why it cannot be read."""

    @abstractmethod
    def credit(self, answer: Any, key: Any) -> float:
        """The share of the points that an accepted answer earns."""

    def apart(self, a: Any, b: Any) -> bool:
        """Whether no answer could pass for both."""
        return self.credit(a, b) < 1

    def misjudging(self, option: str, key: Any) -> Any:
        """The answer of a student who is wrong about this one option, if there is such an answer."""
        return None

    def trivial(self, key: Any) -> bool:
        """Whether answering zero would pass."""
        return False

    @property
    def exact(self) -> bool:
        """Whether a rounded answer is wrong."""
        return True

    def tolerance(self, key: Any) -> Any:
        """How far each entry may be from the key's."""
        return np.zeros(np.shape(key))

    def spellings(self, value: Any) -> tuple[str, ...]:
        """The texts that an LMS should take for this value."""
        return (self.show(value, "en"),)

    def as_numbers(self, value: Any) -> Numbers:
        """For a kind that is `compared`."""
        raise TypeError(f"a {self.name} answer is not compared by its numbers")

    # Diagnosing

    def known_mistakes(self, part: Asked, answer: Any) -> Diagnosis:
        """Those of the author's mistakes that give this answer."""
        return Diagnosis.either(*(name for name, value in part.all_mistakes.items() if self.credit(answer, value) == 1))

    def diagnose(self, variant: Variant, part: Asked, answer: Any, followed: Sequence[Any]) -> Diagnosis:
        """Why an accepted answer is wrong. `followed` are the keys that follow from the student's earlier answers."""
        return self.known_mistakes(part, answer)

    def diagnose_unreadable(self, part: Asked, answer: Any, lang: str) -> Diagnosis:
        """The mistake behind an answer that `read` refused."""
        return Diagnosis()

    # Reading what a student gave

    def calls_to_make(self, part: Asked) -> CallsToMake:
        """How the judge gets the answer from the sandbox, for a kind that `runs_code`."""
        return CallsToMake(part.name, ())

    def fetch(self, part: Asked, held: Any, plain: Callable[[Any], Any]) -> Any:
        """The answer, from what its name holds in a notebook that runs in this process. `plain` copies a value out."""
        return plain(held)

    def read(self, part: Asked, answer: Any, lang: str) -> Any:
        """`accept`, for a kind that needs the part's options too."""
        return self.accept(answer, part.key, lang)

    def can_be_sent(self, part: Asked, text: str) -> bool:
        """Whether its control on the site could have sent this text."""
        return True

    def chosen(self, part: Asked, text: str) -> tuple[str, ...]:
        """The names of the options that an answer picks, which the dashboard counts."""
        return ()

    def right_options(self, part: Asked) -> tuple[str, ...]:
        """The names of the options that the right answer picks."""
        return ()

    # Showing a value

    def show(self, value: Any, lang: str) -> str:
        """Plain text that `accept` reads back."""
        return str(value)

    def markdown(self, value: Any, lang: str) -> str:
        return self.show(value, lang)

    def literal(self, value: Any) -> str:
        """Python source for the value."""
        return repr(self.show(value, "en"))

    def instruction(self, key: Any, lang: str) -> str:
        """Markdown telling the student what form the answer takes."""
        return ""

    def typed(self, part: Asked, value: Any, lang: str) -> str:
        """What a student would enter to give this value."""
        return self.show(value, lang)

    def key_text(self, variant: Variant, part: Asked, lang: str) -> str:
        """Markdown for the right answer."""
        return self.markdown(part.key, lang)

    def read_as(self, part: Asked, value: Any, lang: str) -> str:
        """Markdown telling the student how their text was understood."""
        return self.markdown(value, lang)

    # In a notebook

    def source(self, part: Asked, value: Any) -> str:
        """What a student would write after `name =` to give this value."""
        return self.literal(value)

    def stub(self, part: Asked, solution_code: str, lang: str) -> str:
        return f"{part.name} = None  # {self.tip(part, lang)}"

    def tip(self, part: Asked, lang: str) -> str:
        return ""

    def needs_more_checks(self, part: Asked) -> bool:
        """Whether its checks are among those of `_notebook/more_checks.py`."""
        return False

    def before_checks(self, part: Asked) -> str:
        """Python that its checks need, for the top of their cell."""
        return ""

    def checks(self, part: Asked, solution_code: str) -> Iterator[str]:
        """Calls to the handout's `checks`. They test the form alone: one that knew the key would give it away."""
        yield from ()

    # On paper

    def paper_instruction(self, part: Asked, lang: str) -> str:
        return self.instruction(part.key, lang)

    def paper_option(self, letter: str) -> str:
        """The Typst call that takes an option's text."""
        return f'#option("{letter}")'

    def paper_room(self, part: Asked) -> str:
        """Typst for the place where the student answers."""
        return "#space(1.4cm)"

    def marking_rule(self, part: Asked, lang: str) -> str:
        """Markdown telling whoever marks the paper what else earns points."""
        return ""

    # For `verify`

    def answer_giving(self, part: Asked, value: Any, lang: str) -> Any:
        """The answer that `mark` gets from a student who arrives at this value."""
        return self.typed(part, value, lang)

    def lazy_answer(self, part: Asked) -> Any:
        """An answer that takes no thought, such as zero, and must earn nothing."""
        return "0"


def share_right(right: Sequence[bool], zero: Sequence[bool]) -> float:
    """The share of entries that are right. Zeros count only beside a right entry that took some work."""
    if all(right):
        return 1.0
    earned = any(hit and not free for hit, free in zip(right, zero, strict=True))
    return sum(right) / len(right) if earned else 0.0
