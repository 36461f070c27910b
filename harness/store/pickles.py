"""Loads a stranger's pickle: no name in it is imported, and it cannot ask for unbounded work."""

import io
import pickle
import re
from collections.abc import Callable, Mapping
from typing import Any

from harness.store.errors import DamagedFile, RefusedFile

_Handler = Callable[[Any], None]

MAX_GROWTH = 16
"""A pickle can use one long text many times. This bounds the result, as a multiple of the file's size."""
MAX_DEPTH = 64
MAX_TUPLE_ITEMS = 10_000
"""Counted through nested tuples, since hashing one visits them all with no guard on the stack."""

# One run of the opcodes that are harmless in any order. It stops at long text, and at tuples and explicit
# memo slots: the C unpickler allocates a table as large as the highest slot.
_SHORT = b"|".join(b"\\x%02x.{%d}" % (size, size) for size in range(256))
_HARMLESS = re.compile(
    rb"(?:[\x94()}\]Nabesu\x81\x88\x89\x8f\x90\x93R]++|[hK\x80].|\x8c(?:%b)|M..|[jJ].{4}|[G\x95].{8})*+"
    % _SHORT,
    re.DOTALL,
)
_ENDINGS = (b"\x86\x94.", b"\x86.")


def load(data: bytes, allowed: Mapping[str, Callable[..., Any]]) -> Any:
    """Unpickle, with `allowed["module.name"]` in place of each name that the pickle asks for."""

    def find_class(_: object, module: str, name: str) -> Any:
        if (wanted := f"{module}.{name}") not in allowed:
            raise RefusedFile(
                f"index.pkl names {wanted[:200]!r}, which is not a document or plain data; nothing was run"
            )
        return allowed[wanted]

    # The guarded unpickler is several times slower, and most stores have no need of it.
    base = pickle.Unpickler if _is_harmless(data) else _GuardedUnpickler
    try:
        return type("Unpickler", (base,), {"find_class": find_class})(_Whole(data)).load()
    except RefusedFile:
        raise
    except Exception as error:  # Garbage makes an unpickler raise nearly anything.
        raise DamagedFile(f"index.pkl is truncated or is not a pickle ({type(error).__name__})") from error


def _is_harmless(data: bytes) -> bool:
    position = 0
    while position < len(data) and (run := _HARMLESS.match(data, position)):
        position = run.end()
        if not data.startswith(pickle.BINUNICODE, position):
            break
        position += 5 + int.from_bytes(data[position + 1 : position + 5], "little")
    return data.startswith(_ENDINGS, position)


class _Whole(io.BytesIO):
    """Shows the C unpickler all bytes at once. Fed by frames, it may skip some that the scan has read."""

    def peek(self, _: int = 0, /) -> bytes:
        return self.getvalue()[self.tell() :]


def _measuring_tuple(build: _Handler) -> _Handler:
    def guarded(unpickler: Any) -> None:
        build(unpickler)
        level, items = [unpickler.stack[-1]], 0
        for _ in range(MAX_DEPTH):
            items += sum(map(len, level))
            if items > MAX_TUPLE_ITEMS:
                break
            level = [item for outer in level for item in outer if type(item) is tuple]
            if not level:
                return
        raise RefusedFile(
            f"index.pkl has a tuple past the limits of {MAX_DEPTH} levels and {MAX_TUPLE_ITEMS:,} items"
        )

    return guarded


def _measuring_call(call: _Handler) -> _Handler:
    def guarded(unpickler: Any) -> None:
        unpickler.copyable -= sum(len(item) for item in unpickler.stack[-1] if type(item) in (str, bytes))
        if unpickler.copyable < 0:
            raise RefusedFile(f"index.pkl unfolds to more than {MAX_GROWTH} times its size")
        call(unpickler)

    return guarded


def _refusing(_: _Handler) -> _Handler:
    def refuse(_: Any) -> None:
        raise pickle.UnpicklingError("an opcode that no Python writes for a store")

    return refuse


_GUARDS = {
    **dict.fromkeys(pickle.TUPLE + pickle.TUPLE1 + pickle.TUPLE2 + pickle.TUPLE3, _measuring_tuple),
    **dict.fromkeys(pickle.REDUCE + pickle.NEWOBJ, _measuring_call),
    # These would call past that measure, or fill as many bytes as they claim before reading any.
    **dict.fromkeys(pickle.INST + pickle.OBJ + pickle.NEWOBJ_EX + pickle.BYTEARRAY8, _refusing),
}


class _GuardedUnpickler(pickle._Unpickler):
    dispatch = pickle._Unpickler.dispatch | {
        opcode: guard(pickle._Unpickler.dispatch[opcode]) for opcode, guard in _GUARDS.items()
    }

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.copyable = MAX_GROWTH * len(file.getvalue())
