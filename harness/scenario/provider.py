"""What the driver needs of the model provider."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from harness.reference.embedder import Endpoint
from harness.reference.rebuild import Embed
from harness.scenario.steps import Fail, FaultKind

CHARACTERS_PER_TOKEN = 4
OPENAI_TOKEN_LIMIT = 8192
FAULT_TOKEN_LIMIT = 100
FAULT_BATCH_LIMIT = 5
LIMITS: tuple[FaultKind, ...] = ("batch-limit", "token-limit")
"""A provider that enforces these is healthy: staying within them is the client's job."""


@dataclass(frozen=True)
class EmbeddingRequest:
    host: str
    path: str
    model: str
    dimensions: object
    key: str | None
    texts: tuple[str, ...]
    status: int
    fault: FaultKind | None


@dataclass
class ProviderLog:
    embeddings: list[EmbeddingRequest] = field(default_factory=list)
    prompts: list[str] = field(default_factory=list)
    """What the main chat model was sent."""


class Provider(Protocol):
    @property
    def port(self) -> int:
        """Its port on 127.0.0.1."""

    def reset(self, on_hang: Callable[[], None]) -> None:
        """Start afresh. A request that hangs calls `on_hang`, and ends when that returns."""

    def embedder(self, endpoint: Endpoint) -> Embed | None:
        """The right vectors for an endpoint, unlogged, or None if it would refuse."""

    def fail(self, fault: Fail | None) -> None: ...

    def hold_next_batch(self, meanwhile: Callable[[], None] | None) -> None:
        """Call `meanwhile` before answering the next request that is larger than a probe."""

    def call_tool(self, tool: Mapping[str, Any] | None) -> None:
        """Have the main chat model's next reply be this tool call."""

    def take_log(self) -> ProviderLog: ...
