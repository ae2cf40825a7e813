from collections.abc import Callable
from dataclasses import dataclass

from numpy.random import Generator

from assignments import Choice, Exercise, Numeric, Part
from assignments.draws import between, pick

TASKS = {
    "tagging": "aligned",
    "sleep": "aligned",
    "review": "to-vector",
    "speaker": "to-vector",
    "caption": "from-vector",
    "melody": "from-vector",
    "translation": "encoder-decoder",
    "summary": "encoder-decoder",
}
ARRANGEMENTS = tuple(dict.fromkeys(TASKS.values()))


@dataclass(frozen=True)
class Given:
    task: str
    B: int
    n: int  # items read: 1 for a vector
    m: int  # items produced


def draw(rng: Generator) -> Given:
    task, n, m = pick(rng, tuple(TASKS)), between(rng, 13, 30), between(rng, 5, 12)
    lengths = {"aligned": (n, n), "to-vector": (n, 1), "from-vector": (1, m), "encoder-decoder": (n, m)}
    return Given(task, between(rng, 3, 16), *lengths[TASKS[task]])


def outputs(g: Given, arrangement: str) -> int:
    return g.B * {"aligned": max(g.n, g.m), "to-vector": 1}.get(arrangement, g.m)


def updates(g: Given, arrangement: str) -> int:
    return g.B * {"aligned": max(g.n, g.m), "to-vector": g.n, "from-vector": g.m}.get(arrangement, g.n + g.m)


def choosing(arrangement: str) -> Callable[[Given], str | None]:
    return lambda g: None if TASKS[g.task] == arrangement else arrangement


exercise = Exercise[Given](
    topic="rnn-structure",
    draw=draw,
    parts={
        "arrangement": Part(
            answer=Choice(ARRANGEMENTS),
            solve=lambda g: TASKS[g.task],
            mistakes={f"picks-{arrangement}": choosing(arrangement) for arrangement in ARRANGEMENTS},
        ),
        "n_outputs": Part(
            answer=Numeric(whole=True),
            solve=lambda g: outputs(g, TASKS[g.task]),
            follow=lambda g, earlier: outputs(g, earlier["arrangement"]),
            mistakes={
                "forgets-the-batch": lambda g: g.m,
                "one-output-an-example": lambda g: g.B if g.m > 1 else None,
                "one-output-an-input": lambda g: g.B * g.n if g.n > g.m else None,
            },
            points=0.5,
        ),
        "n_updates": Part(
            answer=Numeric(whole=True),
            solve=lambda g: updates(g, TASKS[g.task]),
            follow=lambda g, earlier: updates(g, earlier["arrangement"]),
            mistakes={
                "forgets-the-batch": lambda g: updates(g, TASKS[g.task]) // g.B,
                "counts-initial-state": lambda g: updates(g, TASKS[g.task]) + g.B,
                "forgets-the-decoder": lambda g: g.B * g.n if TASKS[g.task] == "encoder-decoder" else None,
            },
            points=0.5,
        ),
    },
    textbook=Given(task="translation", B=4, n=13, m=9),
)
