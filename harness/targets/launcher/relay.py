"""Carries loopback connections over a wire, in both directions, for a container that has no network.

Each end of the wire has a relay. They speak in notices: `connect`, `data` and `end`, each for one channel.
"""

import contextlib
import itertools
import queue
import socket
import threading
from collections.abc import Callable

from .network_guard import LOOPBACK
from .wire import Wire

_CHUNK = 1 << 18


class _Channel:
    def __init__(self, local: socket.socket) -> None:
        self.local = local
        self.arrivals: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        """What the other end sent, then None. The wire's reader must never wait for a socket."""

    def cut(self) -> None:
        self.arrivals.put(None)
        with contextlib.suppress(OSError):
            self.local.shutdown(socket.SHUT_RDWR)


class Relay:
    """Listens on loopback. Each connection comes out at the other end, which decides where it leads."""

    def __init__(self, wire: Wire, *, port: int, numbers: int) -> None:
        """The two ends must have `numbers` of 1 and -1, so that their channels never share a number."""
        self.far_port = 0
        """Where this end asks for its connections to be led."""
        self.channels: dict[int, _Channel] = {}
        self._wire = wire
        self._numbers = itertools.count(numbers, numbers)
        self._listener = socket.create_server((LOOPBACK, port))
        self.port: int = self._listener.getsockname()[1]
        self._closed = False
        self._acceptor = _in_background(self._accept)

    def on_connect(self, channel: int, port: int) -> None:
        self.channels[channel] = _Channel(socket.socket())
        _in_background(self._carry, channel, self.channels[channel], port)

    def on_data(self, data: bytes, channel: int) -> None:
        if found := self.channels.get(channel):
            found.arrivals.put(data)

    def on_end(self, channel: int) -> None:
        if found := self.channels.get(channel):
            found.arrivals.put(None)

    def cut_connections(self) -> None:
        for channel in list(self.channels.values()):
            channel.cut()

    def close(self) -> None:
        self._closed = True
        # Only a connection wakes `accept` on every system.
        with contextlib.suppress(OSError):
            socket.create_connection((LOOPBACK, self.port), timeout=1).close()
        self._acceptor.join(1)
        self._listener.close()
        self.cut_connections()

    def _accept(self) -> None:
        while True:
            try:
                local, _ = self._listener.accept()
            except ConnectionAbortedError:
                continue
            if self._closed:
                return local.close()
            number = next(self._numbers)
            self.channels[number] = _Channel(local)
            _in_background(self._carry, number, self.channels[number], None)

    def _carry(self, number: int, channel: _Channel, port: int | None) -> None:
        """`port` is where to connect to, unless the connection was accepted here."""
        local, sender = channel.local, None
        try:
            local.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if port is None:
                self._notify("connect", number, port=self.far_port)
            else:
                local.connect((LOOPBACK, port))
            sender = _in_background(self._send, number, local)
            while (data := channel.arrivals.get()) is not None:
                local.sendall(data)
            local.shutdown(socket.SHUT_WR)
        except OSError:
            channel.cut()
        if sender:
            sender.join()
        else:
            self._notify("end", number)
        self.channels.pop(number, None)
        local.close()

    def _send(self, number: int, local: socket.socket) -> None:
        with contextlib.suppress(OSError):
            while data := local.recv(_CHUNK):
                self._notify("data", number, data)
        self._notify("end", number)

    def _notify(self, operation: str, number: int, *parts: bytes, **fields: int) -> None:
        try:
            self._wire.send({"op": operation, "channel": number, **fields}, parts)
        except (OSError, ValueError):
            self.cut_connections()  # Whoever asks the launcher next is told why.


def _in_background(work: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, name="relay", daemon=True)
    thread.start()
    return thread
