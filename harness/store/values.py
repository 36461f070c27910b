"""The plain data that metadata may hold, read from a pickle and written to one."""

import datetime
import decimal
import io
import pickle
import re
import zoneinfo
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from harness.store.errors import RefusedFile
from harness.store.pickles import MAX_DEPTH

SIMPLE = frozenset({str, int, float, bool, bytes, type(None)})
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
    if owner is _zone and name == "_unpickle":
        return _zone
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
        if kind in SIMPLE or isinstance(value, _LEAVES):
            return value
        if kind is _Array:
            return value.array
        if kind not in (dict, list, tuple, set, frozenset):
            raise RefusedFile(
                f"index.pkl has a {kind.__name__.strip('_')} in metadata, which is not plain data"
            )
        if depth >= MAX_DEPTH:
            raise RefusedFile(f"index.pkl has metadata that is nested past the limit of {MAX_DEPTH} levels")
        self.count(len(value))
        if kind is dict:
            return {self.unfold(key, depth + 1): self.unfold(item, depth + 1) for key, item in value.items()}
        return kind(self.unfold(item, depth + 1) for item in value)


def dump_value(value: Any) -> bytes:
    """The opcodes that put a value on an unpickler's stack.

    Equal values give equal bytes, which `pickle.dumps` does not promise: it looks at identity and set order.
    """
    if type(value) is str:
        text = value.encode(errors="surrogatepass")
        if len(text) < 256:
            return b"\x8c%c%b" % (len(text), text)
        return pickle.BINUNICODE + len(text).to_bytes(4, "little") + text
    if isinstance(value, Mapping):
        items = [dump_value(key) + dump_value(item) for key, item in value.items()]
        return pickle.EMPTY_DICT + marked(items, pickle.SETITEMS)
    if isinstance(value, list):
        return pickle.EMPTY_LIST + marked([*map(dump_value, value)], pickle.APPENDS)
    if isinstance(value, tuple):
        return marked([*map(dump_value, value)], pickle.TUPLE)
    if isinstance(value, set):
        return pickle.EMPTY_SET + marked(sorted(map(dump_value, value)), pickle.ADDITEMS)
    if isinstance(value, frozenset):
        return marked(sorted(map(dump_value, value)), pickle.FROZENSET)
    # Protocol 3 has no frames and `fast` no memo, so what lies between header and STOP can stand anywhere.
    pickler = pickle.Pickler(stream := io.BytesIO(), 3)
    pickler.fast = True
    pickler.dump(value)
    return stream.getvalue()[2:-1]


def marked(items: list[bytes], opcode: bytes) -> bytes:
    return b"".join([pickle.MARK, *items, opcode])
