"""Steps that damage files, stop the server or make the provider fail."""

from dataclasses import replace

from harness.scenario.damage import FILE_NAMES, damaged
from harness.scenario.provider import CHARACTERS_PER_TOKEN, FAULT_TOKEN_LIMIT
from harness.scenario.stage import Stage
from harness.scenario.steps import Damage, Fail, Heal, Kill, Restart


def damage(stage: Stage, step: Damage) -> None:
    store = stage.store_of(step.project)
    if not step.running:
        stage.server.stop()
    path = f"{stage.rig.agent_zero.store_folder(store)}/{FILE_NAMES[step.file]}"
    content = damaged(step, stage.disk(store))
    if content is None:
        stage.rig.host.remove([path])
    else:
        stage.rig.host.write({path: content})
    if step.file == "documents":
        stage.ledgers[store] = replace(stage.ledgers[store], destroyed=True)


def restart(stage: Stage, step: Restart) -> None:
    """The next step that needs the server starts it."""
    stage.server.stop()
    if step.cache == "lost":
        stage.rig.host.remove([stage.rig.agent_zero.cache_folder])


def fail(stage: Stage, step: Fail) -> None:
    stage.failing = True
    stage.rig.provider.fail(step)
    if step.kind == "token-limit":
        stage.longest_text = FAULT_TOKEN_LIMIT * CHARACTERS_PER_TOKEN


def heal(stage: Stage, step: Heal) -> None:
    stage.failing = False
    stage.rig.provider.fail(None)


def kill(stage: Stage, step: Kill) -> None:
    stage.server.kill = step
