"""Draws an exercise's Matplotlib figures. Matplotlib is imported only when one is shown."""

import io
import sys
import threading
from functools import cache, lru_cache

from assignments._blame import written_at
from assignments._loading import LoadedExercise
from assignments._pictures import Picture

INCHES = (4.8, 3.2)
DOTS_PER_INCH = 110
# Matplotlib's own font has no Chinese. Before 3.11 it lists only the first face of Noto's file, which is named JP.
CHINESE_FONTS = ("Noto Sans CJK SC", "Noto Sans CJK JP", "Source Han Sans SC", "PingFang SC", "Microsoft YaHei")
_DRAW_HERE = "Draw on the figure that is passed in: axes = figure.subplots(), then axes.plot(...) or ax=axes"
_ONE_AT_A_TIME = threading.Lock()  # the site draws in many threads, and Matplotlib's fonts and formulas are shared


@lru_cache(maxsize=2048)
def figure_picture(entry: LoadedExercise, name: str, given_json: bytes) -> Picture:
    """Cached, since every language, the handout and the solution show the same figure."""
    plot = entry.logic.figures[name]
    with _ONE_AT_A_TIME, written_at(plot):
        from matplotlib import rc_context
        from matplotlib.figure import Figure

        with rc_context({"font.family": _fonts()}):
            figure = Figure(figsize=INCHES, layout="constrained")
            before = _pyplot_figures()
            plot(entry.givens.validate_json(given_json), figure)
            if _close_pyplot_figures(_pyplot_figures() - before):
                raise ValueError(f"the figure {name} is drawn through pyplot, which students do not see. {_DRAW_HERE}")
            if not (figure.axes or figure.artists or figure.texts):
                raise ValueError(f"the figure {name} is empty. {_DRAW_HERE}")
            png = io.BytesIO()
            figure.savefig(png, format="png", dpi=DOTS_PER_INCH, facecolor="white", metadata={"Software": None})
    return Picture.of("png", png.getvalue())


def _pyplot_figures() -> set[int]:
    pyplot = sys.modules.get("matplotlib.pyplot")
    return set(pyplot.get_fignums()) if pyplot else set()


def _close_pyplot_figures(numbers: set[int]) -> bool:
    """Whether any of them was drawn on. pandas opens an empty one even when it is given `ax=`."""
    if not numbers:
        return False
    from matplotlib import pyplot

    drawn_on = any(pyplot.figure(number).axes for number in numbers)
    for number in numbers:
        pyplot.close(number)
    return drawn_on


@cache
def _fonts() -> list[str]:
    """Only installed ones, since Matplotlib complains of any other."""
    from matplotlib.font_manager import get_font_names

    installed = get_font_names()
    return ["DejaVu Sans", *[name for name in CHINESE_FONTS if name in installed][:1]]
