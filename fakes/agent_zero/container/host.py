"""The docker-fake target: the Docker target's code, on the fake's image."""

from dataclasses import replace

import docker

from fakes.agent_zero.container.image import provide_image
from fakes.agent_zero.traits import NEWEST
from harness.targets.docker.host import DockerHost
from harness.targets.host import Installation


class FakeDockerHost(DockerHost):
    """The image that it is given is the base."""

    def open(self) -> Installation:
        return replace(super().open(), tag=NEWEST.release)

    def _provide_image(self, engine: docker.DockerClient) -> str:
        return provide_image(engine, self._image, self._progress)
