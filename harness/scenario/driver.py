"""Performs a scenario's steps as a user would, and records what each did."""

from collections.abc import Iterator, Mapping

from harness.scenario.actions import configuring, disturbing, overlapping, reading, writing
from harness.scenario.disk import Disk
from harness.scenario.history import Event
from harness.scenario.scenario import Scenario
from harness.scenario.stage import Action, Stage
from harness.scenario.steps import Heal, Kill, Recall, Restart
from harness.targets.settings import GLOBAL

ACTIONS: dict[str, Action] = {
    "seed": writing.seed,
    "add": writing.add,
    "edit": writing.edit,
    "delete": writing.delete,
    "knowledge": writing.knowledge,
    "reindex": writing.reindex,
    "recall": reading.recall,
    "configure": configuring.configure,
    "select": configuring.select,
    "backup": configuring.backup,
    "restore": configuring.restore,
    "damage": disturbing.damage,
    "restart": disturbing.restart,
    "fail": disturbing.fail,
    "heal": disturbing.heal,
    "kill": disturbing.kill,
    "overlap": lambda stage, step: overlapping.overlap(stage, step, ACTIONS[step.inner.keyword]),
    "race": overlapping.race,
}


def play(stage: Stage, scenario: Scenario, actions: Mapping[str, Action] | None = None) -> Iterator[Event]:
    """`actions` perform some kinds of step in another way, such as in a browser, but no closing step."""
    for step in scenario.steps:
        yield _record(stage, Event(step), (actions or {}).get(step.keyword))
    if stage.failing:
        yield _record(stage, Event(Heal(), closing=True))
    yield _record(stage, Event(Restart(), closing=True))
    for store in list(stage.ledgers) or [GLOBAL]:
        yield _record(stage, Event(Recall(project=store), closing=True))


def _record(stage: Stage, event: Event, action: Action | None = None) -> Event:
    stage.server.event, stage.chat, event.hashes = event, None, stage.rig.hashes
    (action or ACTIONS[event.step.keyword])(stage, event.step)
    if not isinstance(event.step, Kill):
        stage.server.kill = None
    stage.server.settle()
    event.requests += stage.rig.provider.take_log().embeddings
    before, stage.disks = stage.disks, stage.read_disks()
    stage.ledgers = {store: ledger.seeing(stage.disks[store]) for store, ledger in stage.ledgers.items()}
    event.disks, event.ledgers, event.longest_text = stage.disks, dict(stage.ledgers), stage.longest_text
    if stage.server.running and any(_shrank(disk, stage.disks[store]) for store, disk in before.items()):
        event.notices = stage.rig.agent_zero.notices(stage.chat)
    return event


def _shrank(before: Disk, after: Disk) -> bool:
    if before is after or before.documents is None:
        return False
    return after.documents is None or not before.documents.memories.keys() <= after.documents.memories.keys()
