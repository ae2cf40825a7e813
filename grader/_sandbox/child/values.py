"""Plain data as JSON. Unlike a pickle, reading it runs no code and builds nothing larger than the text."""

import base64
import dataclasses
import math
import numbers
import sys
from collections.abc import Iterator, Mapping, Set, ValuesView
from datetime import date, datetime
from decimal import Decimal
from typing import Any

import numpy as np

MOST_ITEMS = 200_000
MOST_KEYS = 20_000
MOST_BYTES = 3 << 20
MOST_DEPTH = 32
MOST_BITS = 13_000  # Python refuses to print more than 4,300 digits
_DTYPES = {np.dtype(code).name for code in "?bBhHiIqQefdFD"}
_TABLE_PARTS = ("index", "columns", "data", "index_names", "column_names")


class NotPlain(ValueError):
    pass


class _Budget:
    def __init__(self) -> None:
        self._items, self._bytes = MOST_ITEMS, MOST_BYTES

    def spend(self, depth: int, size: int = 0) -> None:
        self._items -= 1
        self._bytes -= size
        if depth > MOST_DEPTH or self._items < 0 or self._bytes < 0:
            raise NotPlain("too large")


def encode(value: Any) -> Any:
    return _encode(value, _Budget(), 0)


def _encode(value: Any, budget: _Budget, depth: int) -> Any:
    def each(items: Any) -> list[Any]:
        return [_encode(item, budget, depth + 1) for item in items]

    budget.spend(depth, 3 * len(value) if isinstance(value, str) else 12)
    if value is None or value is ...:
        return None
    if type(value) is np.ndarray:  # the commonest value is spared the tests below
        return _array(value, budget, depth)
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, str):
        return str(value)
    if isinstance(value, numbers.Integral):
        budget.spend(depth, int(value).bit_length() // 3)
        if int(value).bit_length() > MOST_BITS:
            raise NotPlain("too large")
        return int(value)
    if isinstance(value, numbers.Real | Decimal):
        return float(value)
    if isinstance(value, numbers.Complex):
        return {"complex": [float(value.real), float(value.imag)]}
    if isinstance(value, tuple):
        return {"tuple": each(value)}
    if isinstance(value, list | range | Set | ValuesView | Iterator):
        return each(value)
    if isinstance(value, Mapping):
        return {"keys": each(value.keys()), "values": each(value.values())}
    if isinstance(value, type):
        raise NotPlain("a class")
    if dataclasses.is_dataclass(value):
        return each([{field.name: getattr(value, field.name) for field in dataclasses.fields(value)}])[0]
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if type(value).__name__ in ("Interval", "Period", "Timedelta"):
        return each([str(value)])[0]
    if isinstance(value, date):
        return {"time" if isinstance(value, datetime) else "date": value.isoformat()}
    if (pandas := sys.modules.get("pandas")) and isinstance(value, pandas.Series | pandas.DataFrame):
        if value.size > MOST_ITEMS:
            raise NotPlain("too large")
        if value.ndim == 1:
            return {"series": each([value.to_frame("values"), value.name])}
        table = value.to_dict("tight")
        return {"table": each([table[part] for part in _TABLE_PARTS])}
    if hasattr(value, "__array__"):
        return _array(np.asarray(value), budget, depth)
    if type(value).__module__.startswith("sympy."):
        return float(value) if getattr(value, "is_number", False) and value.is_real else each([str(value)])[0]
    raise NotPlain(type(value).__name__)


def _array(array: Any, budget: _Budget, depth: int) -> Any:
    dtype = array.dtype.name
    if dtype not in _DTYPES and array.dtype.kind in "fc":
        return _array(array.astype(float if array.dtype.kind == "f" else complex), budget, depth)
    budget.spend(depth, array.nbytes)
    if dtype not in _DTYPES:
        return _encode(array.tolist(), budget, depth + 1)
    return {
        "dtype": dtype,
        "shape": list(array.shape),
        "data": base64.b64encode(array.astype(dtype).tobytes()).decode(),
    }


def decode(data: Any) -> Any:
    """Raises ValueError on anything that `encode` would not have written."""
    try:
        return _decode(data, _Budget(), 0)
    except (TypeError, OverflowError, LookupError, ImportError, AssertionError, NotImplementedError) as error:
        raise NotPlain(str(error)) from error


def _decode(data: Any, budget: _Budget, depth: int) -> Any:
    def each(items: list[Any]) -> list[Any]:
        return [_decode(item, budget, depth + 1) for item in items]

    budget.spend(depth)
    match data:
        case None | bool() | float() | str():
            return data
        case int() if data.bit_length() <= MOST_BITS:
            return data
        case list():
            return each(data)
        case {"tuple": list(items)}:
            return tuple(each(items))
        case {"complex": [float(real), float(imaginary)]}:
            return complex(real, imaginary)
        case {"keys": list(keys), "values": list(values)} if len(keys) <= MOST_KEYS:
            return dict(zip(each(keys), each(values), strict=True))
        case {"dtype": str(dtype), "shape": list(shape), "data": str(text)} if dtype in _DTYPES and len(shape) <= 32:
            # An empty array can claim any size along its other axes.
            budget.spend(depth, math.prod(max(1, length) for length in shape))
            return np.frombuffer(base64.b64decode(text), dtype).reshape(shape).copy()
        case {"time": str(text)}:
            return datetime.fromisoformat(text)
        case {"date": str(text)}:
            return date.fromisoformat(text)
        case {"series": [{"table": _} as table, name]}:
            frame, name = each([table, name])
            return frame["values"].rename(name)
        case {"table": [list(index), list(columns), list(rows), list(), list()] as parts}:
            # pandas would fill short rows in, and so build more than was sent.
            if len(rows) in (len(index), 0) and all(isinstance(row, list) and len(row) == len(columns) for row in rows):
                budget.spend(depth, len(index) * len(columns) * 8)
                return _table(dict(zip(_TABLE_PARTS, each(parts), strict=True)))
    raise NotPlain("not plain data")


def _table(parts: dict[str, Any]) -> Any:
    import pandas  # only here: it is slow to import, and few courses use it

    return pandas.DataFrame.from_dict(parts, orient="tight")
