"""The plain data that metadata may hold, and the stand-ins that make it from a pickle."""

import datetime
import decimal
import re
import zoneinfo
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from harness.store.errors import RefusedFile
from harness.store.pickles import MAX_DEPTH

_SIMPLE = frozenset({str, int, float, bool, bytes, type(None)})
_CONTAINERS = frozenset({dict, list, tuple, set, frozenset})
_LEAVES = (datetime.date, datetime.time, datetime.timedelta, datetime.tzinfo, decimal.Decimal, np.generic)


class _Dtype:
    """NumPy trusts a pickled dtype's flags, so only the type code and byte order are taken from it."""

    def __init__(self, code: str, *_: object) -> None:
        if not re.fullmatch(r"[biufcSUMm]\d{1,7}", code):
            raise RefusedFile(f"index.pkl names the NumPy type {code[:20]!r}, which is not plain data")
        self.code = code

    def __setstate__(self, state: Any) -> None:
        self.dtype = np.dtype(self.code)
        if self.dtype.kind in "Mm":
            unit, multiple = state[8][1][:2]
            self.dtype = np.dtype(f"{self.code}[{multiple:d}{unit.decode()}]")
        self.dtype = self.dtype.newbyteorder(state[1])


class _Array:
    def __init__(self, *_: object) -> None:
        self.array = np.empty(0)

    def __setstate__(self, state: Any) -> None:
        _, shape, kind, fortran, data = state
        self.array = np.frombuffer(data, kind.dtype).reshape(shape, order="F" if fortran else "C")


def _scalar(kind: _Dtype, data: bytes) -> Any:
    return np.frombuffer(data, kind.dtype)[0] if kind.dtype.itemsize else kind.dtype.type()


def _zone(key: str, _: object) -> zoneinfo.ZoneInfo:
    return zoneinfo.ZoneInfo(key)


def _getattr(owner: object, name: object) -> Any:
    """A time zone pickles itself as `getattr(ZoneInfo, "_unpickle")`."""
    if getattr(owner, "__wrapped__", None) is _zone and name == "_unpickle":
        return owner
    raise RefusedFile("index.pkl names 'builtins.getattr', which is not plain data; nothing was run")


def _pytz_zone(key: str, offset: int | None = None, _: int = 0, name: str = "") -> datetime.tzinfo:
    if offset is None:
        return zoneinfo.ZoneInfo(key)
    return datetime.timezone(datetime.timedelta(seconds=offset), name)


ALLOWED: Mapping[str, Callable[..., Any]] = {
    "builtins.getattr": _getattr,
    "datetime.date": datetime.date,
    "datetime.datetime": datetime.datetime,
    "datetime.time": datetime.time,
    "datetime.timedelta": datetime.timedelta,
    "datetime.timezone": datetime.timezone,
    "decimal.Decimal": decimal.Decimal,
    "numpy.dtype": _Dtype,
    "numpy.ndarray": _Array,
    "numpy.core.multiarray._reconstruct": _Array,
    "numpy.core.multiarray.scalar": _scalar,
    "numpy._core.multiarray._reconstruct": _Array,
    "numpy._core.multiarray.scalar": _scalar,
    "pytz._UTC": lambda: datetime.UTC,
    "pytz._p": _pytz_zone,
    "zoneinfo.ZoneInfo": _zone,
}


class Unfolder:
    """Turns unpickled values into trees of plain data.

    A pickle can refer to one list many times over, so the values that it may unfold to are counted.
    """

    def __init__(self, limit: int) -> None:
        self._left = limit

    def count(self, values: int) -> None:
        self._left -= values
        if self._left < 0:
            raise RefusedFile("index.pkl unfolds to far more than its size, by repeating what it holds")

    def unfold(self, value: Any, depth: int = 0) -> Any:
        kind = type(value)
        if kind in _SIMPLE or (kind not in _CONTAINERS and isinstance(value, _LEAVES)):
            return value
        if kind is _Array:
            return value.array
        if kind not in _CONTAINERS:
            raise RefusedFile(
                f"index.pkl has a {kind.__name__.strip('_')} in metadata, which is not plain data"
            )
        if depth >= MAX_DEPTH:
            raise RefusedFile(f"index.pkl has metadata that is nested past the limit of {MAX_DEPTH} levels")
        self.count(len(value))
        if _SIMPLE.issuperset(map(type, value)) and (
            kind is not dict or _SIMPLE.issuperset(map(type, value.values()))
        ):
            return value
        if kind is dict:
            return {
                self.unfold(key, depth + 1): item if type(item) in _SIMPLE else self.unfold(item, depth + 1)
                for key, item in value.items()
            }
        return kind(self.unfold(item, depth + 1) for item in value)
