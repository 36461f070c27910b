"""The drift's own actions, on the fake provider's models, which need no PyTorch."""

import pytest

from harness.contract import pins
from harness.contract.compare import change, differences
from harness.contract.result import FORMAT, Result
from harness.reports import terminal
from harness.scenario.history import Search
from harness.scenario.scenario import Scenario
from harness.targets.agent_zero import AgentZero
from suites.drift import questions

SCENARIO = Scenario(steps=["seed", {"configure": {"name": "nomic-embed-text"}}, "recall"])


@pytest.fixture(scope="module")
def measure(bench_for):
    bench = bench_for("reference")
    return lambda: bench.observe(
        "drift", SCENARIO, actions={"seed": questions.seed, "recall": questions.recall}
    )


def test_a_paraphrase_under_the_threshold_is_a_figure_and_no_violation(measure):
    result = measure()
    figures = result.steps[2].seen
    assert (result.outcome, result.violations) == ("migrated", [])
    assert figures["right memory over 0.7"] < figures["questions"] == 24


@pytest.mark.parametrize(
    "spoil", [lambda hits: hits[::-1], lambda hits: hits[:-1]], ids=["reversed", "short"]
)
def test_wrong_hits_for_a_paraphrase_break_the_contract(measure, monkeypatch, spoil):
    search = AgentZero.search

    def spoilt(self, store, query, *arguments, **options):
        reply = search(self, store, query, *arguments, **options)
        if query in questions.QUESTIONS.values():
            reply.body["memories"] = spoil(reply.body["memories"])
        return reply

    monkeypatch.setattr(AgentZero, "search", spoilt)
    assert measure().violations == ["migration-matches-reference", "recall-ranks"]


def test_rank_and_threshold_are_counted_apart():
    ranked = [Search("a", "", ("a", "b")), Search("b", "", ("c", "b")), Search("c", "", ("c",))]
    passed = [Search("a", "", ()), Search("b", "", ("c", "b", "a")), Search("c", "", ())]
    assert list(questions.figures(ranked, passed).values()) == [3, 2, 1, 2]


def test_figures_are_reported_pinned_and_compared(measure, tmp_path):
    result = Result(format=FORMAT, scenarios=[measure()])
    report = terminal.as_text(terminal.report(result, findings=True, everything=False, recorded=None))
    assert "questions: 24" in report
    (tmp_path / "pin.json").write_text(pins.dump_pin(result))
    [pinned], [observed] = pins.load(tmp_path / "pin.json").scenarios, result.scenarios
    assert change(pinned, observed) == "as-pinned"
    observed.steps[2].seen["right memory over 0.7"] += 1
    assert [(each.step, each.what) for each in differences(pinned, observed)] == [
        (3, "right memory over 0.7")
    ]
