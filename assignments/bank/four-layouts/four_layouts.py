"""Which unrolled diagram fits a task."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from numpy.random import Generator

from assignments import Choice, Exercise
from assignments.draws import between, pick

LAYOUTS = ("aligned", "to-vector", "from-vector", "encoder-decoder")
DIAGRAMS = ("diagram-1", "diagram-2", "diagram-3", "diagram-4")


@dataclass(frozen=True)
class Given:
    task: str  # the layout that it needs
    layouts: tuple[str, ...]  # as drawn
    n: int  # items in a sequence that is read
    m: int  # items in a sequence that is written


def draw(rng: Generator) -> Given:
    return Given(pick(rng, LAYOUTS), tuple(rng.permutation(LAYOUTS)), between(rng, 3, 4), between(rng, 2, 3))


def reads_and_writes(g: Given, layout: str) -> tuple[range, range]:
    """The steps that have an input, and those that have an output."""
    return {
        "aligned": (range(g.n), range(g.n)),
        "to-vector": (range(g.n), range(g.n - 1, g.n)),
        "from-vector": (range(1), range(g.m + 1)),
        "encoder-decoder": (range(g.n), range(g.n, g.n + g.m)),
    }[layout]


def plot(g: Given, figure: Any) -> None:
    figure.set_size_inches(5.4, 3.4)
    arrow = {"arrowstyle": "->", "shrinkA": 7, "shrinkB": 7}
    for number, (axes, layout) in enumerate(zip(figure.subplots(2, 2).flat, g.layouts, strict=True), 1):
        reads, writes = reads_and_writes(g, layout)
        middle = writes[-1] / 2
        axes.set(title=number, xlim=(middle - 3.5, middle + 3.5), ylim=(-1.4, 1.4), xticks=[], yticks=[])
        for t in range(writes.stop):
            axes.plot(t, 0, "o", markersize=13, color="tab:blue")
            if t > 0:
                axes.annotate("", (t, 0), (t - 1, 0), arrowprops=arrow)
        for t in reads:
            axes.text(t, -1, "$x$", ha="center", va="center")
            axes.annotate("", (t, 0), (t, -1), arrowprops=arrow)
        for t in writes:
            axes.text(t, 1, "$y$", ha="center", va="center")
            axes.annotate("", (t, 1), (t, 0), arrowprops=arrow)


def choosing(layout: str) -> Callable[[Given], str | None]:
    return lambda g: None if g.task == layout else DIAGRAMS[g.layouts.index(layout)]


exercise = Exercise[Given](
    topic="rnn-structure",
    name="diagram",
    draw=draw,
    figures={"diagrams": plot},
    answer=Choice(DIAGRAMS, shuffle=False),
    solve=lambda g: DIAGRAMS[g.layouts.index(g.task)],
    mistakes={f"picks-{layout}": choosing(layout) for layout in LAYOUTS},
)
