"""Fixtures for the harness's own tests."""

import subprocess
import sys
from contextlib import ExitStack, closing

import pytest

from fakes.agent_zero.hosts import stand_in_host
from fakes.provider.app import FakeProvider
from harness.plugin import CHOICE
from harness.running.bench import open_bench
from harness.targets.choice import TargetChoice, real_host


@pytest.fixture(scope="session")
def real_target(request):
    """The real Agent Zero that the options name."""
    choice = request.config.stash[CHOICE]
    if not choice.real:
        pytest.skip("needs real Agent Zero: --target=source:DIR --python=EXE, or --target=docker:IMAGE")
    return choice


@pytest.fixture(scope="module")
def bench_for():
    """Opens a bench, with a provider of its own, on a target given as a choice or as `--target` spells it."""
    with ExitStack() as stack:

        def open_one(target, own_memories=()):
            choice = TargetChoice(target) if isinstance(target, str) else target
            provider = stack.enter_context(closing(FakeProvider()))
            host = (
                real_host(choice, provider.port, print)
                if choice.real
                else stand_in_host(provider, choice, print)
            )
            return stack.enter_context(open_bench(choice, host, provider, own_memories))

        yield open_one


@pytest.fixture
def command(tmp_path):
    """Runs a0-conformance in an empty folder."""

    def run(*arguments):
        line = [sys.executable, "-m", "harness.cli", *map(str, arguments)]
        return subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, timeout=600)

    return run
