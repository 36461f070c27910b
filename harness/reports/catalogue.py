"""The list of shipped scenarios."""

from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from harness.scenario.files import Entry


def catalogue(entries: Sequence[Entry]) -> RenderableType:
    scenarios = Table("id", "what changes", "stated outcome", box=None, pad_edge=False)
    reports = Table("upstream", "id", "about", box=None, pad_edge=False)
    scenarios.columns[0].no_wrap = reports.columns[1].no_wrap = True
    for entry in entries:
        stated = ", ".join(f"{release}: {each.outcome}" for release, each in entry.scenario.expect.items())
        scenarios.add_row(Text(entry.id), Text(entry.scenario.title), Text(stated))
    numbered = [(number, entry) for entry in entries for number in entry.scenario.upstream]
    for number, entry in sorted(numbered, key=lambda pair: pair[0]):
        reports.add_row(
            str(number), Text(entry.id), Text(entry.scenario.about.strip() or entry.scenario.title)
        )
    return Group(scenarios, "", reports)
