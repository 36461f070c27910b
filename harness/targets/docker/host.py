"""The Docker target: an image laid out like the published one, and perhaps a checkout to run on it."""

import io
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

import docker

from harness.errors import BadInput, TargetError
from harness.targets.docker.archives import Entry, archive_of
from harness.targets.docker.container import Container
from harness.targets.docker.engine import Progress, connect, failing_as, pull_if_missing
from harness.targets.docker.gateway import Gateway
from harness.targets.docker.owners import remove_orphans
from harness.targets.host import Aftermath, Installation
from harness.targets.launched import LAUNCHER, LaunchedHost, launcher_command
from harness.targets.launcher.code_files import DATA_FOLDERS, code_files
from harness.targets.launcher.provenance import commit_and_tag
from harness.targets.launcher.wire import Refusal
from harness.targets.launcher_link import LauncherLink

IMAGE_PYTHON = "/opt/venv-a0/bin/python"
IMAGE_CODE = "/git/agent-zero"

_LAUNCHER = "/a0-conformance/launcher"
_CHECKOUT = "/a0-conformance/checkout"
# The container's loopback is its own, so any port is free. This one is below those that servers are given.
_PROVIDER_PORT = 18469
_CONSOLE_CHARACTERS = 1 << 20
_LABEL_CHARACTERS = 200


class DockerHost(LaunchedHost):
    in_container = True

    def __init__(
        self, image: str, checkout: Path | None, progress: Progress, *, provider_port: int, cold: bool
    ) -> None:
        super().__init__(_CHECKOUT if checkout else IMAGE_CODE, provider_port=_PROVIDER_PORT, cold=cold)
        self._image = image
        self._checkout = checkout.expanduser().absolute() if checkout else None
        self._progress = progress
        self._provider_port = provider_port
        self._held = ExitStack()

    def open(self) -> Installation:
        found = super().open()
        labels = [found.commit or "", found.tag or "", *found.libraries, *found.libraries.values()]
        if not all(map(_is_plain_label, labels)):
            self.close()
            raise TargetError(f"the container of {self._image} names its versions in what is not plain text")
        if self._checkout:
            commit, tag = commit_and_tag(self._checkout)  # Its history stays outside.
            return replace(found, commit=commit, tag=tag)
        return found

    def reset(self) -> None:
        super().reset()
        self._gateway.begin_scenario()

    def settle(self) -> Aftermath:
        aftermath = super().settle()
        return replace(aftermath, console=aftermath.console[-_CONSOLE_CHARACTERS:])

    def read(self, paths: Sequence[str]) -> dict[str, bytes]:
        """Whatever the container answers, the names are ours."""
        found = super().read(paths)
        return {path: found[path] for path in paths if path in found}

    def _provide_image(self, engine: docker.DockerClient) -> str:
        pull_if_missing(engine, self._image, self._progress)
        return self._image

    def _launch(self) -> LauncherLink:
        with ExitStack() as packed:
            try:
                files = packed.enter_context(archive_of(self._files()))
            except (Refusal, OSError) as error:
                raise BadInput(f"--checkout: {error}") from None
            engine = self._held.enter_context(closing(connect()))
            with failing_as("cannot list the engine's containers"):
                remove_orphans(engine)
            self.container = Container(engine, self._provide_image(engine))
            self._held.callback(self.container.remove)
            command = [*launcher_command(IMAGE_PYTHON, _LAUNCHER), str(_PROVIDER_PORT)]
            streams = self.container.run(command, files)
        reader, writer = io.BufferedReader(streams, 1 << 16), io.BufferedWriter(streams, 1 << 16)
        link = LauncherLink(reader, writer, self.container.last_words)
        self._gateway = self._held.enter_context(closing(Gateway(link.wire, self._provider_port)))
        link.on_notice = self._gateway.hear
        return link

    def _dismiss(self) -> None:
        self._held.close()

    def _reach(self, port: int) -> int:
        return self._gateway.lead_to(port)

    def _files(self) -> Iterator[Entry]:
        for file in LAUNCHER.rglob("*.py"):
            yield f"{_LAUNCHER[1:]}/{file.relative_to(LAUNCHER).as_posix()}", file
        if checkout := self._checkout:
            yield from ((f"{_CHECKOUT[1:]}/{name}", file) for name, file in code_files(checkout))
            # Empty, as in a private copy.
            yield from (
                (f"{_CHECKOUT[1:]}/{name}", None) for name in DATA_FOLDERS if (checkout / name).is_dir()
            )


def _is_plain_label(label: object) -> bool:
    return isinstance(label, str) and label.isprintable() and len(label) <= _LABEL_CHARACTERS
