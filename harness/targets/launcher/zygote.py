"""The process that imports the libraries once and forks each server.

It never runs the checkout's code, so it holds no settings, caches or threads for a server to inherit.
"""

import contextlib
import os
import signal
import socket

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
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            request, _ = wire.receive()
            if request["op"] == "halt":
                wire.send({"status": _halt(request["pid"])})
                continue
            tuning.learn(request["lessons"])
            with socket.socket(fileno=socket.recv_fds(sockets, 1, 1)[1][0]) as server_control:
                pid = os.fork()
                if pid == 0:
                    os.close(requests.detach())
                    sockets.close()
                    tuning.after_fork()
                    server.run(server_control, tuning.when_idle)
            wire.send({"pid": pid})
    os._exit(0)


_dying: list[int] = []


def _halt(pid: int) -> int | None:
    """Kill a server. Returns its exit status if it had ended by itself."""
    _dying[:] = [earlier for earlier in _dying if not os.waitpid(earlier, os.WNOHANG)[0]]
    # Once stopped it can write nothing more, so nobody need wait while its memory is freed.
    os.kill(pid, signal.SIGSTOP)
    _, status = os.waitpid(pid, os.WUNTRACED)
    if not os.WIFSTOPPED(status):
        return os.waitstatus_to_exitcode(status)
    os.kill(pid, signal.SIGKILL)
    _dying.append(pid)
    return None
