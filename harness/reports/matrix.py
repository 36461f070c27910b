"""The matrix: scenarios by releases, as one page without scripts."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count as numbers
from typing import Literal

from harness.contract.outcome import DATA_LOSS
from harness.contract.pins import release_order
from harness.contract.result import ScenarioResult
from harness.errors import BadInput
from harness.options import command
from harness.reports import turns
from harness.reports.runs import NamedRun
from harness.reports.sentences import observations
from harness.reports.templating import render

Kind = Literal["loss", "fault", "fine", "unrun", "error"]


@dataclass
class Story:
    """What happened in a scenario. The runs that agree share one, which keeps the page small."""

    number: int
    scenario: ScenarioResult
    labels: list[str]
    edited: bool
    """It ran another version of the scenario than the last column did."""

    @property
    def kind(self) -> Kind:
        if not self.scenario.steps:
            return "error" if self.scenario.outcome == "error" else "unrun"
        return (
            "loss" if self.scenario.outcome in DATA_LOSS else "fault" if self.scenario.violations else "fine"
        )


@dataclass
class Cell:
    story: Story
    turned: bool
    """Its outcome is not that of the run before."""


@dataclass
class Row:
    latest: ScenarioResult
    cells: list[Cell | None]
    stories: list[Story]


class Matrix:
    def __init__(self, runs: Sequence[NamedRun]) -> None:
        self.runs = sorted(runs, key=_position)
        self.losses = turns.loss_turns(self.runs)
        self.saves = list(turns.save_turns(self.runs))
        self._numbers = numbers()
        groups: dict[str, list[Row]] = defaultdict(list)
        for scenario in sorted({scenario for run in runs for scenario in run.scenarios}):
            groups[turns.group_of(scenario)].append(self._row(scenario))
        self.groups = dict(sorted(groups.items(), key=lambda each: self._gravity(each[1]), reverse=True))
        if not groups:
            raise BadInput(f"no scenario is listed in {', '.join(run.given for run in runs)}")

    def _row(self, scenario: str) -> Row:
        latest = next(run.scenarios[scenario] for run in reversed(self.runs) if scenario in run.scenarios)
        stories: dict[str, Story] = {}
        cells: list[Cell | None] = []
        for position, run in enumerate(self.runs):
            if (now := run.scenarios.get(scenario)) is None:
                cells.append(None)
                continue
            told = now.model_dump_json(include={"digest", "outcome", "reason", "steps"})
            if told not in stories:
                stories[told] = Story(next(self._numbers), now, [], edited=now.digest != latest.digest)
            stories[told].labels.append(run.label)
            before = turns.last_comparable(now, self.runs[:position]) if now.steps else None
            turned = before is not None and before.scenarios[scenario].outcome != now.outcome
            cells.append(Cell(stories[told], turned))
        return Row(latest, cells, list(stories.values()))

    def tallies(self, rows: Sequence[Row]) -> list[Counter[Kind]]:
        """For each column, how many of the rows are of each kind."""
        columns = zip(*(row.cells for row in rows), strict=True)
        return [Counter(cell.story.kind for cell in column if cell) for column in columns]

    def _gravity(self, rows: Sequence[Row]) -> tuple[int, int]:
        cells = sum(self.tallies(rows), Counter[Kind]())
        return cells["loss"], cells["fault"]

    def as_html(self) -> str:
        rows = [row for group in self.groups.values() for row in group]
        return render(
            "matrix.html",
            matrix=self,
            rows=rows,
            outcomes={story.scenario.outcome for row in rows for story in row.stories},
            broken={name for row in rows for story in row.stories for name in story.scenario.violations},
            replay=partial(command, "replay"),
            count=turns.count,
            save_of=turns.save_of,
            observations=observations,
        )


def _position(run: NamedRun) -> tuple[bool, tuple[int, ...]]:
    """Tagged releases by version, as a shell puts v1.20 before v1.7; then the rest, as given."""
    target = run.result.target
    if target and re.fullmatch(r"v\d{1,9}(\.\d{1,9})+", target.release):
        return False, release_order(target.release)
    return True, ()
