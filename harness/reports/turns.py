"""The turning points in a series of runs: where data loss begins and ends, and where Save reloads nothing."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from harness.contract.outcome import DATA_LOSS
from harness.contract.result import ScenarioResult
from harness.reports.runs import NamedRun, is_race

Save = Literal["reloads", "no reload", "not seen"]

_UI_SAVE = "with the UI's Save"
"""How a step's wording ends; a result does not record the route otherwise."""
_BEGINS = {"wiped": "wipe stores", "documents-lost": "lose memories", "documents-altered": "alter memories"}


@dataclass(frozen=True)
class Turn:
    headline: str
    detail: str = ""
    grave: bool = False


def group_of(scenario: str) -> str:
    return scenario.partition("/")[0] if "/" in scenario else "other"


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def last_comparable(scenario: ScenarioResult, earlier: Sequence[NamedRun]) -> NamedRun | None:
    """The latest earlier run of the very same scenario."""
    found = ((run, run.scenarios.get(scenario.id)) for run in reversed(earlier))
    return next((run for run, each in found if each and each.steps and each.digest == scenario.digest), None)


def loss_turns(runs: Sequence[NamedRun]) -> list[Turn]:
    """The widest beginning comes first.

    A loss begins only where an earlier run was seen without it. It ends only where the contract is met, as
    another fault can hide it: a Save that reloads nothing never reaches the rebuild that loses the data.
    """
    beginnings, ends, from_the_start, losing = [], [], {}, set()
    for position, run in enumerate(runs):
        begun, ended, keepers = [], [], set()
        for now in (each for each in run.scenarios.values() if each.steps and not is_race(each.id)):
            version = now.id, now.digest
            if now.outcome in DATA_LOSS and version not in losing:
                losing.add(version)
                if keeper := last_comparable(now, runs[:position]):
                    keepers.add(keeper.label)
                    begun.append(now)
                else:
                    from_the_start[now.id] = now
            elif version in losing and not now.violations:
                losing.remove(version)
                ended.append(now)
        if begun:
            kept_by = " or ".join(each.label for each in runs if each.label in keepers)
            beginnings.append((run.label, begun, f"Data that {kept_by} kept is lost in {_tally(begun)}."))
        if ended:
            ends.append(Turn(f"{run.label} stops losing data", f"in {_tally(ended)}."))
    turns: list[Turn] = []
    for label, begun, detail in sorted(beginnings, key=lambda each: -len(each[1])):
        verb = _BEGINS[Counter(each.outcome for each in begun).most_common(1)[0][0]]
        turns.append(
            Turn(
                f"{label} has other new losses." if turns else f"{label} begins to {verb}.",
                detail,
                grave=True,
            )
        )
    if from_the_start:
        detail = f"in {_tally(from_the_start.values())}, on the first release to run them."
        turns.append(Turn(f"Data is {'also ' * bool(turns)}lost", detail, grave=True))
    return turns + ends or [Turn("No scenario that ran loses data.")]


def _tally(scenarios: Collection[ScenarioResult]) -> str:
    groups = Counter(group_of(each.id) for each in scenarios).most_common()
    return f"{count(len(scenarios), 'scenario')} ({', '.join(f'{name} {size}' for name, size in groups)})"


def save_of(run: NamedRun) -> Save:
    """A Save that changes nothing need not reload, so `no reload` takes one that had no effect."""
    stale = False
    for scenario in run.scenarios.values():
        saves = [step for step in scenario.steps if step.step.endswith(_UI_SAVE)]
        if any(step.reloaded for step in saves):
            return "reloads"
        stale |= bool(saves) and "change-takes-effect" in scenario.violations
    return "no reload" if stale else "not seen"


def save_turns(runs: Sequence[NamedRun]) -> Iterator[Turn]:
    seen = [(save, run.label) for run in runs if (save := save_of(run)) != "not seen"]
    spans = [(save, [label for _, label in span]) for save, span in groupby(seen, lambda each: each[0])]
    for position, (save, labels) in enumerate(spans):
        if save == "no reload":
            where = f"on {labels[0]}" if len(labels) == 1 else f"from {labels[0]} to {labels[-1]}"
            detail = "The old model keeps answering until a restart."
            if position + 1 < len(spans):
                detail += f" On {spans[position + 1][1][0]} it reloads."
            yield Turn(f"The UI's Save reloads nothing {where}.", detail, grave=True)
    if [save for save, _ in spans] == ["reloads"]:
        yield Turn("The UI's Save reloads memory", "on every run that tried it.")
