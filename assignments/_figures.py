"""Draws an exercise's Matplotlib figures. Matplotlib is imported only when one is shown."""

import io
import threading
from functools import lru_cache

from assignments._blame import written_at
from assignments._loading import LoadedExercise
from assignments._pictures import Picture

INCHES = (4.8, 3.2)
DOTS_PER_INCH = 110
_ONE_AT_A_TIME = threading.Lock()  # the site draws in many threads, and Matplotlib's fonts and formulas are shared


@lru_cache(maxsize=2048)
def figure_picture(entry: LoadedExercise, name: str, given_json: bytes) -> Picture:
    """Cached, since every language, the handout and the solution show the same figure."""
    plot = entry.logic.figures[name]
    with _ONE_AT_A_TIME, written_at(plot):
        from matplotlib.figure import Figure

        figure = Figure(figsize=INCHES, layout="constrained")
        plot(entry.givens.validate_json(given_json), figure)
        if not (figure.axes or figure.artists or figure.texts):
            raise ValueError(f"the figure {name} is empty. Draw on the figure that is passed in: figure.subplots()")
        png = io.BytesIO()
        figure.savefig(png, format="png", dpi=DOTS_PER_INCH, facecolor="white", metadata={"Software": None})
    return Picture.of("png", png.getvalue())
