"""Hosts the fake or the reference in this process, behind respx."""

import shutil
import sys
import tempfile
import threading
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NoReturn

import httpx
import respx

from fakes.agent_zero.app import App
from fakes.agent_zero.backend import Backend
from fakes.agent_zero.folders import Folders, code_files
from fakes.agent_zero.modelled import ModelledMemory
from fakes.agent_zero.referenced import ReferenceMemory
from fakes.agent_zero.traits import REFERENCE, Traits
from harness.targets.host import Aftermath, Installation
from harness.targets.launcher.kill_switch import KillSwitch

_armed: list[KillSwitch] = []


class Killed(BaseException):
    """No handler of the server's catches it."""


class InProcessHost:
    """Meets harness.targets.host.Host."""

    in_container = False

    def __init__(self, traits: Traits, provider_client: httpx.Client) -> None:
        self.queued = threading.Event()
        self._traits = traits
        self._provider_client = provider_client
        self._app: App | None = None
        self._console: list[str] = []
        self._reloaded = False
        self._scratch = tempfile.TemporaryDirectory(prefix="a0-conformance-")
        self._root = Path(self._scratch.name)
        self._switch = KillSwitch(self._scratch.name, self._die)

    def open(self) -> Installation:
        self.write(code_files(self._traits))
        return Installation(commit=None, tag=self._traits.release, libraries={})

    def close(self) -> None:
        self.reset()
        self._scratch.cleanup()

    def reset(self) -> None:
        self.stop()
        self.settle()
        self.remove(["usr", "tmp"])

    def start(self) -> httpx.Client:
        folders, client, say = Folders(self._root, self._traits), self._provider_client, self._console.append
        memory: Backend = (
            ReferenceMemory(folders, client, self.queued)
            if self._traits == REFERENCE
            else ModelledMemory(folders, self._traits, client, say)
        )
        app = self._app = App(folders, self._traits, memory, client, say)
        app.on_reload = self._note_reload
        serve = respx.WSGIHandler(app)

        def answer(request: httpx.Request) -> httpx.Response:
            try:
                response = serve(request) if self._app is app else None
            except Killed:
                response = None
            if response is None or self._app is not app:
                raise httpx.ReadError("the server is gone")
            return response

        return httpx.Client(base_url="http://agent-zero.test", transport=httpx.MockTransport(answer))

    def stop(self) -> None:
        self._app = None

    def settle(self) -> Aftermath:
        aftermath = Aftermath(
            "".join(f"{line}\n" for line in self._console), self._reloaded, self._switch.struck
        )
        self._console.clear()
        self._reloaded = False
        self._switch.disarm()
        _armed.clear()
        return aftermath

    def kill_at_write(self, number: int, *, during: bool) -> None:
        _watch_writes()
        _armed.append(self._switch)
        self._switch.arm(number, during)

    def read(self, paths: Sequence[str]) -> dict[str, bytes]:
        return {path: (self._root / path).read_bytes() for path in paths if (self._root / path).is_file()}

    def write(self, files: Mapping[str, bytes]) -> None:
        for path, data in files.items():
            (self._root / path).parent.mkdir(parents=True, exist_ok=True)
            (self._root / path).write_bytes(data)

    def remove(self, paths: Sequence[str]) -> None:
        for path in (self._root / each for each in paths):
            if path.is_dir():
                shutil.rmtree(path)
            path.unlink(missing_ok=True)

    def _note_reload(self) -> None:
        self._reloaded = True

    def _die(self) -> NoReturn:
        self.stop()
        raise Killed


@cache
def _watch_writes() -> None:
    """An audit hook can never be removed, so there is one for all hosts."""

    def hook(event: str, arguments: tuple[object, ...]) -> None:
        if _armed:
            _armed[0].audit(event, arguments)

    sys.addaudithook(hook)
