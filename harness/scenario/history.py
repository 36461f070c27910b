"""What happened at each step. The checks read nothing else."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from harness.reference.rebuild import Embed
from harness.scenario.disk import NO_FILES, Disk
from harness.scenario.ledger import Ledger
from harness.scenario.provider import LIMITS, EmbeddingRequest
from harness.scenario.steps import Step
from harness.targets.agent_zero import THRESHOLD
from harness.targets.routes import Route
from harness.targets.session import Reply


@dataclass(frozen=True)
class Search:
    label: str
    """The memory that was searched for, by its own text."""
    text: str
    hits: tuple[str, ...] | None
    """Ids, best first; None if the search failed."""
    threshold: float = THRESHOLD
    paraphrase: bool = False
    """The text is not the memory's own, so the hits must be the closest but need not include it."""


@dataclass(frozen=True)
class Access:
    """A step's use of a store."""

    store: str
    route: Route
    """Where the settings in force send texts."""
    right: Embed | None
    """The vectors that the store should hold; None if that model cannot work."""
    refusable: bool
    """It has a kwarg that some versions of LiteLLM refuse before any request."""


@dataclass
class Event:
    step: Step
    closing: bool = False
    """One of the steps that end every scenario."""
    reply: Reply = field(default_factory=Reply)
    access: Access | None = None
    searches: list[Search] = field(default_factory=list)
    listed: tuple[str, ...] | None = None
    requests: list[EmbeddingRequest] = field(default_factory=list)
    console: str = ""
    notices: list[str] = field(default_factory=list)
    seen: dict[str, bool | int | str] = field(default_factory=dict)
    """What a suite's own action observed, by name."""
    reloaded: bool = False
    killed_at: str | None = None
    disks: Mapping[str, Disk] = field(default_factory=dict)
    ledgers: Mapping[str, Ledger] = field(default_factory=dict)
    longest_text: int = 0
    """In characters. A provider has refused, or would refuse, anything longer."""
    hashes: bool = True

    def disk(self, store: str) -> Disk:
        return self.disks.get(store, NO_FILES)

    @cached_property
    def undisturbed(self) -> bool:
        """The provider behaved, and the server lived to answer."""
        behaved = all(request.fault is None or request.fault in LIMITS for request in self.requests)
        return behaved and self.reply.status in ("ok", "failed")
