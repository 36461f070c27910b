"""The `Host` of every real target, over the standard streams of a launcher."""

import ssl
import threading
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import httpx

from harness.errors import TargetError
from harness.targets.host import Aftermath, Installation
from harness.targets.launcher.wire import Message
from harness.targets.launcher_link import LauncherLink, target_error

LAUNCHER = Path(__file__).with_name("launcher")


def launcher_command(python: str, launcher: str) -> list[str]:
    """What starts a launcher, given where the interpreter and the `LAUNCHER` folder are."""
    return [python, "-E", "-B", f"{launcher}/boot.py", "supervisor"]


class LaunchedHost(ABC):
    """A subclass says how a launcher is started and ended, and how a server's port is reached."""

    in_container: bool
    start_seconds: float = 300
    """For the imports and the boot. Libraries that were never compiled to bytecode take minutes."""
    work_seconds: float = 120
    """For a request, a step's deferred tasks or an operation on files."""

    def __init__(self, checkout: str, *, provider_port: int, cold: bool) -> None:
        """`checkout` and `provider_port` are as the launcher sees them."""
        self.queued = threading.Event()
        self.scratch: str | None = None
        self._settings = {"checkout": checkout, "provider_port": provider_port, "cold": cold}
        self._link: LauncherLink | None = None
        self._client: httpx.Client | None = None

    @abstractmethod
    def _launch(self) -> LauncherLink:
        """Run `launcher_command` and link to its streams."""

    @abstractmethod
    def _dismiss(self) -> None:
        """End the launcher and leave nothing behind, also after a `_launch` that failed or never was."""

    def _reach(self, port: int) -> int:
        """The loopback port here that leads to a server's port."""
        return port

    def open(self) -> Installation:
        try:
            self._link = self._launch()
            self.scratch = self._ask("hello")[0]["scratch"]
            found, _ = self._ask("open", **self._settings)
        except BaseException:
            self.close()
            raise
        return Installation(found["commit"], found["tag"], found["libraries"])

    def close(self) -> None:
        self._link = None
        try:
            self._dismiss()
        finally:
            self._close_client()

    def reset(self) -> None:
        self._ask("reset")
        self._close_client()

    def start(self) -> httpx.Client:
        self._close_client()
        started, _ = self._ask("start", seconds=self.start_seconds)
        self._client = client = httpx.Client(
            base_url=f"http://127.0.0.1:{self._reach(started['port'])}",
            timeout=self.work_seconds,
            trust_env=False,
            # A compressed reply could grow to any size, so none is asked for and none is unpacked.
            headers={"Accept-Encoding": "identity"},
            event_hooks={"response": [lambda response: response.headers.pop("Content-Encoding", None)]},
            # Plain HTTP needs no certificates, and loading them takes longer than a start.
            verify=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
            # Well before uvicorn's 5 s, so that no request is sent on a connection that it is closing.
            limits=httpx.Limits(keepalive_expiry=2),
        )
        try:
            client.get("/a0-conformance-probe")  # Older releases listen before they have finished starting.
        except httpx.HTTPError as error:
            self._ask("idle", seconds=0)  # It knows better if the server died.
            console = self._ask("tail")[0]["console"]
            raise target_error(f"the server listens but does not answer: {error!r}", console) from error
        self._ask("idle", seconds=self.start_seconds)
        return client

    def stop(self) -> None:
        if self._link:
            self._ask("stop")
        self._close_client()

    def settle(self) -> Aftermath:
        settled, (console,) = self._ask("settle", seconds=self.work_seconds)
        return Aftermath(console.decode(), settled["reloaded"], settled["killed_at"])

    def kill_at_write(self, number: int, *, during: bool) -> None:
        self._ask("arm", number=number, during=during, seconds=self.work_seconds)

    def read(self, paths: Sequence[str]) -> dict[str, bytes]:
        found, contents = self._ask("read", paths=list(paths))
        return dict(zip(found["paths"], contents, strict=True))

    def write(self, files: Mapping[str, bytes]) -> None:
        self._ask("write", *files.values(), paths=list(files))

    def write_models(self, files: Mapping[str, bytes]) -> None:
        """As `write`, but into the servers' Hugging Face cache, which `reset` keeps."""
        self._ask("write_models", *files.values(), paths=list(files))

    def remove(self, paths: Sequence[str]) -> None:
        self._ask("remove", paths=list(paths))

    def _ask(self, operation: str, *parts: bytes, **arguments: Any) -> Message:
        link = self._link
        if link is None:
            raise TargetError("the target is not open")
        # The launcher's own deadlines, of which a start has two, come first: it can say more of the cause.
        seconds = 2.5 * arguments.get("seconds", 0) + max(self.work_seconds, 15)
        return link.ask({"op": operation, **arguments}, parts, seconds=seconds)

    def _close_client(self) -> None:
        client, self._client = self._client, None
        if client:
            client.close()
