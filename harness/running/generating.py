"""Seeded scenarios from a Hypothesis strategy."""

import itertools
import random
import tempfile
from collections.abc import Iterator, Mapping
from typing import Any, NoReturn

import hypothesis
from hypothesis import HealthCheck, Phase, configuration
from hypothesis.internal.conjecture.providers import AVAILABLE_PROVIDERS, PrimitiveProvider
from hypothesis.strategies import SearchStrategy

from harness.scenario.scenario import Scenario

BACKEND = "a0-conformance"
FIRST_BATCH = 8
LARGEST_BATCH = 64


class _SeededChoices(PrimitiveProvider):
    """Hypothesis's own backend mixes in constants from whichever modules are loaded, so that one seed gives
    other scenarios after an install or an edit. A pin needs the same ones."""

    source = random.Random()

    def draw_boolean(self, p: float = 0.5) -> bool:
        return self.source.random() < p

    def draw_integer(self, min_value: int | None = None, max_value: int | None = None, **_: Any) -> int:
        assert min_value is not None
        assert max_value is not None
        return self.source.randint(min_value, max_value)

    def _unused(self, *_: Any, **__: Any) -> NoReturn:
        raise NotImplementedError("scenario strategies choose among listed values")

    draw_float = draw_string = draw_bytes = _unused


AVAILABLE_PROVIDERS[BACKEND] = _SeededChoices


def generate(strategy: SearchStrategy[Scenario], seed: int, count: int) -> list[Scenario]:
    """Up to `count` different scenarios. All are drawn before any runs, so no finding ends the search."""
    drawn: dict[str, Scenario] = {}

    @hypothesis.seed(seed)
    @hypothesis.settings(
        backend=BACKEND,
        max_examples=count,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @hypothesis.given(strategy)
    def collect(scenario: Scenario) -> None:
        drawn[scenario.digest] = scenario

    _SeededChoices.source.seed(seed)
    # Hypothesis would otherwise leave a .hypothesis folder wherever the user stands.
    with tempfile.TemporaryDirectory(prefix="a0-conformance-") as home:
        configuration.set_hypothesis_home_dir(home)
        try:
            collect()
        finally:
            configuration.set_hypothesis_home_dir(None)
    return list(drawn.values())


def endless(strategies: Mapping[str, SearchStrategy[Scenario]], seed: int) -> Iterator[tuple[str, Scenario]]:
    """Each strategy in turn, in batches that start small, so that a short search reaches them all."""
    seen: set[str] = set()
    for turn in itertools.count(1):
        for name, strategy in strategies.items():
            for scenario in generate(strategy, seed * 1000 + turn, min(FIRST_BATCH * turn, LARGEST_BATCH)):
                if scenario.digest not in seen:
                    seen.add(scenario.digest)
                    yield name, scenario
