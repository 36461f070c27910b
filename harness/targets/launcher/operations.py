"""What the harness can ask of a launcher. Each `on_NAME` method answers the request NAME."""

import os
import shutil
import tempfile
import threading
from pathlib import Path

from .console import Console
from .layout import Layout
from .private_copy import PrivateCopy
from .provenance import commit_and_tag, library_versions
from .running_server import RunningServer
from .spawners import ColdSpawner, ForkSpawner, Spawner
from .wire import Header, Message, Refusal

DONE: Message = ({}, [])


class Operations:
    def __init__(self) -> None:
        self.layout = Layout(os.path.realpath(tempfile.mkdtemp(prefix="a0-conformance-")))
        self.console = Console(self.layout.console)
        self._spawner: Spawner | None = None
        self._server: RunningServer | None = None
        self._killed_at: str | None = None
        self._changing_files = threading.Lock()

    def close(self) -> None:
        """The last call. It keeps the lock, so that no request writes into the folder afterwards."""
        self._changing_files.acquire()
        if self._spawner:
            self._spawner.close()
        # A server that was killed a moment ago may still finish a write.
        for _ in range(100):
            shutil.rmtree(self.layout.scratch, ignore_errors=True)
            if not os.path.exists(self.layout.scratch):
                break

    def on_hello(self) -> Message:
        return {"scratch": self.layout.scratch}, []

    def on_open(self, checkout: str, provider_port: int, cold: bool) -> Message:
        with self._changing_files:
            if Path(self.layout.scratch).is_relative_to(os.path.realpath(checkout)):
                raise Refusal(f"{checkout} holds the folder for temporary files: set TMPDIR to another")
            self._copy = PrivateCopy(Path(checkout), self.layout)
            self._spawner = (ColdSpawner if cold else ForkSpawner)(self.layout, provider_port)
        commit, tag = commit_and_tag(Path(checkout))
        return {"commit": commit, "tag": tag, "libraries": library_versions()}, []

    def on_reset(self) -> Message:
        self.on_stop()
        if self._server:
            self.console.clear()
        self._server = self._killed_at = None
        with self._changing_files:
            self._copy.reset()
        return DONE

    def on_start(self, seconds: float) -> Message:
        self.on_stop()
        previous, self._server = self._server, None
        if previous and not previous.death_reported:  # A restart hides neither a crash nor a kill.
            self._killed_at = previous.settle(0)["killed_at"] or self._killed_at
        assert self._spawner is not None
        self._server = server = RunningServer(self._spawner, seconds)
        return {"port": server.wait_until_listening(seconds)}, []

    def on_stop(self) -> Message:
        if server := self._server:
            server.stop()
        return DONE

    def on_idle(self, seconds: float) -> Message:
        """Like `settle`, for the work of starting up, whose console is left for the next `settle`."""
        self._running().settle(seconds)
        return DONE

    def on_settle(self, seconds: float) -> Message:
        server = self._server
        aftermath: Header = server.settle(seconds) if server else {"reloaded": False, "killed_at": None}
        aftermath["killed_at"], self._killed_at = aftermath["killed_at"] or self._killed_at, None
        return aftermath, [self.console.take().encode()]

    def on_arm(self, number: int, during: bool, seconds: float) -> Message:
        if number < 1:
            raise Refusal(f"writes are counted from 1, not from {number}")
        self._running().arm(number, during, seconds)
        return DONE

    def on_tail(self) -> Message:
        return {"console": self.console.tail()}, []

    def on_read(self, paths: list[str]) -> Message:
        found = {path: content for path in paths if (content := self._copy.read(path)) is not None}
        return {"paths": list(found)}, list(found.values())

    def on_write(self, *contents: bytes, paths: list[str]) -> Message:
        with self._changing_files:
            for path, content in zip(paths, contents, strict=True):
                self._copy.write(path, content)
        return DONE

    def on_write_models(self, *contents: bytes, paths: list[str]) -> Message:
        with self._changing_files:
            for name, content in zip(paths, contents, strict=True):
                path = Path(self.layout.models, name).resolve()
                if not path.is_relative_to(self.layout.models):
                    raise Refusal(f"{name!r} is not a path inside the cache of models")
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
        return DONE

    def on_remove(self, paths: list[str]) -> Message:
        with self._changing_files:
            self._copy.remove(paths)
        return DONE

    def _running(self) -> RunningServer:
        if self._server is None:
            raise Refusal("no server is running")
        return self._server
