"""Puts a process under all of the guards, for good. A fork inherits them."""

import _posixsubprocess
import errno
import os
import signal
import sys
from collections.abc import Callable
from typing import Any, NoReturn

from . import landlock
from .file_guard import FileGuard
from .kill_switch import FAISS_WRITE, KillSwitch
from .layout import Layout
from .network_guard import NetworkGuard

_STARTS = ("subprocess.Popen", "os.exec", "os.posix_spawn", "os.system", "os.forkpty")


class Guards:
    def __init__(self, layout: Layout, provider_port: int) -> None:
        landlock.confine(layout.scratch)
        self.network = NetworkGuard(provider_port)
        self.kill_switch = KillSwitch(layout.root, self._die)
        self.last_words: Callable[[], None] = lambda: None
        self._checks = (
            self.network.install() | FileGuard(layout).install() | dict.fromkeys(_STARTS, _refuse_program)
        )
        vars(_posixsubprocess)["fork_exec"] = _refuse_program  # multiprocessing calls it, unaudited.
        checks, count = self._checks, self.kill_switch.audit

        # This runs for each of very many events, such as every call of id().
        def audit(event: str, args: tuple[Any, ...]) -> None:
            if event in checks:
                checks[event](*args)
                if event in ("open", "os.rename", FAISS_WRITE):
                    count(event, args)

        sys.addaudithook(audit)
        # The guard now refuses the bytecode of libraries, and that of the private copy is worth keeping.
        sys.dont_write_bytecode = False

    def forbid_other_processes(self) -> None:
        """What a server may not do, though the process that forks servers must."""
        self._checks |= {"os.fork": _refuse_program, "os.kill": _check_signal, "os.killpg": _check_signal}

    def _die(self) -> NoReturn:
        self.last_words()
        os.kill(os.getpid(), signal.SIGKILL)
        os._exit(1)


def _refuse_program(program: Any = "a process", *_: Any) -> NoReturn:
    raise PermissionError(errno.EACCES, f"a0-conformance does not let the server start {program!r}")


def _check_signal(process: int, number: int) -> None:
    if number and process != os.getpid():
        raise PermissionError(errno.EPERM, "a0-conformance does not let the server signal another process")
