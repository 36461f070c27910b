"""Agent Zero's API generations, told apart by what the code offers."""

from hashlib import sha256

from harness.errors import TargetError
from harness.targets.agent_zero import AgentZero
from harness.targets.generations.flat_settings import FlatSettings
from harness.targets.generations.plugin_config import PluginConfig
from harness.targets.generations.presets import Presets
from harness.targets.generations.sections import Sections, SectionsWithProjects
from harness.targets.host import Host

NEWEST_FIRST: tuple[type[AgentZero], ...] = (
    Presets,
    PluginConfig,
    FlatSettings,
    SectionsWithProjects,
    Sections,
)


def detect(host: Host) -> AgentZero:
    code = host.read(sorted({path for generation in NEWEST_FIRST for path in generation.marks}))

    def lacks(generation: type[AgentZero]) -> list[str]:
        return [
            f"{text.decode()!r} in {path}" if path in code else path
            for path, text in generation.marks.items()
            if path not in code or text not in code[path]
        ]

    closest = min(NEWEST_FIRST, key=lambda generation: len(lacks(generation)) / len(generation.marks))
    if missing := lacks(closest):
        raise TargetError(
            f"unknown API or store format: the code is closest to the {closest.name!r} generation, "
            f"but lacks {', '.join(missing)}"
        )
    return closest(code)


def source_digests(host: Host, agent_zero: AgentZero) -> dict[str, str]:
    files = sorted(host.read(agent_zero.sources).items())
    return {path: sha256(code.replace(b"\r\n", b"\n")).hexdigest()[:16] for path, code in files}
