"""The runs that `diff` and `matrix` are given: shipped tags, pins and results."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from harness import shipped
from harness.contract import pins
from harness.contract.result import Result, ScenarioResult
from harness.errors import BadInput
from harness.reports.sentences import subject

RESULT_FILE = "result.json"


@dataclass
class NamedRun:
    label: str
    given: str
    """The tag or path that the user gave."""
    result: Result

    @cached_property
    def scenarios(self) -> dict[str, ScenarioResult]:
        return {each.id: each for each in self.result.scenarios}

    @property
    def subject(self) -> str:
        return subject(self.result.target) if self.result.target else "a target that never started"


def is_race(scenario: str) -> bool:
    return scenario.startswith("stress/")


def shipped_tags() -> list[str]:
    return [path.stem for path in pins.shipped_files(shipped.PINS)]


def load_runs(names: Sequence[str]) -> list[NamedRun]:
    """Each is labelled by its release, or by what the user called it where that would be ambiguous."""
    results = [_load(name) for name in names]
    releases = Counter(map(_release, results))
    return [
        NamedRun(release if (release := _release(result)) and releases[release] == 1 else name, name, result)
        for name, result in zip(names, results, strict=True)
    ]


def _release(result: Result) -> str:
    if (target := result.target) is None:
        return ""
    return target.release if target.real or target.release == "reference" else f"fake {target.release}"


def _load(name: str) -> Result:
    # A tag comes first: people name their checkouts and report folders after releases.
    path = shipped.PINS / f"{name}.json" if name in shipped_tags() else Path(name)
    if not path.exists():
        raise BadInput(f"{name} is neither a file nor a shipped pin ({', '.join(shipped_tags())})")
    return pins.load(path / RESULT_FILE if path.is_dir() else path)
