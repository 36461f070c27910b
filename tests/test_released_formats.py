"""Files written by a released version open whole in this one."""

import json
from pathlib import Path

import pytest

from harness.contract import pins
from harness.scenario.files import load_file

RELEASED = sorted((Path(__file__).parent / "released").iterdir())


@pytest.mark.parametrize("name", ["pin.json", "result.json"])
@pytest.mark.parametrize("folder", RELEASED, ids=lambda folder: folder.name)
def test_every_field_is_read(folder, name):
    assert pins.load(folder / name).model_dump(exclude_unset=True) == json.loads((folder / name).read_bytes())


@pytest.mark.parametrize("folder", RELEASED, ids=lambda folder: folder.name)
def test_a_scenario_keeps_its_digest_and_its_steps(folder, bench_for):
    [entry], [pinned] = load_file(folder / "scenario.yaml"), pins.load(folder / "pin.json").scenarios
    observed = bench_for("fake").observe(entry.id, entry.scenario)
    assert (entry.id, entry.scenario.digest) == (pinned.id, pinned.digest)
    assert [step.stores for step in observed.steps] == [step.stores for step in pinned.steps]
