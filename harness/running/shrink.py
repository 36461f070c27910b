"""Makes a failing scenario as small as it will go.

Hypothesis's own shrinker spends hundreds of runs on the draws behind a scenario. A run on real Agent Zero
is dear, and removing steps and options directly takes about ten.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from harness.scenario.scenario import Scenario
from harness.scenario.steps import Overlap, Seed, Step


def shrink(scenario: Scenario, still_fails: Callable[[Scenario], bool]) -> Scenario:
    tried = {scenario.digest}
    while True:
        for candidate in _smaller(scenario):
            if candidate.digest not in tried:
                tried.add(candidate.digest)
                if still_fails(candidate):
                    scenario = candidate
                    break
        else:
            return scenario


def _smaller(scenario: Scenario) -> Iterator[Scenario]:
    for fields in _edits(scenario):
        with suppress(ValidationError):
            yield Scenario(**{**dict(scenario), **fields})


def _edits(scenario: Scenario) -> Iterator[dict[str, Any]]:
    steps = scenario.steps
    for position in reversed(range(len(steps))):
        # The first seed stays: a finding should show what becomes of memories.
        if position or not isinstance(steps[0], Seed):
            yield {"steps": steps[:position] + steps[position + 1 :]}
    for position, step in enumerate(steps):
        for simpler in _simpler(step):
            yield {"steps": [*steps[:position], simpler, *steps[position + 1 :]]}
    yield {"isolation": True}
    yield {"model": Scenario.model_fields["model"].default}


def _simpler(step: Step) -> Iterator[Step]:
    if isinstance(step, Overlap):
        yield step.inner
        yield from (Overlap.model_validate({inner.keyword: inner}) for inner in _simpler(step.inner))
        return
    options = step.model_dump(exclude_defaults=True)
    for name in options:
        with suppress(ValidationError):
            yield step.model_validate({key: value for key, value in options.items() if key != name})
