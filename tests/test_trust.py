"""The shipped pins, the fakes and the reference, held to each other."""

import pytest

from harness import shipped
from harness.contract import pins
from harness.contract.compare import differences, unmet
from harness.reports.terminal import as_text, details
from harness.running.generating import generate
from harness.scenario import needs
from harness.scenario.files import load_folder
from harness.scenario.scenario import Scenario
from harness.scenario.steps import Add, Configure, Damage, Delete, Edit, Fail, Kill, Recall, Seed
from suites.strategies import PROPERTIES

ENTRIES = load_folder(shipped.SCENARIOS)


@pytest.fixture(scope="module")
def reference(bench_for):
    return bench_for("reference")


def pinned(release):
    return {each.id: each for each in pins.load(shipped.PINS / f"{release}.json").scenarios}


@pytest.mark.parametrize("path", pins.shipped_files(shipped.PINS), ids=lambda path: path.stem)
def test_a_shipped_pin_is_real_and_current(path):
    pin = pins.load(path)
    digests = {each.id: each.digest for each in pin.scenarios}
    assert pins.dump_pin(pin) == path.read_text("utf-8")
    assert (pin.target.real, pin.target.release, len(pin.target.commit)) == (True, path.stem, 40)
    assert {"litellm", "langchain-core", "faiss-cpu"} <= pin.target.libraries.keys()
    assert [entry.id for entry in ENTRIES if digests.get(entry.id) != entry.scenario.digest] == []


def test_each_scenario_states_what_real_v2_6_was_recorded_to_do():
    recorded = pinned("v2.6")
    departures = {
        entry.id: unmet(entry.scenario.expect["v2.6"], recorded[entry.id])
        for entry in ENTRIES
        if not needs.container(entry.scenario)
    }
    assert {entry_id: found for entry_id, found in departures.items() if found} == {}


def test_the_fake_of_v1_7_matches_its_pin(bench_for):
    bench, recorded = bench_for("fake:v1.7"), pinned("v1.7")
    results = [result for entry in ENTRIES if (result := bench.observe(entry.id, entry.scenario)).steps]
    assert len(results) > 100
    assert {each.id: found for each in results if (found := differences(recorded[each.id], each))} == {}


def assert_conforms(bench, scenarios):
    results = [bench.observe("scenario", scenario) for scenario in scenarios]
    assert any(result.steps for result in results)
    assert [as_text(details(result)) for result in results if result.violations] == []
    return results


def test_the_reference_meets_the_contract_in_the_suites(reference):
    assert_conforms(
        reference, [entry.scenario for entry in ENTRIES if not needs.local_models(entry.scenario)]
    )


@pytest.mark.parametrize("name", PROPERTIES)
def test_the_reference_meets_the_contract_in_generated_scenarios(reference, name, pytestconfig):
    given = pytestconfig.option
    assert_conforms(reference, generate(PROPERTIES[name], given.seed, given.examples or 15))


@pytest.mark.parametrize(
    ("before", "struck"),
    [
        ([Configure(name="nomic-embed-text")], Recall()),
        ([Damage(file="hash", how="wrong")], Recall()),
        ([], Edit()),
        ([], Delete()),
        ([], Add()),
    ],
    ids=["rebuild", "repair", "edit", "delete", "add"],
)
def test_the_reference_survives_every_crash_point(reference, before, struck):
    kills = [Kill(write=write, when=when) for write in range(1, 10) for when in ("before", "during")]
    results = assert_conforms(reference, [Scenario(steps=[Seed(), *before, kill, struck]) for kill in kills])
    killed = [any(step.killed_at for step in result.steps) for result in results]
    # The ninth write does not exist, so there is no later point that was left out.
    assert killed == [True] * 16 + [False] * 2


def test_a_duplicate_text_in_two_batches_is_not_embedded_twice(reference):
    steps = [Seed(), Configure(name="bge-small"), Fail(kind="batch-limit"), Delete()]
    assert_conforms(reference, [Scenario(steps=steps)])
