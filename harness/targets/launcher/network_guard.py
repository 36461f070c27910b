"""Lets a server reach the fake provider and itself, and nothing else."""

import errno
import socket
import sys
import threading
from collections.abc import Callable
from typing import Any

LOOPBACK = "127.0.0.1"
# Clients resolve a name and then connect to the port of their URL, so the provider's names need an address
# by which the connection is recognised. Nothing is ever sent to it.
PROVIDER_ADDRESS = "127.84.69.83"

_OWN_NAMES = frozenset({"localhost", LOOPBACK, "0.0.0.0", ""})
_LOOKUPS = ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr", "socket.getnameinfo")
# These do their networking in C, past the guard. Their users fall back on the standard library.
_NATIVE_NETWORKING = ("uvloop", "aiodns", "pycares")


class NetworkGuard:
    def __init__(self, provider_port: int) -> None:
        self.listening = threading.Event()
        self._provider = (LOOPBACK, provider_port)
        self._own: tuple[str, int] | None = None
        self._reservation: socket.socket | None = None

    def install(self) -> dict[str, Callable[..., None]]:
        """Redirect the socket module, and return the checks of audit events that back that up."""
        sys.modules.update(dict.fromkeys(_NATIVE_NETWORKING))  # type: ignore[arg-type]
        plain: Any = socket.socket.__base__

        def connect(sock: socket.socket, address: Any) -> None:
            plain.connect(sock, self._route(sock, address))

        def connect_ex(sock: socket.socket, address: Any) -> Any:
            try:
                return plain.connect_ex(sock, self._route(sock, address))
            except ConnectionRefusedError:
                return errno.ECONNREFUSED

        def bind(sock: socket.socket, address: Any) -> None:
            self._check_bind(sock, address)
            if self._reservation and address == self._own:
                self._reservation.close()
                self._reservation = None
            plain.bind(sock, address)

        def listen(sock: socket.socket, *backlog: int) -> None:
            if not sock.getsockname()[1]:  # It would be bound to every interface.
                raise PermissionError(errno.EACCES, "a0-conformance lets the server listen only on loopback")
            plain.listen(sock, *backlog)
            if sock.getsockname() == self._own:
                self.listening.set()

        for method in (connect, connect_ex, bind, listen):
            setattr(socket.socket, method.__name__, method)
        socket.getaddrinfo = _getaddrinfo
        socket.gethostbyname = resolve
        return {
            "socket.connect": self._check_peer,
            "socket.sendto": self._check_peer,
            "socket.sendmsg": self._check_peer,
            "socket.bind": self._check_bind,
        } | dict.fromkeys(_LOOKUPS, _refuse_lookup)

    def reserve_port(self) -> int:
        """A free port, held until the server binds it, so that no other process takes it meanwhile."""
        reservation = socket.socket()
        reservation.bind((LOOPBACK, 0))
        port: int = reservation.getsockname()[1]
        self._reservation, self._own = reservation, (LOOPBACK, port)
        return port

    def _route(self, sock: socket.socket, address: Any) -> Any:
        if sock.family == socket.AF_INET:
            host = resolve(address[0])
            address = self._provider if host == PROVIDER_ADDRESS else (host, address[1])
            if address == self._provider and host != PROVIDER_ADDRESS:
                raise _refusal(address)  # As in a container, where localhost is not the host.
        self._check_peer(sock, address)
        return address

    def _check_peer(self, sock: socket.socket, address: Any) -> None:
        if address is None:  # A message on a connection that was let through.
            return
        if sock.type != socket.SOCK_STREAM or address not in (self._provider, self._own):
            raise _refusal(address)

    def _check_bind(self, sock: socket.socket, address: Any) -> None:
        if sock.family not in (socket.AF_INET, socket.AF_INET6) or address[0] not in (LOOPBACK, "::1"):
            raise PermissionError(errno.EACCES, f"a0-conformance does not let the server bind {address!r}")


def _refusal(address: Any) -> OSError:
    return ConnectionRefusedError(errno.ECONNREFUSED, f"Connection refused: {address!r}")


def _refuse_lookup(host: Any, *_: Any) -> None:
    raise socket.gaierror(socket.EAI_NONAME, f"Name or service not known: {host!r}")


def resolve(host: str | bytes | None) -> str:
    """Never asks a name server."""
    name = (host.decode("latin-1") if isinstance(host, bytes) else host or "").lower().removesuffix(".")
    if name.endswith(".test") or name in ("host.docker.internal", PROVIDER_ADDRESS):
        return PROVIDER_ADDRESS
    if name not in _OWN_NAMES:
        _refuse_lookup(host)
    return LOOPBACK


def _getaddrinfo(
    host: Any, port: Any, family: int = 0, type: int = 0, proto: int = 0, flags: int = 0
) -> list[Any]:
    if family not in (socket.AF_UNSPEC, socket.AF_INET):
        _refuse_lookup(host)
    if isinstance(port, str) and not port.isdigit():
        port = socket.getservbyname(port)
    return [(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP, "", (resolve(host), int(port or 0)))]
