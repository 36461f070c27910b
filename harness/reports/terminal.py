"""The terminal report. All text goes in as rich Text, so none of it is read as markup."""

import io
import shutil
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from harness.contract.compare import show
from harness.contract.outcome import DATA_LOSS, MEANINGS
from harness.contract.requirements import REQUIREMENTS
from harness.contract.result import Result, ScenarioResult, StepResult
from harness.reports.sentences import (
    AIM_AT_THE_REAL_ONE,
    headline,
    judged_by,
    observations,
    printable,
    subject,
)

MOST_DIFFERENCES = 12
MOST_FINDINGS = 10
CONSOLE_LINES_OF_A_FINDING = 12


def as_text(renderable: RenderableType, *, colour: bool = False) -> str:
    output, width = io.StringIO(), max(shutil.get_terminal_size((140, 0)).columns, 80)
    Console(file=output, force_terminal=colour, width=width).print(renderable, crop=False)
    return "".join(f"{line.rstrip()}\n" for line in output.getvalue().splitlines())


def report(result: Result, *, findings: bool, everything: bool, recorded: Path | None) -> RenderableType:
    """With `everything`, each scenario is told step by step, and not only the findings."""
    parts: list[RenderableType] = []
    if result.scenarios and not everything:
        parts += [_table(result), "", _legend(result), "", *_seen(result)]
    told = [each for each in result.scenarios if everything or (each.finding and findings)]
    limit = len(told) if everything or (result.explorations and not _listed(result)) else MOST_FINDINGS
    for each in told[:limit]:
        parts += [details(each, whole_console=everything), ""]
    if len(told) > limit:
        parts += [_line(f"{len(told) - limit} more findings are in the table; `replay ID` tells each."), ""]
    return Group(*parts, *_conclusion(result, recorded))


def _listed(result: Result) -> bool:
    return any(not each.id.startswith("found/") for each in result.scenarios)


def details(result: ScenarioResult, *, whole_console: bool = False) -> RenderableType:
    parts: list[RenderableType] = [_line(f"{result.id}: {result.title}".removesuffix(": "), "bold")]
    parts.append(
        _line(f"  {result.outcome}: {MEANINGS.get(result.outcome, '')} [{result.verdict}]", _style(result))
    )
    if result.reason:
        parts.append(_line(f"  {result.reason}"))
    explained: set[str] = set()
    for number, step in enumerate(result.steps, 1):
        parts += _step(number, step, explained, whole_console)
    if result.differences:
        table = Table("step", "what", "expected", "observed", box=None, header_style="bold")
        for each in result.differences[:MOST_DIFFERENCES]:
            table.add_row(
                *(_cell(text) for text in (str(each.step or ""), each.what, each.expected, each.observed))
            )
        parts += ["", Padding(table, (0, 0, 0, 1))]
        if (more := len(result.differences) - MOST_DIFFERENCES) > 0:
            parts.append(_line(f"  and {more} more differences"))
    if result.replay:
        parts.append(_line(f"  Replay: {result.replay}"))
    return Group(*parts)


def _step(number: int, step: StepResult, explained: set[str], whole_console: bool) -> Iterator[Text]:
    yield _line(f"  {number:2}. {'finally, ' * step.closing}{step.step}")
    if seen := observations(step):
        yield _line(f"        {'; '.join(seen)}", "dim")
    for name, symptom in step.violations.items():
        if name not in explained:
            explained.add(name)
            meaning = REQUIREMENTS[name].meaning if name in REQUIREMENTS else ""
            yield _line(f"        violates {name}: {symptom}", "red")
            yield _line(f"          expected: {meaning}")
    if step.evidence:
        lines = step.evidence.console
        if step.evidence.message:
            yield _line(f"        the user sees: {step.evidence.message}")
        if not whole_console and len(lines) > CONSOLE_LINES_OF_A_FINDING:
            half = CONSOLE_LINES_OF_A_FINDING // 2
            lines = [*lines[:half], "...", *lines[-half:]]
        yield from (_line(f"        | {line}", "yellow") for line in lines)


def _table(result: Result) -> Table:
    table = Table(box=None, header_style="bold", pad_edge=False)
    for heading in ("scenario", "what changed", "what happened", "verdict"):
        table.add_column(heading, no_wrap=heading != "what changed")
    for _, group in groupby(result.scenarios, key=lambda each: each.id.partition("/")[0]):
        for each in group:
            outcome = _cell(each.outcome, "bold red" if each.outcome in DATA_LOSS else "")
            table.add_row(_cell(each.id), _cell(each.title), outcome, _cell(each.verdict or "", _style(each)))
    return table


def _legend(result: Result) -> Table:
    table = Table(box=None, show_header=False, pad_edge=False)
    table.add_column(justify="right")
    for outcome, count in Counter(each.outcome for each in result.scenarios).most_common():
        table.add_row(str(count), _cell(outcome), _cell(MEANINGS.get(outcome, "")))
    return table


def _seen(result: Result) -> Iterator[RenderableType]:
    """Figures, and what a page showed, which no outcome's word conveys."""
    for each in result.scenarios:
        if steps := [(number, step) for number, step in enumerate(each.steps, 1) if step.seen]:
            yield _line(f"{each.id}: {each.title}", "bold")
            for number, step in steps:
                yield _line(f"  {number:2}. {step.step}")
                yield from (_line(f"        {what}: {show(value)}") for what, value in step.seen.items())
            yield ""


def _conclusion(result: Result, recorded: Path | None) -> Iterator[Text]:
    for verdict, label in (("not-applicable", "Not run"), ("error", "Error")):
        reasons = Counter(each.reason for each in result.scenarios if each.verdict == verdict)
        yield from (_line(f"{label} ({count}): {reason}") for reason, count in reasons.items())
    yield from (_line(f"Error: {error}", "red") for error in result.errors)
    if generated := sum(each.scenarios for each in result.explorations):
        known, seed = sum(each.known for each in result.explorations), result.explorations[0].seed
        yield _line(f"Generated {generated} scenarios with seed {seed}; {known} met a known violation.")
    if result.target:
        yield _line(f"Target: {subject(result.target)}")
        if not result.target.real:
            yield _line(AIM_AT_THE_REAL_ONE)
    if recorded:
        written = result.exit_status != 2
        yield _line(
            f"Recorded {recorded}." if written else "No pin was written: an error is never pinned.", "bold"
        )
        return
    if result.oracle:
        yield _line(judged_by(result.oracle))
        if result.oracle.update and any(
            each.verdict in ("fixed", "changed", "regressed") for each in result.scenarios
        ):
            yield _line(
                f"If the changes are meant, record them, and pass the file as --pin: {result.oracle.update}"
            )
    yield _line(headline(result), "bold " + ("red" if result.exit_status else "green"))


def _style(result: ScenarioResult) -> str:
    if result.finding or result.verdict == "error":
        return "red"
    return "dim" if result.verdict == "not-applicable" else "green"


def _cell(text: str, style: str = "") -> Text:
    return Text(printable(text), style, overflow="fold")


def _line(text: str, style: str = "") -> Text:
    """Never wrapped, so that a command can be copied."""
    return Text(printable(text), style, no_wrap=True, overflow="ignore")
