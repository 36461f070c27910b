"""Names for what disturbs a store. A known violation is recognised by these, with its symptom."""

from collections.abc import Iterator

from harness.scenario import steps
from harness.scenario.history import Event
from harness.scenario.provider import LIMITS
from harness.scenario.scenario import Scenario
from harness.targets.routes import tidy
from harness.targets.settings import DEFAULT_PRESET, Model

CHANGE, DAMAGE, KILL, PROVIDER, RESTORE = "change", "damage", "kill", "provider", "restore"

_SPOILT: dict[steps.FaultKind, str] = {
    "nan": "unusable vectors",
    "zero": "unusable vectors",
    "scaled": "unusable vectors",
    "short": "short replies",
    "reordered": "reordered replies",
    "other-width": "replies of another width",
}
_HASHES = {"missing": "unchecked", "invalid-utf8": "unchecked", "crlf": "with CRLF"}
_INDEXES = {"empty": "truncated"}


def kind_of(trigger: str) -> str:
    return trigger.partition(":")[0]


class Triggers:
    """Follows one scenario, step by step."""

    def __init__(self, scenario: Scenario) -> None:
        self._settings = scenario.settings
        self._models = [tidy(scenario.model)]

    def of(self, event: Event) -> Iterator[str]:
        step = event.step
        if isinstance(step, steps.Overlap):
            step = step.inner
            yield f"overlap: {'write' if isinstance(step, steps.Edit | steps.Delete) else step.keyword}"
        match step:
            case steps.Configure():
                self._settings = self._settings.edited(step.preset, step.changes)
                yield from self._changes(tidy(self._settings.model(step.preset)))
                if step.via != "restart" and not event.reloaded:
                    yield f"no reload: via {step.via}"
            case steps.Select():
                yield f"preset: {'of a project' if step.project else 'global'}"
            case steps.Recall(preset=str(preset)) if preset != DEFAULT_PRESET:
                yield "preset: of a chat"
            case steps.Damage():
                yield f"{DAMAGE}: {_damage(step)}"
            case steps.Restore():
                yield f"{RESTORE}: backup"
                if step.without_hash:
                    yield f"{RESTORE}: without a hash"
            case steps.Race():
                yield "overlap: race"
        if event.killed_at:
            yield f"{KILL}: at {event.killed_at}"
        failed_edit = isinstance(step, steps.Edit) and event.reply.status == "failed"
        if failed_edit:
            yield f"{PROVIDER}: failed edit"
        for request in event.requests:
            if request.fault in _SPOILT:
                yield f"{PROVIDER}: {_SPOILT[request.fault]}"
            elif request.status == 400 and (request.fault is None or request.fault in LIMITS):
                yield f"{PROVIDER}: limit"
            elif request.fault and not failed_edit:
                yield f"{PROVIDER}: outage"

    def _changes(self, model: Model) -> Iterator[str]:
        """A name that was used before is a change of the other fields, however many names came between."""
        last, self._models = self._models[-1], [*self._models, model]
        if (model.provider, model.name) != (last.provider, last.name):
            yield f"{CHANGE}: provider or name"
        for earlier in self._models:
            if (earlier.provider, earlier.name) == (model.provider, model.name):
                if earlier.kwargs != model.kwargs:
                    yield f"{CHANGE}: kwargs"
                if earlier.api_base != model.api_base:
                    yield f"{CHANGE}: api_base"


def _damage(step: steps.Damage) -> str:
    if step.file == "hash":
        return f"hash {_HASHES.get(step.how, 'wrong')}"
    return f"{step.file} {_INDEXES.get(step.how, step.how) if step.file == 'index' else step.how}"
