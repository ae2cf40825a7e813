"""Rules that the judge and the visible checks share. A handout that needs them has a copy, so they use NumPy alone."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

import numpy as np


def letters_in(answer: Any, letters: str, ordered: bool) -> str:
    """The letters of "a, c", "AC" or ["a", "c"]. Empty unless each is one of `letters`, once; in an order, all are."""
    if isinstance(answer, (list, tuple)) or (isinstance(answer, set) and not ordered):
        answer = " ".join(each if isinstance(each, str) else "?" for each in answer)
    if not isinstance(answer, str) or len(answer) > 2000:
        return ""
    text = unicodedata.normalize("NFKC", answer).lower()
    found = re.sub(r"[\s,;.、。()\[\]\"'“”‘’]", "", text)
    if ordered:
        found = re.sub("[->→]", "", found)
    valid = set(found) <= set(letters) and len(set(found)) == len(found)
    return found if valid and (not ordered or len(found) == len(letters)) else ""


def allowed_error(wanted: Any) -> float:
    """How far any entry of an array may be off: wide enough for float32 arithmetic and for central differences."""
    size = float(np.abs(wanted[np.isfinite(wanted)]).max(initial=0))
    whole = bool((wanted == np.round(wanted))[~np.isnan(wanted)].all())
    return min(2e-6 + 2e-4 * size, 0.1 if whole else np.inf)  # the cap keeps large whole numbers exact


def same_data(got: Any, wanted: Any, margin: float = 1) -> bool:
    """Compares tables, dicts and nested lists, entry by entry. Each column or list of numbers has its own tolerance."""
    if hasattr(wanted, "columns"):  # a DataFrame; the order of its columns does not count
        if not hasattr(got, "columns") or got.shape != wanted.shape:
            return False
        return same_data(_by_label(got), _by_label(wanted), margin)
    if hasattr(wanted, "iloc"):  # a Series; its labels count unless they only number the rows
        labelled = wanted.index.dtype.kind not in "iu" or wanted.index.name is not None
        if labelled and not (hasattr(got, "iloc") and same_data(list(got.index), list(wanted.index), 0)):
            return False
        return same_data(got, wanted.tolist(), margin)
    if isinstance(wanted, Mapping):
        got = got.to_dict() if hasattr(got, "iloc") and got.ndim == 1 else got
        if not isinstance(got, Mapping) or set(got) != set(wanted):
            return False
        return all(same_data(got[key], entry, margin) for key, entry in wanted.items())
    got = got.to_numpy().tolist() if hasattr(got, "columns") else got
    got, wanted = (each.tolist() if hasattr(each, "tolist") else each for each in (got, wanted))
    a, b = _as_floats(got), _as_floats(wanted)
    if a is not None and b is not None:
        a, b = a.squeeze(), b.squeeze()
        return a.shape == b.shape and bool(np.allclose(a, b, rtol=0, atol=margin * allowed_error(b), equal_nan=True))
    if isinstance(wanted, (list, tuple)):
        if not isinstance(got, (list, tuple)) or len(got) != len(wanted):
            return False
        return all(same_data(x, y, margin) for x, y in zip(got, wanted, strict=True))
    return not isinstance(got, (list, tuple, Mapping)) and bool(_plain_cell(got) == _plain_cell(wanted))


def _by_label(table: Any) -> dict[str, Any]:
    return {str(label): column for label, column in table.items()}


def _as_floats(value: Any) -> Any:
    try:
        array = np.asarray(value)
    except ValueError:  # rows of different lengths
        return None
    return array.astype(float) if array.dtype.kind in "biuf" else None


def _plain_cell(value: Any) -> Any:
    """Every kind of missing value is None. Dates stay dates; pandas' other objects, such as intervals, become text."""
    if type(value).__name__ in ("NAType", "NaTType") or (isinstance(value, float) and np.isnan(value)):
        return None
    return str(value) if type(value).__name__ in ("Interval", "Period", "Timedelta") else value
