"""Loads a stranger's pickle: no name in it is imported, and it cannot ask for unbounded work.

The C unpickler trusts two things. It allocates a table as large as the highest memo slot that it is told of,
and it hashes nested tuples with no guard on time or stack. So it only gets pickles that a scan shows to have
no explicit slot and no tuple that goes unmeasured. The rest go to Python's unpickler, which is much slower.
"""

import io
import pickle
import re
from collections.abc import Callable, Mapping
from functools import partial, wraps
from typing import Any

from harness.store.errors import DamagedFile, RefusedFile

MAX_GROWTH = 16
"""A pickle can use one long text many times. This bounds the result, as a multiple of the file's size."""
MAX_DEPTH = 64
MAX_TUPLE_ITEMS = 10_000
"""Counted through nested tuples."""

_SHORT = b"|".join(b"\\x%02x.{%d}" % (size, size) for size in range(256))
_HARMLESS_RUN = re.compile(
    rb"""(?:
        [hK\x80]. | [\x8cC](?:%b) | M.. | [jJ].{4} | [G\x95].{8}   # With an argument.
        | \(K\x03(?:\x8c\x01.\x94|X\x01\0\0\0.)NNNJ.{4}J.{4}K.t\x94?b   # A dtype's state, all of it literal.
        | [\x94()}\]Nabesu\x81\x88\x89\x8f\x90\x93R]
        | [\x85\x86\x87]\x94?R   # The arguments of a call, which measures them.
        | c[\w.]+\n\w+\n
    )*+"""
    % _SHORT,
    re.DOTALL | re.VERBOSE,
)
_ENDINGS = (b"\x86\x94.", b"\x86.")


def load(data: bytes, classes: Mapping[str, type], functions: Mapping[str, Callable[..., Any]]) -> Any:
    """Unpickle, with stand-ins for each `module.name` that is allowed. The classes take no arguments."""
    copyable = MAX_GROWTH * len(data)

    def call(function: Callable[..., Any], *arguments: Any) -> Any:
        nonlocal copyable
        _measure(arguments)
        copyable -= sum([len(each) for each in arguments if type(each) in (str, bytes)])
        if copyable < 0:
            raise RefusedFile("index.pkl unfolds to far more than its size, by repeating what it holds")
        return function(*arguments)

    def measured(function: Callable[..., Any]) -> Callable[..., Any]:
        return wraps(function, updated=())(lambda *arguments: call(function, *arguments))

    allowed = {**classes, **{name: measured(function) for name, function in functions.items()}}

    def find_class(_: object, module: str, name: str) -> Any:
        if (wanted := f"{module}.{name}") not in allowed:
            raise RefusedFile(
                f"index.pkl names {wanted[:200]!r}, which is not a document or plain data; nothing was run"
            )
        return allowed[wanted]

    base = pickle.Unpickler if _is_harmless(data) else _GuardedUnpickler
    try:
        return type("Unpickler", (base,), {"find_class": find_class})(_Whole(data)).load()
    except RefusedFile:
        raise
    except Exception as error:  # Garbage makes an unpickler raise nearly anything.
        raise DamagedFile(f"index.pkl is truncated or is not a pickle ({type(error).__name__})") from error


def _is_harmless(data: bytes) -> bool:
    position = 0
    while position < len(data) and (run := _HARMLESS_RUN.match(data, position)):
        position = run.end()
        if not data.startswith(pickle.BINUNICODE, position):
            break
        position += 5 + int.from_bytes(data[position + 1 : position + 5], "little")
    return data.startswith(_ENDINGS, position)


class _Whole(io.BytesIO):
    """Shows the C unpickler all bytes at once. Fed by frames, it may skip some that the scan has read."""

    def peek(self, _: int = 0, /) -> bytes:
        return self.getvalue()[self.tell() :]

    def readline(self, size: int | None = -1, /) -> bytes:
        """A name that was cut short is damage, and not a name to refuse."""
        if not (line := super().readline(size)).endswith(b"\n"):
            raise EOFError
        return line


def _measure(outermost: tuple[Any, ...]) -> None:
    level, items = [outermost], 0
    for _ in range(MAX_DEPTH):
        items += sum(map(len, level))
        if items > MAX_TUPLE_ITEMS:
            break
        if not (level := [item for outer in level for item in outer if type(item) is tuple]):
            return
    raise RefusedFile(
        f"index.pkl has a tuple past the limits of {MAX_DEPTH} levels and {MAX_TUPLE_ITEMS:,} items"
    )


def _build_tuple(opcode: int, unpickler: Any) -> None:
    pickle._Unpickler.dispatch[opcode](unpickler)
    _measure(unpickler.stack[-1])


class _GuardedUnpickler(pickle._Unpickler):
    dispatch = pickle._Unpickler.dispatch | {
        opcode: partial(_build_tuple, opcode)
        for opcode in pickle.TUPLE + pickle.TUPLE1 + pickle.TUPLE2 + pickle.TUPLE3
    }
    del dispatch[pickle.BYTEARRAY8[0]]  # It fills as many bytes as it claims before it reads any.
