"""Fixtures for the tests that need a Docker engine."""

from contextlib import closing, contextmanager

import pytest

from fakes.agent_zero.container.image import provide_image
from harness.errors import TargetError
from harness.targets.docker.engine import connect
from harness.targets.docker.host import DockerHost
from harness.targets.docker.owners import PROCESS


@pytest.fixture(scope="session")
def base_image(request):
    if not request.config.option.base_image:
        pytest.skip("needs a Docker engine and --target=docker-fake --base-image=IMAGE (see docs/docker.md)")
    return request.config.option.base_image


@pytest.fixture(scope="session")
def engine(base_image):
    try:
        client = connect()
    except TargetError as error:
        pytest.skip(str(error))
    with closing(client):
        yield client


@pytest.fixture(scope="session")
def image(engine, base_image):
    """The fake's, which has the published layout."""
    return provide_image(engine, base_image, print)


@contextmanager
def opened(image, checkout=None, *, provider_port=0):
    with closing(DockerHost(image, checkout, print, provider_port=provider_port, cold=False)) as host:
        host.installation = host.open()
        yield host


def containers_of(engine, pid):
    return engine.api.containers(all=True, filters={"label": f"{PROCESS}={pid}"})
