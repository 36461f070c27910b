"""No check is one that cannot fail."""

import pytest

from fakes.agent_zero.traits import MUTANTS
from harness import shipped
from harness.contract import pins
from harness.contract.compare import change
from harness.contract.judge import Judge, explained
from harness.contract.requirements import REQUIREMENTS
from harness.running.generating import generate
from harness.scenario.files import load_folder
from suites.strategies import PROPERTIES

BREAKS = {
    "rebuild-drops-metadata": "migration-keeps-documents",
    "rebuild-makes-new-ids": "migration-matches-reference",
    "rebuild-drops-skills": "migration-keeps-documents",
    "rebuild-reverses-vectors": "index-matches-model",
    "rebuild-saves-first": "faults-keep-documents",
    "rebuilds-at-every-start": "no-needless-rebuild",
    "rebuilds-other-stores": "stores-are-isolated",
    "ignores-name": "index-matches-model",
    "cache-ignores-name": "index-matches-model",
    "save-skips-reload": "change-takes-effect",
    "missing-hash-wipes": "damage-keeps-documents",
    "delete-is-not-saved": "writes-are-kept",
    "search-drops-best": "recall-finds",
    "search-reverses-hits": "recall-ranks",
    "search-hides-errors": "trouble-is-reported",
    "chat-ignores-memories": "chat-recalls",
    "restore-skips-documents": "backup-restores",
    "skips-knowledge": "knowledge-is-imported",
}


@pytest.fixture(scope="module")
def pin():
    return pins.load(shipped.PINS / "v2.6.json")


def test_each_requirement_has_a_mutant_and_each_mutant_a_requirement():
    assert set(BREAKS) == set(MUTANTS)
    assert set(BREAKS.values()) == set(REQUIREMENTS)


@pytest.mark.parametrize("mutant", MUTANTS)
def test_the_suites_catch_it_as_a_regression(bench_for, pin, mutant):
    bench, requirement = bench_for(f"fake:{mutant}"), BREAKS[mutant]
    pinned = {each.id: each for each in pin.scenarios if each.steps and requirement not in each.violations}
    results = (
        bench.observe(entry.id, entry.scenario)
        for entry in load_folder(shipped.SCENARIOS)
        if entry.id in pinned
    )
    caught = next((result for result in results if requirement in result.violations), None)
    assert caught is not None
    assert change(pinned[caught.id], caught) == "regressed"


@pytest.mark.parametrize(
    ("mutant", "name"),
    [
        ("ignores-name", "model-changes"),
        ("cache-ignores-name", "model-changes"),
        ("save-skips-reload", "model-changes"),
        ("missing-hash-wipes", "hash-file"),
        ("rebuild-saves-first", "provider-faults"),
    ],
)
def test_a_known_cause_does_not_hide_a_new_bug_that_breaks_the_same_requirement(bench_for, pin, mutant, name):
    bench, causes = bench_for(f"fake:{mutant}"), Judge(pin).causes
    assert BREAKS[mutant] in {cause.requirement for cause in causes}
    results = (bench.observe(name, each, until_violation=True) for each in generate(PROPERTIES[name], 0, 80))
    assert any(result.cause and not explained(result, causes) for result in results)
