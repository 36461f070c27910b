"""What a scenario needs of a release and of its surroundings."""

from harness.scenario import steps
from harness.scenario.scenario import Scenario
from harness.targets.agent_zero import Feature
from harness.targets.routes import LocalModel, host_of, route_of, tidy
from harness.targets.settings import DEFAULT_PRESET


def features(scenario: Scenario) -> set[Feature]:
    needed: set[Feature] = set() if scenario.isolation else {"projects"}
    for step in scenario.plain_steps:
        if getattr(step, "project", ""):
            needed.add("projects")
        if isinstance(step, steps.Select) or getattr(step, "preset", None) not in (None, DEFAULT_PRESET):
            needed.add("presets")
        if isinstance(step, steps.Configure) and step.via == "api":
            needed.add("a second save route")
        if isinstance(step, steps.Backup):
            needed.add("backups")
        if isinstance(step, steps.Knowledge | steps.Reindex):
            needed.add("knowledge reindexing")
    return needed


def local_models(scenario: Scenario) -> set[str]:
    routes = (route_of(tidy(model)) for model in scenario.models())
    return {route.name for route in routes if isinstance(route, LocalModel)}


def container(scenario: Scenario) -> bool:
    """`localhost` is a trap only inside one."""
    return any(host_of(model.api_base) in ("localhost", "127.0.0.1") for model in scenario.models())
