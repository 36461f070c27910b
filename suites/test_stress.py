"""Races that cannot be made deterministic. They report a rate, and are never pinned."""

import pytest

from harness.running.run import Run
from harness.scenario.scenario import Scenario
from harness.scenario.steps import Race, Seed


@pytest.mark.only_with("stress")
@pytest.mark.parametrize("count", [100, 2000])
def test_four_edits_at_once(run: Run, count: int) -> None:
    title = f"Four dashboard edits at once, among {count:,} memories"
    run.measure_race(
        f"stress/edits-{count}", Scenario(title=title, steps=[Seed(count=count, cache="cold"), Race()])
    )
