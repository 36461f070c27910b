"""Reads what servers print, which they append to one file."""

import os
import re
import threading

_ESCAPES = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(\x07|\x1b\\))")
_TAIL_BYTES = 16_000
_TAIL_LINES = 40


class Console:
    def __init__(self, path: str) -> None:
        self._file = os.open(path, os.O_RDWR | os.O_CREAT)
        self._taken = 0
        self._lock = threading.Lock()

    def take(self) -> str:
        """What was printed since the last call."""
        with self._lock:
            new = self._read_from(self._taken)
            self._taken += len(new)
        return _plain(new)

    def tail(self) -> str:
        text = _plain(self._read_from(max(0, os.fstat(self._file).st_size - _TAIL_BYTES)))
        return "\n".join(text.strip().splitlines()[-_TAIL_LINES:])

    def clear(self) -> None:
        with self._lock:
            os.ftruncate(self._file, 0)
            self._taken = 0

    def _read_from(self, offset: int) -> bytes:
        return os.pread(self._file, max(0, os.fstat(self._file).st_size - offset), offset)


def _plain(printed: bytes) -> str:
    return _ESCAPES.sub("", printed.decode(errors="replace"))
