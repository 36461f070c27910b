"""The hosts of the targets that are not real Agent Zero."""

from collections.abc import Callable

from fakes.agent_zero.in_process import InProcessHost
from fakes.agent_zero.traits import REFERENCE, traits_named
from fakes.provider.app import FakeProvider
from harness.targets.choice import TargetChoice
from harness.targets.host import Host


def stand_in_host(provider: FakeProvider, choice: TargetChoice, progress: Callable[[str], None]) -> Host:
    traits = REFERENCE if choice.kind == "reference" else traits_named(choice.argument)
    return InProcessHost(traits, provider.client())
