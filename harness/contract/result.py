"""The result file, and the pin: the same document less what varies from run to run. See docs/formats.md."""

from typing import Annotated, Final, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, FailFast

from harness.store.files import HashState
from harness.targets.session import Status

FORMAT: Final = 1

Verdict = Literal[
    "as-pinned", "regressed", "fixed", "changed", "conforms", "violates", "not-applicable", "error"
]

Item = TypeVar("Item")
Many = Annotated[list[Item], FailFast()]
"""Stops at the first wrong item: an error for each of millions would take gigabytes."""


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid")


class StoreState(Record):
    documents: int | None = None
    """None when index.pkl is missing or unreadable."""
    width: int | None = None
    hash: HashState = "valid"
    model: str | None = None
    lost: Many[str] = []
    altered: Many[str] = []
    unexpected: int = 0


class Evidence(Record):
    message: str = ""
    console: Many[str] = []


class StepResult(Record):
    step: str
    closing: bool = False
    reply: Status = "ok"
    reloaded: bool = False
    killed_at: str | None = None
    asked: Many[str] = []
    embedded: int = 0
    """How many stored texts were embedded, queries apart."""
    reindexed: bool = False
    """The target gave the same documents new vectors."""
    stores: dict[str, StoreState] = {}
    """Those whose state changed at this step."""
    missed: Many[str] = []
    console: Many[str] = []
    """The telling phrases that the console showed."""
    told: bool = False
    """The user was told of lost documents."""
    seen: dict[str, bool | int | str] = {}
    """Further observations by name: what a page showed, or how many searches found their memory."""
    violations: dict[str, str] = {}
    """Each broken requirement, with its symptom."""
    evidence: Evidence | None = None


class Cause(Record):
    requirement: str
    symptom: str
    triggers: Many[str]


class Difference(Record):
    step: int | None = None
    what: str
    expected: str
    observed: str


class ScenarioResult(Record):
    id: str
    title: str = ""
    upstream: Many[int] = []
    digest: str = ""
    outcome: str
    reason: str = ""
    """Why it was not applicable, or could not be run."""
    violations: Many[str] = []
    cause: Cause | None = None
    """Of the first violation."""
    steps: Many[StepResult] = []

    verdict: Verdict | None = None
    finding: bool = False
    """It fails the run."""
    differences: Many[Difference] = []
    replay: str = ""
    seconds: float | None = None


class Target(Record):
    release: str
    """The tag, else the commit; for a stand-in, its name."""
    real: bool
    generation: str
    commit: str | None = None
    libraries: dict[str, str] = {}
    sources: dict[str, str] = {}
    spec: str = ""
    """As given to --target."""


class Oracle(Record):
    kind: Literal["own", "borrowed", "contract"]
    pin: str = ""
    """The pin's release, or its file if the user gave one."""
    update: str = ""
    """The command that records this target's pin."""


class Exploration(Record):
    """One property's generated scenarios."""

    name: str
    seed: int
    scenarios: int = 0
    known: int = 0
    """How many ended in a known violation."""


class Result(Record):
    format: Literal[1]
    target: Target | None = None
    """None if it never started."""
    oracle: Oracle | None = None
    seconds: float | None = None
    errors: Many[str] = []
    explorations: Many[Exploration] = []
    causes: Many[Cause] = []
    """Known causes that generated scenarios met and that no listed scenario shows."""
    scenarios: Many[ScenarioResult] = []

    @property
    def exit_status(self) -> int:
        ran = any(each.steps for each in self.scenarios) or any(each.scenarios for each in self.explorations)
        if self.errors or not ran or any(each.verdict == "error" for each in self.scenarios):
            return 2
        return int(any(each.finding for each in self.scenarios))
