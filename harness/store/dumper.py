"""Writes a pickle opcode by opcode.

`pickle.dumps` will not name a class that it cannot import, and its bytes depend on identity and set order.
Here equal values give equal bytes.
"""

import io
import pickle
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np


class Dumper:
    """Each method gives the opcodes that push one value. They must be written in the order they were made."""

    def __init__(self) -> None:
        self._fetches: dict[object, bytes] = {}

    def value(self, value: Any) -> bytes:
        if type(value) is str:
            return _text(value)
        if value is None:
            return pickle.NONE
        if type(value) is int and 0 <= value < 2**31:
            return pickle.BININT + value.to_bytes(4, "little")
        if isinstance(value, dict | Mapping):
            return self.mapping(self.key(key) + self.value(item) for key, item in value.items())
        if isinstance(value, list):
            return pickle.EMPTY_LIST + _marked(map(self.value, value), pickle.APPENDS)
        if isinstance(value, tuple):
            return _marked(map(self.value, value), pickle.TUPLE)
        if isinstance(value, set):
            return pickle.EMPTY_SET + _marked(self._sorted(value), pickle.ADDITEMS)
        if isinstance(value, frozenset):
            return _marked(self._sorted(value), pickle.FROZENSET)
        if isinstance(value, np.number | np.bool_):
            # NumPy 2 pickles a name that only the last releases of NumPy 1 have. Every release has this one.
            function = self.name("numpy.core.multiarray", "scalar")
            kind = (value.dtype.str,)
            dtype = self._fetches.get(kind) or self._keep(kind, _leaf(value.dtype))
            return function + dtype + _leaf(value.tobytes()) + pickle.TUPLE2 + pickle.REDUCE
        return _leaf(value)

    def key(self, key: Any) -> bytes:
        if type(key) is not str:
            return self.value(key)
        return self._fetches.get(key) or self._keep(key, _text(key))

    def constant(self, name: str, value: Any) -> bytes:
        """A value that is written once, and then shared by everything that asks for this name."""
        return self._fetches.get((None, name)) or self._keep((None, name), self.value(value))

    def name(self, module: str, name: str) -> bytes:
        both = (module, name)
        return self._fetches.get(both) or self._keep(both, _text(module) + _text(name) + pickle.STACK_GLOBAL)

    def mapping(self, entries: Iterable[bytes]) -> bytes:
        """Each entry pushes a key and its value."""
        return pickle.EMPTY_DICT + _marked(entries, pickle.SETITEMS)

    def _keep(self, known_as: object, opcodes: bytes) -> bytes:
        slot = len(self._fetches)
        short = slot < 256
        self._fetches[known_as] = (
            pickle.BINGET + bytes([slot]) if short else pickle.LONG_BINGET + slot.to_bytes(4, "little")
        )
        return opcodes + pickle.MEMOIZE

    def _sorted(self, items: Iterable[Any]) -> Iterable[bytes]:
        return map(self.value, sorted(items, key=lambda item: Dumper().value(item)))


def _marked(items: Iterable[bytes], opcode: bytes) -> bytes:
    return b"".join([pickle.MARK, *items, opcode])


def _text(text: str) -> bytes:
    data = text.encode(errors="surrogatepass")
    if len(data) < 256:
        return b"%b%c%b" % (pickle.SHORT_BINUNICODE, len(data), data)
    return pickle.BINUNICODE + len(data).to_bytes(4, "little") + data


def _leaf(value: Any) -> bytes:
    # Protocol 3 has no frames and `fast` no memo, so what lies between header and STOP can stand anywhere.
    pickler = pickle.Pickler(stream := io.BytesIO(), 3)
    pickler.fast = True
    pickler.dump(value)
    return stream.getvalue()[2:-1]
