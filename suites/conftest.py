"""Wires the fakes into the harness."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial

import pytest

from fakes.agent_zero.hosts import stand_in_host
from fakes.provider.app import FakeProvider
from harness.plugin import StandIn


@pytest.fixture(scope="session")
def provider() -> Iterator[FakeProvider]:
    with closing(FakeProvider()) as provider:
        yield provider


@pytest.fixture(scope="session")
def stand_in(provider: FakeProvider) -> StandIn:
    return partial(stand_in_host, provider)
