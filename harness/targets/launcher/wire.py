"""Messages over a pair of byte streams: a JSON header and any number of binary parts."""

import json
import struct
import threading
from collections.abc import Sequence
from typing import IO, Any

Header = dict[str, Any]
Message = tuple[Header, list[bytes]]

_MAGIC = b"A0C1"
_PREFIX = struct.Struct("!4sI")
_LARGEST_HEADER = 1 << 24
_LARGEST_PARTS = 1 << 31


class Refusal(Exception):
    """The launcher cannot do what was asked. The message is for the user."""


class Wire:
    """Any thread may send, and one at a time may receive. The streams must be buffered ones."""

    def __init__(self, reader: IO[bytes], writer: IO[bytes]) -> None:
        self._reader = reader
        self._writer = writer
        self._sending = threading.Lock()

    def send(self, header: Header, parts: Sequence[bytes] = ()) -> None:
        head = json.dumps([header, [len(part) for part in parts]]).encode()
        with self._sending:
            self._writer.write(_PREFIX.pack(_MAGIC, len(head)) + head)
            for part in parts:
                self._writer.write(part)
            self._writer.flush()

    def receive(self) -> Message:
        """Raises EOFError when the other side has gone, or has sent something else than a message."""
        prefix = self._read(_PREFIX.size)
        magic, size = _PREFIX.unpack(prefix)
        if magic != _MAGIC or size > _LARGEST_HEADER:
            raise EOFError(f"it wrote {prefix!r}, which is not a message")
        header, sizes = json.loads(self._read(size))
        if min(sizes, default=0) < 0 or sum(sizes) > _LARGEST_PARTS:
            raise EOFError(f"it announced a message that is not of 0 to {_LARGEST_PARTS >> 30} GiB")
        return header, [self._read(size) for size in sizes]

    def _read(self, size: int) -> bytes:
        try:
            data = self._reader.read(size)
        except ConnectionError as error:
            raise EOFError from error
        if len(data) < size:
            raise EOFError
        return data
