"""From a history to a scenario's result."""

import re
from collections.abc import Iterable, Iterator

from harness.contract.facts import Facts, keeps
from harness.contract.outcome import outcome_of
from harness.contract.requirements import REQUIREMENTS, tells_of_loss
from harness.contract.result import Cause, Evidence, ScenarioResult, StepResult, StoreState
from harness.contract.triggers import Triggers
from harness.scenario.history import Event
from harness.scenario.provider import EmbeddingRequest
from harness.scenario.scenario import Scenario
from harness.scenario.wording import describe
from harness.store.files import INDEX

PHRASES = ("assert d == self.d", "index will be rebuilt", "hash check failed", "Indexing memories")
MOST_ERROR_LINES = 6
MOST_TRACEBACK_LINES = 24
MOST_LINE_LENGTH = 400
_TELLING = re.compile("|".join([*map(re.escape, PHRASES), r"\w(Error|Exception)\b"]))
_TRACEBACK = re.compile(r"^Traceback \(most recent.*\n(?:[ \t>].*\n|\n)+", re.MULTILINE)


def observe_steps(scenario: Scenario, history: Iterable[Event]) -> Iterator[tuple[StepResult, Facts]]:
    triggers, facts, states = Triggers(scenario), None, dict[str, StoreState]()
    for event in history:
        facts = Facts(
            event, facts, frozenset(triggers.of(event)) | (facts.triggers if facts else frozenset())
        )
        earlier, states = states, {store or "default": _state(facts, store) for store in event.ledgers}
        checked = ((name, requirement.check(facts)) for name, requirement in REQUIREMENTS.items())
        evidence = Evidence(message=_first_line(event.reply.message), console=_telling_lines(event.console))
        step = StepResult(
            step=describe(event.step),
            closing=event.closing,
            reply=event.reply.status,
            reloaded=event.reloaded,
            killed_at=event.killed_at,
            asked=sorted({_address(request) for request in event.requests}),
            embedded=_embedded(facts),
            reindexed=_reindexed(facts),
            stores={store: state for store, state in states.items() if state != earlier.get(store)},
            missed=facts.missed,
            console=[phrase for phrase in PHRASES if phrase in event.console],
            told=any(harm.lost for harm in facts.new_harms.values()) and tells_of_loss(facts),
            seen=event.seen,
            violations={name: symptom for name, symptom in checked if symptom},
            evidence=evidence if evidence != Evidence() else None,
        )
        yield step, facts


def summarise(
    entry_id: str, scenario: Scenario, observed: Iterable[tuple[StepResult, Facts]]
) -> ScenarioResult:
    pairs = list(observed)
    steps = [step for step, _ in pairs]
    causes = (
        Cause(requirement=name, symptom=symptom, triggers=sorted(facts.triggers))
        for step, facts in pairs
        for name, symptom in step.violations.items()
    )
    return unrun(entry_id, scenario, outcome_of(steps)).model_copy(
        update={
            "steps": steps,
            "violations": sorted({name for step in steps for name in step.violations}),
            "cause": next(causes, None),
        }
    )


def unrun(entry_id: str, scenario: Scenario, outcome: str, reason: str = "") -> ScenarioResult:
    return ScenarioResult(
        id=entry_id,
        title=scenario.title,
        upstream=scenario.upstream,
        digest=scenario.digest,
        outcome=outcome,
        reason=reason,
    )


def _state(facts: Facts, store: str) -> StoreState:
    disk, harm = facts.event.disk(store), facts.harms[store]
    return StoreState(
        documents=len(disk.documents.memories) if disk.documents else None,
        width=None if disk.vectors is None else disk.vectors.shape[1],
        hash=disk.hash,
        model="/".join(disk.model) if disk.model else None,
        lost=sorted(harm.lost),
        altered=sorted(harm.altered),
        unexpected=len(harm.unexpected),
    )


def _address(request: EmbeddingRequest) -> str:
    dimensions = "" if request.dimensions is None else f" dimensions={request.dimensions}"
    status = "" if request.status == 200 else f" ({request.status})"
    return f"{request.host} {request.model}{dimensions}{status}"


def _embedded(facts: Facts) -> int:
    event = facts.event
    if not event.requests:
        return 0
    stored = {
        memory.text
        for store in event.ledgers
        if (documents := facts.disk_before(store).documents)
        for memory in documents.memories.values()
    }
    queries = {(search.text,) for search in event.searches}
    answered = (request.texts for request in event.requests if request.status == 200)
    return sum(text in stored for texts in answered if texts not in queries for text in texts)


def _reindexed(facts: Facts) -> bool:
    event = facts.event
    if event.access is None:
        return False
    before, after = facts.disk_before(event.access.store), event.disk(event.access.store)
    if before is after or before.documents is None or before.vectors is None or after.vectors is None:
        return False
    if before.files[INDEX] == after.files[INDEX] or after.documents is None:
        return False
    old, new = before.documents, after.documents
    same_rows = old.rows == new.rows and old.memories.keys() == new.memories.keys()
    return same_rows and all(keeps(memory, new.memories[memory.id]) for memory in old.memories.values())


def _first_line(message: str) -> str:
    lines = message.strip().splitlines() or [""]
    return lines[-1 if lines[0].startswith("Traceback") else 0].strip()[:MOST_LINE_LENGTH]


def _telling_lines(console: str) -> list[str]:
    """The lines that name trouble, then the end of the first traceback."""
    traceback = _TRACEBACK.search(console)
    lines = [line for line in _TRACEBACK.sub("", console).splitlines() if _TELLING.search(line)]
    frames = [line for line in traceback[0].splitlines() if line.strip(" ^~")] if traceback else []
    if len(frames) > MOST_TRACEBACK_LINES:
        frames[1:-MOST_TRACEBACK_LINES] = ["  ..."]
    kept = list(dict.fromkeys(lines))[:MOST_ERROR_LINES] + frames
    return [line[:MOST_LINE_LENGTH] for line in kept]
