"""The plain data that code is given and may return, and how it is stored. pandas is imported only for a table."""

import math
import zlib
from collections.abc import Mapping
from datetime import date, datetime
from typing import Any

import numpy as np

ALLOWED = "numbers, text, dates, None, NumPy arrays, DataFrames, Series, and lists, tuples and dicts of these"
MAX_ENTRIES = 150_000  # of one case or one result; the sandbox refuses a little more


def is_table(value: Any) -> bool:
    """Whether it is a DataFrame or a Series."""
    return hasattr(value, "iloc")


def stored_data(value: Any) -> Any:
    """As strict JSON. A TypeError names what is not plain data."""
    if isinstance(value, np.ndarray):
        if value.dtype.kind in "mM":
            raise TypeError("an array of dates is not plain data. Use a Series, or a list of dates")
        if value.dtype.kind == "f" and not np.isfinite(value).all():
            return {"floats": value.astype(str).tolist()}
        return {"array": value.tolist()}
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float) and not math.isfinite(value):
        return {"floats": str(value)}
    if value is None or isinstance(value, int | float | str):
        return value
    if isinstance(value, list):
        return [stored_data(entry) for entry in value]
    if isinstance(value, tuple):
        return {"tuple": stored_data(list(value))}
    if isinstance(value, Mapping):
        return {"keys": stored_data(list(value)), "values": stored_data(list(value.values()))}
    if is_table(value) and value.ndim == 1:
        return {"series": stored_data(value.to_frame("values")), "name": stored_data(value.name)}
    if is_table(value):
        return {"table": stored_data(value.to_dict("tight"))}
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if type(value).__name__ in ("Interval", "Period", "Timedelta"):
        return str(value)
    if isinstance(value, date):
        return {"time" if isinstance(value, datetime) else "date": value.isoformat()}
    raise TypeError(f"a {type(value).__name__} is not plain data. Use only {ALLOWED}")


def numbers_in(stored: Any) -> list[float]:
    """Those in stored data, in order. A text gives a number from 0 to 1 that depends on it."""
    if isinstance(stored, dict | list):
        entries = stored.values() if isinstance(stored, dict) else stored
        return [number for entry in entries for number in numbers_in(entry)]
    if isinstance(stored, int | float):
        return [float(stored)]
    return [zlib.crc32(ascii(stored).encode()) / 2**32]


def entries(stored: Any) -> int:
    """The size of stored data, never less than what the sandbox counts: a text costs more, and so does a dict's key."""
    if isinstance(stored, dict):
        return 8 * len(stored.get("keys", ())) + sum(map(entries, stored.values()))
    if isinstance(stored, list):
        return 1 + sum(map(entries, stored))
    return 1 + len(stored) // 4 if isinstance(stored, str) else 1


def restored_data(stored: Any) -> Any:
    match stored:
        case list():
            return [restored_data(entry) for entry in stored]
        case {"array": entries}:
            return np.array(entries)
        case {"floats": texts}:
            return float(texts) if isinstance(texts, str) else np.array(texts, dtype=float)
        case {"tuple": entries}:
            return tuple(restored_data(entries))
        case {"keys": keys, "values": values}:
            return dict(zip(restored_data(keys), restored_data(values), strict=True))
        case {"series": table, "name": name}:
            return restored_data(table)["values"].rename(restored_data(name))
        case {"table": table}:
            import pandas

            return pandas.DataFrame.from_dict(restored_data(table), orient="tight")
        case {"time": text}:
            return datetime.fromisoformat(text)
        case {"date": text}:
            return date.fromisoformat(text)
    return stored


def as_plain(value: Any) -> Any:
    """A copy, as it would be after storing. None if it is not plain data."""
    try:
        return restored_data(stored_data(value))
    except TypeError:
        return None
