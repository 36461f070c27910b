"""The process that imports the libraries once and forks each server.

It never runs the checkout's code, so it holds no settings, caches or threads for a server to inherit.
"""

import contextlib
import os
import signal
import socket
import traceback

from .halting import halt_child
from .layout import Layout
from .server import Server
from .tuning import Tuning
from .wire import Wire


def main(scratch: str, provider_port: str, control: str, handover: str) -> None:
    layout = Layout(scratch)
    requests, sockets = socket.socket(fileno=int(control)), socket.socket(fileno=int(handover))
    wire = Wire(requests.makefile("rb"), requests.makefile("wb"))
    server = Server(layout, int(provider_port))
    tuning = Tuning(layout)
    children = _Children()
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            request, _ = wire.receive()
            if request["op"] == "halt":
                wire.send({"status": children.halt(request["pid"])})
                continue
            tuning.before_fork(request["lessons"])
            with socket.socket(fileno=socket.recv_fds(sockets, 1, 1)[1][0]) as server_control:
                pid = os.fork()
                if pid == 0:
                    try:
                        os.close(requests.detach())
                        sockets.close()
                        tuning.after_fork(server_control)
                        server.run(server_control, tuning.when_idle)
                    finally:
                        traceback.print_exc()
                        os._exit(1)
            children.living.add(pid)
            wire.send({"pid": pid})
    for pid in children.living:
        os.kill(pid, signal.SIGKILL)
    os._exit(0)


class _Children:
    def __init__(self) -> None:
        self.living: set[int] = set()
        self._dying: list[int] = []

    def halt(self, pid: int) -> int | None:
        """Kill a server. Returns its exit status if it had ended by itself."""
        self.living.remove(pid)
        self._dying = [earlier for earlier in self._dying if not os.waitpid(earlier, os.WNOHANG)[0]]
        status = halt_child(pid)
        if status is None:
            self._dying.append(pid)
        return status
