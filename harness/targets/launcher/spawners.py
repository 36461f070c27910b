"""The two ways to get a server process: a new interpreter, or a fork of the zygote."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Protocol

from .environment import server_environment
from .halting import describe_exit, halt_child
from .layout import Layout
from .wire import Header, Refusal, Wire

Spawned = tuple[int, socket.socket]
"""A server's process id and control socket. It runs none of the checkout's code until it is told to."""


class Spawner(Protocol):
    def spawn(self, seconds: float) -> Spawned: ...

    def halt(self, pid: int) -> int | None:
        """Kill a server. Returns its exit status if it had ended by itself."""

    def learn(self, lessons: list[Any]) -> None:
        """Hear of work that later servers can be spared."""

    def close(self) -> None: ...


def _run_role(role: str, layout: Layout, provider_port: int, *ends: socket.socket) -> subprocess.Popen[bytes]:
    descriptors = [end.fileno() for end in ends]
    boot = os.path.join(os.path.dirname(__file__), "boot.py")
    with open(layout.console, "ab") as console:
        process = subprocess.Popen(
            [sys.executable, "-B", boot, role, layout.scratch, str(provider_port), *map(str, descriptors)],
            stdin=subprocess.DEVNULL,
            stdout=console,
            stderr=console,
            cwd=layout.root,
            env=server_environment(layout),
            pass_fds=descriptors,
        )
    for end in ends:
        end.close()
    return process


class ColdSpawner:
    def __init__(self, layout: Layout, provider_port: int) -> None:
        self._layout = layout
        self._provider_port = provider_port
        self._processes: dict[int, subprocess.Popen[bytes]] = {}

    def spawn(self, seconds: float) -> Spawned:
        ours, theirs = socket.socketpair()
        process = _run_role("server", self._layout, self._provider_port, theirs)
        self._processes[process.pid] = process
        return process.pid, ours

    def halt(self, pid: int) -> int | None:
        process = self._processes.pop(pid)
        status = halt_child(pid)
        process.wait()
        return status

    def learn(self, lessons: list[Any]) -> None:
        pass

    def close(self) -> None:
        for pid in list(self._processes):
            self.halt(pid)


class ForkSpawner:
    """Keeps the next server forked and waiting, so that a start does not wait for the fork."""

    def __init__(self, layout: Layout, provider_port: int) -> None:
        self._requests, their_requests = socket.socketpair()
        self._handover, their_handover = socket.socketpair()
        self._zygote = _run_role("zygote", layout, provider_port, their_requests, their_handover)
        self._wire = Wire(self._requests.makefile("rb"), self._requests.makefile("wb"))
        self._asking = threading.Lock()
        self._unlearned: list[Any] = []
        self._children: set[int] = set()
        self._replacing_spare = threading.Lock()
        self._background = ThreadPoolExecutor(1)
        self._spare: Future[Spawned] = self._background.submit(self._fork)

    def spawn(self, seconds: float) -> Spawned:
        with self._replacing_spare:
            try:
                spawned = self._spare.result(seconds)
            except TimeoutError:
                raise Refusal(f"the server's libraries were not imported within {seconds:g} s") from None
            self._spare = self._background.submit(self._fork)
        return spawned

    def halt(self, pid: int) -> int | None:
        status: int | None = self._ask({"op": "halt", "pid": pid})["status"]
        self._children.discard(pid)
        return status

    def learn(self, lessons: list[Any]) -> None:
        self._unlearned.extend(lessons)
        if any(subject == "library" for subject, _ in lessons):  # An import costs more than another fork.
            with self._replacing_spare:
                self._spare = self._background.submit(self._fork_again, self._spare)

    def close(self) -> None:
        for pid in list(self._children):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        self._zygote.kill()
        self._zygote.wait()

    def _fork_again(self, spare: Future[Spawned]) -> Spawned:
        pid, control = spare.result()
        self.halt(pid)
        control.close()
        return self._fork()

    def _fork(self) -> Spawned:
        lessons, self._unlearned = self._unlearned, []
        ours, theirs = socket.socketpair()
        with theirs, contextlib.suppress(ConnectionError):  # Asking will tell why.
            socket.send_fds(self._handover, [b"."], [theirs.fileno()])
        pid: int = self._ask({"op": "fork", "lessons": lessons})["pid"]
        self._children.add(pid)
        return pid, ours

    def _ask(self, request: Header) -> Header:
        with self._asking:
            try:
                self._wire.send(request)
                return self._wire.receive()[0]
            except (EOFError, ConnectionError):
                status = self._zygote.wait()
                raise Refusal(f"the process that forks servers {describe_exit(status)}") from None
