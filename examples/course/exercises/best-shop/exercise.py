from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from assignments import Exercise, Numeric

PRICES = pd.read_csv(Path(__file__).parent / "prices.csv")


@dataclass(frozen=True)
class Given:
    rows: tuple[tuple[str, str, int], ...]


def draw(rng):
    shops, items = rng.choice(["north", "south", "centre"], 40), rng.choice(PRICES["item"], 40)
    return Given(rows=list(zip(shops, items, rng.integers(1, 10, 40), strict=True)))


def sales(g):
    return pd.DataFrame(g.rows, columns=["shop", "item", "units"])


def revenues(g):
    table = sales(g).merge(PRICES)
    return (table["units"] * table["price"]).groupby(table["shop"])


exercise = Exercise[Given](
    topic="pandas",
    draw=draw,
    files={"sales.csv": sales},
    solve=lambda g: revenues(g).sum().max(),
    answer=Numeric(decimals=2),
    mistakes={"all-shops": lambda g: revenues(g).sum().sum(), "one-sale": lambda g: revenues(g).max().max()},
)
