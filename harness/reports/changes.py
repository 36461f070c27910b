"""What got better or worse between two runs."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from harness.contract.compare import change, differences
from harness.contract.outcome import DATA_LOSS, MEANINGS
from harness.contract.result import Difference, ScenarioResult
from harness.reports.runs import NamedRun, is_race
from harness.reports.sentences import printable

Direction = Literal["worse", "mixed", "better", "different", "same"]
Pair = tuple[ScenarioResult, ScenarioResult]

MOST_DIFFERENCES = 2
WIDTH = 110
_WORDS: dict[Direction, str] = {
    "worse": "worse",
    "mixed": "worse in one way and better in another",
    "better": "better",
    "different": "different, but neither better nor worse",
    "same": "the same",
}


def direction(old: ScenarioResult, new: ScenarioResult) -> Direction:
    """What `run` calls a regression is worse or mixed. Nothing makes up for beginning to lose data."""
    match change(old, new):
        case "as-pinned":
            return "same"
        case "fixed":
            return "better"
        case "changed":
            return "different"
    begins_to_lose = new.outcome in DATA_LOSS and old.outcome not in DATA_LOSS
    return "mixed" if change(new, old) == "regressed" and not begins_to_lose else "worse"


def obstacle(scenario: str, old: NamedRun, new: NamedRun) -> str | None:
    """Why the two runs of a scenario cannot be compared."""
    for run in (old, new):
        found = run.scenarios.get(scenario)
        if found is None:
            return f"{run.label} does not list them"
        if not found.steps:
            how = "could not run" if found.outcome == "error" else "did not run"
            return f"{run.label} {how} them: {first_line(found.reason)}"
    if is_race(scenario):
        return "races, whose outcome varies from run to run"
    if old.scenarios[scenario].digest != new.scenarios[scenario].digest:
        return "the scenario itself was edited between the two runs"
    return None


def newly_broken(old: ScenarioResult, new: ScenarioResult) -> list[str]:
    return [name for name in new.violations if name not in old.violations]


def first_line(text: str) -> str:
    return text.strip().partition("\n")[0]


def outcome_in_words(outcome: str) -> str:
    return f"{outcome} ({MEANINGS[outcome]})" if outcome in MEANINGS else outcome


def difference_in_words(difference: Difference) -> str:
    place = f"step {difference.step}, " if difference.step else ""
    return f"{place}{difference.what}: {difference.expected} -> {difference.observed}"


@dataclass
class Changes:
    old: NamedRun
    new: NamedRun
    compared: dict[Direction, list[Pair]] = field(init=False)
    left_out: dict[str, list[str]] = field(init=False)
    """The ids for each obstacle."""

    def __post_init__(self) -> None:
        self.compared, self.left_out = {each: [] for each in _WORDS}, defaultdict(list)
        for scenario in sorted(self.old.scenarios | self.new.scenarios):
            if reason := obstacle(scenario, self.old, self.new):
                self.left_out[reason].append(scenario)
            else:
                pair = self.old.scenarios[scenario], self.new.scenarios[scenario]
                self.compared[direction(*pair)].append(pair)

    @property
    def exit_status(self) -> int:
        """An error may hide a change for the worse, so it never gives 0."""
        if self.compared["worse"] or self.compared["mixed"]:
            return 1
        erred = any(run.result.exit_status == 2 for run in (self.old, self.new))
        return 2 if erred or not any(self.compared.values()) else 0

    def as_text(self) -> str:
        return "".join(f"{printable(line)}\n" for line in self._lines())

    def _lines(self) -> Iterator[str]:
        for word, run in (("From", self.old), ("To  ", self.new)):
            yield f"{word} {run.given}: {run.subject}"
            yield from (f"     Error: {first_line(error)}" for error in run.result.errors)
        for kind, pairs in self.compared.items():
            if pairs and kind != "same":
                yield f"\n{_WORDS[kind].capitalize()} ({len(pairs)})"
                yield from (_by_observation if kind == "different" else _by_outcome)(pairs)
        left_out = sum(map(len, self.left_out.values()))
        if left_out:
            yield f"\nNot compared ({left_out})"
        for reason, scenarios in self.left_out.items():
            yield f"  {reason}"
            yield from _listed(scenarios)
        tally = [f"{len(pairs)} {_WORDS[kind]}" for kind, pairs in self.compared.items() if pairs]
        tally += [f"{left_out} not compared"] * bool(left_out)
        verdict = ("Nothing got worse", "Something got worse", "Could not tell")[self.exit_status]
        yield f"\n{verdict}: {'; '.join(tally) or 'neither run lists a scenario'}."


def _by_outcome(pairs: list[Pair]) -> Iterator[str]:
    """Data loss comes first."""
    groups: dict[tuple[str, str], list[Pair]] = defaultdict(list)
    for old, new in sorted(pairs, key=lambda pair: all(each.outcome not in DATA_LOSS for each in pair)):
        groups[old.outcome, new.outcome].append((old, new))
    for (was, now), group in groups.items():
        if was == now:
            yield f"  Still {outcome_in_words(now)}"
        else:
            yield f"  Now {outcome_in_words(now)}; was {outcome_in_words(was)}"
        width = max(len(new.id) for _, new in group)
        for old, new in group:
            yield f"    {new.id:{width}}  {new.title}".rstrip()
            if was == now:
                yield f"      {details_in_words(old, new)}"


def _by_observation(pairs: list[Pair]) -> Iterator[str]:
    """One harmless change in a release can show in most scenarios, so it is said once."""
    groups: dict[str, list[str]] = defaultdict(list)
    for old, new in pairs:
        first = differences(old, new)[0]
        groups[difference_in_words(first.model_copy(update={"step": None}))].append(new.id)
    for difference, scenarios in groups.items():
        yield f"  First difference, {difference}"
        yield from _listed(scenarios)


def _listed(scenarios: list[str]) -> list[str]:
    indent = " " * 4
    return textwrap.wrap(
        ", ".join(scenarios), WIDTH, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
    )


def details_in_words(old: ScenarioResult, new: ScenarioResult) -> str:
    """The requirements that turned, or failing that the first observations that differ."""
    turned = [
        f"now {verb} {', '.join(names)}"
        for verb, names in (("breaks", newly_broken(old, new)), ("meets", newly_broken(new, old)))
        if names
    ]
    found = differences(old, new)
    more = [f"and {len(found) - MOST_DIFFERENCES} more"] * (len(found) > MOST_DIFFERENCES)
    return "; ".join(turned or [*map(difference_in_words, found[:MOST_DIFFERENCES]), *more])
