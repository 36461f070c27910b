"""A container's standard streams, as files, over the one socket that the engine gives for all three."""

import contextlib
import io
import socket
import struct
from typing import Any

_FRAME = struct.Struct("!BxxxI")
_STANDARD_OUTPUT = 1
_LOG_BYTES = 4000


class Streams(io.RawIOBase):
    """Reads standard output and writes standard input. Reading also keeps the end of standard error."""

    def __init__(self, attached: Any) -> None:
        self.log = b""
        self._attached = attached  # The connection lasts as long as this does.
        self._socket = getattr(attached, "_sock", attached)
        self._output_left = 0

    def readable(self) -> bool:
        return True

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        """Raises TimeoutError, after the client's timeout, if the container takes nothing."""
        return int(self._socket.send(bytes(data[: 1 << 18])))

    def readinto(self, buffer: Any) -> int:
        with contextlib.suppress(EOFError):
            while not self._output_left:
                stream, size = _FRAME.unpack(self._exactly(_FRAME.size))
                if stream == _STANDARD_OUTPUT:
                    self._output_left = size
                else:
                    self.log = (self.log + self._exactly(size))[-_LOG_BYTES:]
            data = self._some(min(len(buffer), self._output_left))
            buffer[: len(data)] = data
            self._output_left -= len(data)
            return len(data)
        return 0

    def hang_up(self) -> None:
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()

    def _exactly(self, size: int) -> bytes:
        data = b""
        while len(data) < size:
            data += self._some(size - len(data))
        return data

    def _some(self, size: int) -> bytes:
        while True:
            try:
                data: bytes = self._socket.recv(size)
            except TimeoutError:
                continue  # Silence is no fault: each request has a deadline of its own.
            except OSError:
                data = b""
            if not data:
                raise EOFError
            return data
