"""Seeded scenarios from a Hypothesis strategy."""

import itertools
import tempfile
from collections.abc import Iterator, Mapping

import hypothesis
from hypothesis import HealthCheck, Phase, configuration
from hypothesis.strategies import SearchStrategy

from harness.scenario.scenario import Scenario

BATCH = 8


def generate(strategy: SearchStrategy[Scenario], seed: int, count: int) -> list[Scenario]:
    """Up to `count` different scenarios. All are drawn before any runs, so no finding ends the search."""
    drawn: dict[str, Scenario] = {}

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=count,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        derandomize=False,
        suppress_health_check=list(HealthCheck),
    )
    @hypothesis.given(strategy)
    def collect(scenario: Scenario) -> None:
        drawn[scenario.digest] = scenario

    # Hypothesis would otherwise leave a .hypothesis folder wherever the user stands.
    with tempfile.TemporaryDirectory(prefix="a0-conformance-") as home:
        configuration.set_hypothesis_home_dir(home)
        try:
            collect()
        finally:
            configuration.set_hypothesis_home_dir(None)
    return list(drawn.values())


def endless(strategies: Mapping[str, SearchStrategy[Scenario]], seed: int) -> Iterator[tuple[str, Scenario]]:
    """Each strategy in turn, in batches that grow, as Hypothesis begins each with its simplest examples."""
    seen: set[str] = set()
    for turn in itertools.count(1):
        for name, strategy in strategies.items():
            for scenario in generate(strategy, seed * 1000 + turn, BATCH * min(turn, 12)):
                if scenario.digest not in seen:
                    seen.add(scenario.digest)
                    yield name, scenario
