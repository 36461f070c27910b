"""The hosts of the targets that are not real Agent Zero."""

from collections.abc import Callable

from fakes.agent_zero.in_process import InProcessHost
from fakes.agent_zero.traits import REFERENCE, traits_named
from fakes.provider.app import FakeProvider
from harness.targets.choice import TargetChoice
from harness.targets.host import Host


def stand_in_host(provider: FakeProvider, choice: TargetChoice, progress: Callable[[str], None]) -> Host:
    if choice.kind == "docker-fake":
        from fakes.agent_zero.container.host import FakeDockerHost  # The Docker SDK is slow to import.
        from fakes.agent_zero.container.image import DEFAULT_BASE

        base = choice.base_image or DEFAULT_BASE
        return FakeDockerHost(base, None, progress, provider_port=provider.port, cold=choice.cold)
    traits = REFERENCE if choice.kind == "reference" else traits_named(choice.argument)
    return InProcessHost(traits, provider.client())
