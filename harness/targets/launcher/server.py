"""One server: runs the checkout's run_ui.py, and answers the supervisor from a thread beside it."""

import os
import runpy
import socket
import sys
import threading
import traceback
from collections.abc import Callable
from typing import Any, NoReturn

from .deferred import DeferredWork
from .guards import Guards
from .layout import Layout
from .network_guard import LOOPBACK
from .reloads import Reloads
from .wire import Header, Wire


class Server:
    """Made before anything of the target is imported, and run once, in this process or in a fork of it."""

    def __init__(self, layout: Layout, provider_port: int) -> None:
        self._layout = layout
        self._guards = Guards(layout, provider_port)
        self._work = DeferredWork(layout.root)
        self._reloads = Reloads()

    def run(self, control: socket.socket, when_idle: Callable[[], list[Any]] = list) -> NoReturn:
        """`when_idle` is called after each settling, and returns lessons for the zygote."""
        self._when_idle = when_idle
        wire = Wire(control.makefile("rb"), control.makefile("wb"))
        self._guards.forbid_other_processes()
        self._guards.last_words = lambda: wire.send({"killed_at": self._guards.kill_switch.struck})
        self._port = self._guards.network.reserve_port()
        status = 1
        try:
            wire.receive()  # The word to begin: the files are now as the scenario wants them.
            threading.Thread(target=self._answer, args=(wire,), name="a0-conformance", daemon=True).start()
            self._run_ui()
            status = 0
        except SystemExit as request:
            if isinstance(request.code, int | None):
                status = request.code or 0
            else:
                print(request.code, file=sys.stderr)
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(status)

    def _run_ui(self) -> None:
        script = os.path.join(self._layout.root, "run_ui.py")
        sys.path.insert(0, self._layout.root)
        # As the published image starts it. Otherwise a chat turn calls on a second instance to run its tools.
        sys.argv[:] = [script, "--dockerized=true", f"--port={self._port}", f"--host={LOOPBACK}"]
        runpy.run_path(script, run_name="__main__")

    def _answer(self, wire: Wire) -> None:
        try:
            while True:
                request, _ = wire.receive()
                wire.send(getattr(self, "_on_" + request.pop("op"))(**request))
        except (EOFError, ConnectionError):
            pass  # The supervisor has gone, and no server outlives it.
        except BaseException:
            traceback.print_exc()
        os._exit(1)

    def _on_listen(self, seconds: float) -> Header:
        return {"port": self._port if self._guards.network.listening.wait(seconds) else None}

    def _on_settle(self, seconds: float) -> Header:
        unfinished = self._work.wait(seconds)
        self._guards.kill_switch.disarm()
        return {"unfinished": unfinished, "reloaded": self._reloads.take(), "lessons": self._when_idle()}

    def _on_arm(self, number: int, during: bool) -> Header:
        self._guards.kill_switch.arm(number, during)
        return {}


def main(scratch: str, provider_port: str, control: str) -> NoReturn:
    Server(Layout(scratch), int(provider_port)).run(socket.socket(fileno=int(control)))
