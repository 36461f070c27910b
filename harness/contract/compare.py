"""How two runs of one scenario differ, and whether for the better."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Literal

from harness.contract.result import Difference, ScenarioResult, StepResult, StoreState
from harness.scenario.scenario import Expectation

Change = Literal["as-pinned", "regressed", "fixed", "changed"]
MOST_IDS = 6


def change(old: ScenarioResult, new: ScenarioResult) -> Change:
    if not differences(old, new):
        return "as-pinned"
    before, after = _harms(old), _harms(new)
    return "regressed" if after - before else "fixed" if before - after else "changed"


def differences(old: ScenarioResult, new: ScenarioResult) -> list[Difference]:
    found = []
    if old.outcome != new.outcome:
        found.append(Difference(what="outcome", expected=old.outcome, observed=new.outcome))
    for number, (then, now) in enumerate(
        zip_longest(_flatten(old), _flatten(new), fillvalue=dict[str, object]()), 1
    ):
        found += [
            Difference(step=number, what=what, expected=show(then.get(what)), observed=show(now.get(what)))
            for what in {**then, **now}
            if then.get(what) != now.get(what)
        ]
    return found


def unmet(expectation: Expectation, result: ScenarioResult) -> list[Difference]:
    """Where a run departs from what its scenario states."""
    final = with_states(result)[-1][1].values()
    lost = sorted(label for state in final for label in state.lost)
    emptied = bool(lost) and not any(state.documents for state in final)
    console = [phrase for step in result.steps for phrase in step.console]
    observed = {
        "outcome": result.outcome,
        "reload": any(step.reloaded for step in result.steps),
        "lost": lost if isinstance(expectation.lost, list) else "all" if emptied else lost or "none",
        "told": any(step.told for step in result.steps),
        "console": expectation.console if expectation.console in console else console,
        "embedded": sum(step.embedded for step in result.steps),
    }
    return [
        Difference(what=f"stated {what}", expected=show(value), observed=show(observed[what]))
        for what, value in expectation.model_dump(exclude_none=True).items()
        if observed[what] != value
    ]


def show(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list) and value:
        more = f" and {len(value) - MOST_IDS} more" if len(value) > MOST_IDS else ""
        return ", ".join(value[:MOST_IDS]) + more
    return "none" if value is None or value == [] else str(value)


def with_states(result: ScenarioResult) -> list[tuple[StepResult, dict[str, StoreState]]]:
    """Each step with the state of every store, not only of those that changed."""
    states: dict[str, StoreState] = {}
    return [(step, states := {**states, **step.stores}) for step in result.steps]


def _flatten(result: ScenarioResult) -> Iterator[dict[str, object]]:
    for step, states in with_states(result):
        yield {
            **step.model_dump(exclude={"step", "closing", "stores", "seen", "violations", "evidence"}),
            **step.seen,
            **{f"{store} store: {what}": value for store, state in states.items() for what, value in state},
            **{f"violates {name}": symptom for name, symptom in step.violations.items()},
        }


def _harms(result: ScenarioResult) -> set[tuple[object, ...]]:
    """Lost and altered memories count once, whenever it happens; the rest counts at its step."""
    harms: set[tuple[object, ...]] = set()
    for number, step in enumerate(result.steps):
        harms |= {(number, name) for name in step.violations}
        if step.violations:
            harms |= {(number, "missed", label) for label in step.missed}
        for store, state in step.stores.items():
            harms |= {(store, "lost", label) for label in state.lost}
            harms |= {(store, "altered", label) for label in state.altered}
    return harms
