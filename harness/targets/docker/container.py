"""One locked-down container, from its creation to its removal."""

import contextlib
import secrets
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import IO

import docker
from docker.errors import APIError
from docker.types import LogConfig

from harness.targets.docker.engine import ENGINE_ERRORS, failing_as
from harness.targets.docker.owners import LABEL, own_labels
from harness.targets.docker.streams import Streams

_MOST_THREADS = 4096
_EXIT_SECONDS = 5
_REMOVAL_SECONDS = 60


class Container:
    def __init__(self, engine: docker.DockerClient, image: str) -> None:
        self.name = f"{LABEL}-{secrets.token_hex(6)}"
        self._api = engine.api
        self._image = image
        self._streams: Streams | None = None
        self._status: int | None = None
        self._watcher = threading.Thread(target=self._watch, name="container exit", daemon=True)

    def run(self, command: Sequence[str], files: IO[bytes]) -> Streams:
        """Unpack the tar archive `files` at the root, and run `command` in place of the image's own."""
        with failing_as(f"cannot start a container of {self._image}"):
            # Ctrl-C waits for this thread, or the container could appear after `remove` had looked for it.
            with ThreadPoolExecutor(1) as thread:
                thread.submit(self._create, command).result()
            self._watcher.start()
            self._api.put_archive(self.name, "/", files)
            wanted = dict.fromkeys(("stdin", "stdout", "stderr", "stream"), 1)
            self._streams = Streams(self._api.attach_socket(self.name, wanted))
            self._api.start(self.name)
        return self._streams

    def last_words(self) -> str:
        self._watcher.join(_EXIT_SECONDS)
        log = self._streams.log.decode(errors="replace").strip() if self._streams else ""
        fate = "was given up" if self._status is None else f"exited with status {self._status}"
        return f"{log}\n(The container of {self._image} {fate}.)".strip()

    def remove(self) -> None:
        try:
            # The engine refuses if it has removed the container itself, or is doing so.
            with contextlib.suppress(APIError):
                self._api.remove_container(self.name, v=True, force=True)
            if self._watcher.is_alive():
                self._watcher.join(_REMOVAL_SECONDS)
        except ENGINE_ERRORS:
            pass  # The engine has gone, which the run has reported. The next run clears up.
        finally:
            if self._streams:
                self._streams.hang_up()

    def _create(self, command: Sequence[str]) -> None:
        self._api.create_container(
            self._image,
            name=self.name,
            labels=own_labels(),
            entrypoint=list(command),
            working_dir="/",
            # The engine closes this input when we go, however we go. Then the launcher ends.
            stdin_open=True,
            healthcheck={"Test": ["NONE"]},
            use_config_proxy=False,  # The user's proxy settings can hold passwords.
            host_config=self._api.create_host_config(
                network_mode="none",
                auto_remove=True,
                cap_drop=["ALL"],
                security_opt=["no-new-privileges"],
                pids_limit=_MOST_THREADS,
                tmpfs={"/tmp": "mode=1777"},
                # Otherwise the engine writes all that we relay to its disk.
                log_config=LogConfig(type="none"),
            ),
        )

    def _watch(self) -> None:
        with contextlib.suppress(*ENGINE_ERRORS):
            self._status = self._api.wait(self.name, condition="removed")["StatusCode"]
