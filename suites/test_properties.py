"""No generated scenario violates the contract, except for a cause that the pin knows."""

import time

import pytest

from harness.running.generating import endless, generate
from harness.running.run import Run, conclude
from suites.strategies import PROPERTIES

EXAMPLES = 6


@pytest.mark.parametrize("name", PROPERTIES)
def test_property(run: Run, name: str) -> None:
    tally = run.exploration(name)
    scenarios = generate(PROPERTIES[name], tally.seed, run.given.examples or EXAMPLES)
    findings = [finding for scenario in scenarios if (finding := run.try_generated(scenario, tally))]
    if not tally.scenarios:
        pytest.skip(run.bench.obstacle(scenarios[0]) or "")
    conclude(findings)


@pytest.mark.only_with("seconds")
def test_explore(run: Run) -> None:
    deadline = time.monotonic() + run.given.seconds
    tallies, findings = {name: run.exploration(name) for name in PROPERTIES}, []
    for name, scenario in endless(PROPERTIES, run.given.seed):
        if finding := run.try_generated(scenario, tallies[name]):
            findings.append(finding)
            run.say(f"Found: {finding.title}")
        if time.monotonic() >= deadline:
            break
    conclude(findings)
