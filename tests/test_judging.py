import codecs
import json
from datetime import date

import numpy as np
import pytest

from harness import shipped
from harness.contract import pins
from harness.contract.judge import Judge, explained
from harness.contract.ranking import is_top_k
from harness.contract.result import Cause, Result
from harness.errors import BadInput
from harness.scenario.files import find, load_folder
from harness.scenario.scenario import Expectation, Scenario
from harness.scenario.steps import Configure, Edit, Seed
from harness.store.documents import Memory

PIN = shipped.PINS / "v2.6.json"


@pytest.fixture(scope="module")
def pin():
    return pins.load(PIN)


@pytest.fixture(scope="module")
def observe(bench_for):
    entries = load_folder(shipped.SCENARIOS)
    return lambda target, entry_id: bench_for(target).observe(entry_id, find(entry_id, entries)[0].scenario)


@pytest.mark.parametrize(
    ("target", "entry_id", "verdict", "fails_own", "fails_borrowed"),
    [
        ("fake", "damage/hash-wrong", "as-pinned", False, False),
        ("reference", "damage/hash-wrong", "fixed", True, False),
        ("reference", "mismatch/nothing", "changed", True, False),
        ("fake:rebuild-drops-skills", "mismatch/name-other-width-ui", "regressed", True, True),
    ],
)
def test_verdicts(pin, observe, target, entry_id, verdict, fails_own, fails_borrowed):
    for own, fails in ((True, fails_own), (False, fails_borrowed)):
        result = observe(target, entry_id)
        Judge(pin, own=own).decide(result, {})
        assert (result.verdict, result.finding) == (verdict, fails)


def test_losing_more_documents_is_a_regression_though_the_outcome_is_the_same(pin, observe):
    result = observe("fake", "faults/failed-edit")
    next(state for step in result.steps for state in step.stores.values() if state.lost).lost.append("m-07")
    Judge(pin).decide(result, {})
    assert (result.outcome, result.verdict) == ("documents-lost", "regressed")


def test_a_scenario_that_the_pin_lacks_is_judged_by_the_contract(pin, observe):
    result = observe("fake", "damage/hash-wrong").model_copy(update={"id": "mine"})
    Judge(pin, own=True).decide(result, {})
    assert (result.verdict, result.finding) == ("violates", True)


def test_a_stale_pin_is_an_error(pin, observe):
    result = observe("fake", "damage/hash-wrong").model_copy(update={"digest": "edited"})
    Judge(pin, own=True).decide(result, {})
    assert result.verdict == "error"
    assert "stale" in result.reason


@pytest.mark.parametrize(
    "wrong",
    [
        {"outcome": "intact"},
        {"reload": True},
        {"lost": ["m-01"]},
        {"told": True},
        {"console": "assert d == self.d"},
        {"embedded": 12},
    ],
)
def test_a_stated_expectation_fails_even_where_the_pin_agrees(pin, observe, wrong):
    result = observe("fake", "damage/hash-wrong")
    Judge(pin, own=True, name="v2.6").decide(result, {"v2.6": Expectation(**{"outcome": "wiped", **wrong})})
    assert result.finding
    assert [difference.what for difference in result.differences] == [f"stated {name}" for name in wrong]


def test_a_cause_is_known_only_by_its_symptom_with_all_its_triggers(observe):
    result = observe("fake", "damage/hash-wrong")
    cause = Cause(
        requirement="damage-keeps-documents", symptom="all documents lost", triggers=["damage: hash wrong"]
    )
    assert explained(result, [cause])
    for other in (
        {"symptom": "some documents lost"},
        {"triggers": ["damage: index edited"]},
        {"requirement": "recall-ranks"},
    ):
        assert not explained(result, [cause.model_copy(update=other)])


@pytest.mark.parametrize(
    ("hits", "right"),
    [
        ("abc", True),
        ("acb", True),
        ("bac", False),
        ("ab", False),
        ("abcd", False),
        ("abbc", False),
        ("abcx", False),
    ],
)
def test_a_ranking_may_differ_only_in_ties(hits, right):
    assert is_top_k(hits, {"a": 1.0, "b": 0.8, "c": 0.8, "d": 0.6}) is right


def test_a_run_in_which_nothing_ran_is_an_error(pin):
    assert Result(format=1, scenarios=[each for each in pin.scenarios if not each.steps]).exit_status == 2


@pytest.mark.parametrize(
    "save",
    [lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(), lambda text: text.encode("utf-16")],
    ids=["bom-crlf", "utf-16"],
)
def test_a_pin_as_people_save_it_reads_the_same(tmp_path, pin, save):
    (tmp_path / "pin.json").write_bytes(save(PIN.read_text("utf-8")))
    assert pins.load(tmp_path / "pin.json") == pin


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"format": 1,\n<<<<<<< HEAD\n}', "line 3: not JSON"),
        ('{"format": 2}', "format 2 needs a newer a0-conformance"),
        ('{"format": 1, "Scenarios": []}', "Scenarios: unknown key"),
        ('{"format": 1, "scenarios": [{"id": "a"}]}', r"scenarios\.0\.outcome: Field required"),
        ('{"format": 1, "format": 1}', "'format' is given twice"),
        (json.dumps({"format": 1, "scenarios": [{"id": "a", "outcome": "intact"}] * 2}), "a is listed twice"),
        ("[" * 1_000_000, "nested too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_in_a_pin_names_the_file_and_the_place(tmp_path, text, message):
    (tmp_path / "pin.json").write_text(text)
    with pytest.raises(BadInput, match=rf"pin\.json.*{message}"):
        pins.load(tmp_path / "pin.json")


def test_a_users_odd_metadata_is_not_taken_for_a_change(bench_for):
    odd = {
        "score": np.float32(0.5),
        "nothing": float("nan"),
        "vector": np.arange(3),
        "when": date(2026, 1, 2),
    }
    memories = [
        Memory(f"id{n}", f"text number{n}", {"id": f"id{n}", "area": "main", **odd}) for n in range(5)
    ]
    scenario = Scenario(steps=[Seed(), Edit(), Configure(name="bge-small")])
    assert bench_for("fake", memories).observe("mine", scenario).outcome == "migrated"
