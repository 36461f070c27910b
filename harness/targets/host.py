"""What the driver needs of a target, however it is hosted."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import httpx


@dataclass(frozen=True)
class Installation:
    """Where a host's code came from. A field is None when the code does not say."""

    commit: str | None
    tag: str | None
    libraries: Mapping[str, str]


@dataclass(frozen=True)
class Aftermath:
    """What a server did since the last `settle`, apart from answering."""

    console: str
    reloaded: bool
    """It dropped the stores that it held open."""
    killed_at: str | None
    """The name of the file at whose write `kill_at_write` struck."""


class Host(Protocol):
    """One private installation of Agent Zero. Paths are POSIX and relative to its root.

    Every method raises TargetError, with the cause and the end of the console, when it cannot do its job.
    """

    in_container: bool
    queued: threading.Event
    """Set while a request is known to wait for another one. A host that cannot know never sets it."""

    def open(self) -> Installation:
        """Make the private copy and get ready to start servers."""

    def close(self) -> None:
        """Leave no process, container or file behind."""

    def reset(self) -> None:
        """Stop the server and forget all that it and `write` have stored."""

    def start(self) -> httpx.Client:
        """Start a server, wait until it is idle, and return a client for it, which `stop` closes."""

    def stop(self) -> None:
        """Kill the server, if there is one. Any thread may call this, also during a request."""

    def settle(self) -> Aftermath:
        """Wait for the deferred tasks that requests started, and disarm `kill_at_write`.

        A server that died, but not by `stop` or `kill_at_write`, is an error.
        """

    def kill_at_write(self, number: int, *, during: bool) -> None:
        """Kill the running server at its next `number`th write to a store, counting from 1.

        It dies just before the write or, with `during`, just after the file was opened and emptied.
        """

    def read(self, paths: Sequence[str]) -> dict[str, bytes]:
        """The contents of those of the files that exist."""

    def write(self, files: Mapping[str, bytes]) -> None:
        """Write the files, making their folders."""

    def remove(self, paths: Sequence[str]) -> None:
        """Remove those of the files or folders that exist."""
