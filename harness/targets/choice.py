"""From `--target` and its companions to a host."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from harness.errors import BadInput
from harness.targets.host import Host
from harness.targets.source import SourceHost


@dataclass(frozen=True)
class TargetChoice:
    spec: str = "fake"
    python: Path | None = None
    checkout: Path | None = None
    base_image: str | None = None
    cold: bool = False

    def __post_init__(self) -> None:
        if self.kind not in ("fake", "reference", "source", "docker", "docker-fake") or (
            self.real and not self.argument
        ):
            raise BadInput(
                f"unknown target {self.spec!r}; use fake, fake:v1.7, reference, source:DIR, docker:IMAGE "
                "or docker-fake"
            )
        if self.kind == "source" and self.python is None:
            raise BadInput("source:DIR needs --python EXE, an interpreter that has Agent Zero's requirements")
        companions = {
            "--python": (self.python, "source"),
            "--checkout": (self.checkout, "docker"),
            "--base-image": (self.base_image, "docker-fake"),
        }
        for option, (value, kind) in companions.items():
            if value is not None and self.kind != kind:
                raise BadInput(f"{option} goes with a {kind} target, not with {self.spec}")

    @property
    def kind(self) -> str:
        return self.spec.partition(":")[0]

    @property
    def argument(self) -> str:
        return self.spec.partition(":")[2]

    @property
    def real(self) -> bool:
        return self.kind in ("source", "docker")


def real_host(choice: TargetChoice, provider_port: int, progress: Callable[[str], None]) -> Host:
    if choice.kind == "docker":
        from harness.targets.docker.host import DockerHost  # The SDK is slow to import.

        return DockerHost(
            choice.argument, choice.checkout, progress, provider_port=provider_port, cold=choice.cold
        )
    assert choice.python is not None
    return SourceHost(Path(choice.argument), choice.python, provider_port=provider_port, cold=choice.cold)
