"""The step summary and the annotations of GitHub Actions."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from harness.contract.outcome import DATA_LOSS
from harness.contract.result import Result, ScenarioResult
from harness.reports.changes import difference_in_words, outcome_in_words
from harness.reports.sentences import headline, judged_by, printable, subject
from harness.reports.templating import render
from harness.reports.terminal import as_text, details

MOST_ANNOTATIONS = 10
"""Of one kind, in one step; the runner drops the rest."""
MOST_MESSAGE_LENGTH = 4000
"""The runner cuts an annotation at 4,096 characters."""
# With the template's limits on each text, these keep a summary under the 1 MiB at which GitHub drops it.
MOST_ROWS, MOST_TOLD, MOST_REASONS = 80, 8, 5


def summary(result: Result) -> str:
    findings = _findings(result)
    others = [each for each in result.scenarios if each.verdict in ("fixed", "changed") and not each.finding]
    broken: dict[str, Counter[str]] = defaultdict(Counter)
    for scenario in findings:
        for requirement, symptom in _new_violations(scenario).items():
            broken[requirement][symptom] += 1
    skipped = Counter(each.reason for each in result.scenarios if each.verdict == "not-applicable")
    return render(
        "summary.html",
        headline=headline(result),
        target=subject(result.target) if result.target else "",
        judged_by=judged_by(result.oracle) if result.oracle else "",
        update=result.oracle.update if result.oracle else "",
        errors=_errors(result),
        broken=broken,
        findings=findings,
        others=others,
        told=[(each, as_text(details(each))) for each in findings[:MOST_TOLD]],
        outcomes=Counter(each.outcome for each in result.scenarios).most_common(),
        skipped=skipped.most_common(MOST_REASONS),
        most_rows=MOST_ROWS,
        most_reasons=MOST_REASONS,
        what_happened=_what_happened,
        clip=_clip,
    )


def annotations(result: Result) -> Iterator[str]:
    errors = [("Could not tell", error) for error in _errors(result)]
    errors += [(f"{each.id}: {each.verdict}", _message(each)) for each in _findings(result)]
    if (more := len(errors) - MOST_ANNOTATIONS) > 0:
        errors[MOST_ANNOTATIONS - 1 :] = [("More findings", f"{more + 1} more are in the step summary.")]
    yield from (_command("error", title, message) for title, message in errors)
    if fixed := [each.id for each in result.scenarios if each.verdict == "fixed" and not each.finding]:
        yield _command("notice", "Fixed", ", ".join(fixed))


def _findings(result: Result) -> list[ScenarioResult]:
    """The gravest first."""
    findings = (each for each in result.scenarios if each.finding)
    return sorted(
        findings, key=lambda each: (each.verdict in ("fixed", "changed"), each.outcome not in DATA_LOSS)
    )


def _errors(result: Result) -> list[str]:
    reasons = (each.reason for each in result.scenarios if each.verdict == "error")
    errors = list(dict.fromkeys([*result.errors, *reasons]))
    return errors or ["no scenario ran"] * (result.exit_status == 2)


def _new_violations(scenario: ScenarioResult) -> dict[str, str]:
    """Those that the pin lacks; with no pin, all of them."""
    unpinned = {(each.step, each.what) for each in scenario.differences}
    new: dict[str, str] = {}
    for number, step in enumerate(scenario.steps, 1):
        for name, symptom in step.violations.items():
            if scenario.verdict == "violates" or (number, f"violates {name}") in unpinned:
                new.setdefault(name, symptom)
    return new


def _what_happened(scenario: ScenarioResult) -> str:
    now = outcome_in_words(scenario.outcome)
    if not scenario.differences:
        return now
    first = scenario.differences[0]
    if first.what == "outcome":
        return f"now {now}; was {first.expected}"
    return f"still {scenario.outcome}, but {difference_in_words(first)}"


def _message(scenario: ScenarioResult) -> str:
    broken = (f"violates {name}: {symptom}" for name, symptom in _new_violations(scenario).items())
    return "\n".join(filter(None, [scenario.title, _what_happened(scenario), *broken, scenario.replay]))


def _clip(text: str, length: int) -> str:
    """Cuts out the middle, as a log or a traceback has its cause at the end."""
    return text if len(text) <= length else f"{text[: length // 2]}\n... (cut) ...\n{text[-length // 2 :]}"


def _command(kind: str, title: str, message: str) -> str:
    escapes = {"%": "%25", "\n": "%0A"}
    title = printable(title).translate(str.maketrans({**escapes, ":": "%3A", ",": "%2C"}))
    message = _clip(printable(message), MOST_MESSAGE_LENGTH).translate(str.maketrans(escapes))
    return f"::{kind} title={title}::{message}"
