"""Holds the fake to real Agent Zero: the same generated scenarios must be observed alike."""

import pytest

from harness.contract.compare import differences
from harness.running.generating import generate
from harness.scenario.files import dump
from suites.strategies import PROPERTIES

FAKED = ("v1.7", "v2.6")


@pytest.fixture(scope="module")
def benches(real_target, bench_for):
    real = bench_for(real_target)
    if real.target.release not in FAKED:
        pytest.skip(f"there is no fake of {real.target.release}")
    return real, bench_for(f"fake:{real.target.release}")


@pytest.mark.parametrize("name", PROPERTIES)
def test_the_fake_does_what_agent_zero_does(benches, name, pytestconfig):
    real, fake = benches
    scenarios = generate(PROPERTIES[name], pytestconfig.option.seed, pytestconfig.option.examples or 6)
    disagreements = [
        "\n".join(
            [
                dump(scenario),
                *(f"step {d.step} {d.what}: real {d.expected}, fake {d.observed}" for d in found),
            ]
        )
        for scenario in scenarios
        if (found := differences(real.observe(name, scenario), fake.observe(name, scenario)))
    ]
    print(f"{name}: compared {len(scenarios)} scenarios")
    if disagreements:
        pytest.fail(
            f"{len(disagreements)} of {len(scenarios)} differ:\n\n" + "\n\n".join(disagreements),
            pytrace=False,
        )
