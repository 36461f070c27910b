"""The Docker engine: reaching it, its errors, and its images."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import docker
from docker.errors import APIError, DockerException, NotFound
from urllib3.exceptions import HTTPError

from harness.errors import TargetError

Progress = Callable[[str], None]

ENGINE_ERRORS = (DockerException, OSError, HTTPError)
PROGRESS_SECONDS = 2
# Creating a container of a large image can take minutes on an engine that copies layers.
_CALL_SECONDS = 300


@contextmanager
def failing_as(what: str) -> Iterator[None]:
    try:
        yield
    except ENGINE_ERRORS as error:
        cause = error.explanation if isinstance(error, APIError) else error
        raise TargetError(f"{what}: {cause}") from error


def connect() -> docker.DockerClient:
    """To the engine that the `docker` command would use."""
    with failing_as("no Docker engine answers; start one, or check DOCKER_HOST and `docker context`"):
        return docker.from_env(timeout=_CALL_SECONDS)


def image_id(engine: docker.DockerClient, image: str) -> str | None:
    with failing_as(f"cannot look for the image {image}"):
        try:
            return engine.images.get(image).id
        except NotFound:
            return None


def pull_if_missing(engine: docker.DockerClient, image: str, progress: Progress) -> None:
    if image_id(engine, image):
        return
    progress(f"Pulling {image} ...")
    failure = f"the engine has no image {image} and cannot pull it"
    downloads: dict[str, tuple[int, int]] = {}
    finished: dict[str, bool] = {}
    told = time.monotonic()
    with failing_as(failure):
        for event in engine.api.pull(image, stream=True, decode=True):
            if "error" in event:
                raise TargetError(f"{failure}: {event['error']}")
            status, layer, detail = event.get("status"), event.get("id"), event.get("progressDetail")
            if status in ("Pulling fs layer", "Pull complete", "Already exists"):
                finished[layer] = status != "Pulling fs layer"
            elif status == "Downloading" and detail:
                downloads[layer] = (detail.get("current", 0), detail.get("total", 0))
            elif status == "Download complete" and layer in downloads:
                downloads[layer] = (max(downloads[layer]),) * 2
            if time.monotonic() - told >= PROGRESS_SECONDS:
                told = time.monotonic()
                progress(_pull_state(downloads, finished))
    progress(_pull_state(downloads, finished))


def _pull_state(downloads: dict[str, tuple[int, int]], finished: dict[str, bool]) -> str:
    """The engine tells a layer's size only once its download begins, so there is no total to show."""
    megabytes = sum(done for done, _ in downloads.values()) / 1e6
    return f"  {megabytes:,.0f} MB downloaded, {sum(finished.values())} of {len(finished)} layers ready"
