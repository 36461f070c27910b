"""Steps that change the settings, or put back earlier ones."""

from dataclasses import replace

from harness.scenario.damage import without_hash_files
from harness.scenario.stage import Snapshot, Stage
from harness.scenario.steps import Backup, Configure, Restore, Select
from harness.targets.session import Reply


def configure(stage: Stage, step: Configure) -> None:
    settings = stage.settings.edited(step.preset, step.changes)
    if step.via == "restart":
        stage.server.stop()
        stage.rig.host.write(stage.rig.agent_zero.settings_files(settings))
    else:
        stage.event.reply = stage.server.api().save(settings, step.preset, step.via)
        stage.server.settle()
    if stage.event.reply.ok:
        stage.settings = settings


def select(stage: Stage, step: Select) -> None:
    stage.store_of(step.project)
    stage.event.reply = stage.server.api().select_preset(step.preset, step.project)
    if stage.event.reply.ok:
        stage.settings = stage.settings.selecting(step.project, step.preset)


def backup(stage: Stage, step: Backup) -> None:
    reply = stage.event.reply = stage.server.api().create_backup()
    if reply.ok:
        stage.backup = Snapshot(reply.content, stage.settings, dict(stage.ledgers))


def restore(stage: Stage, step: Restore) -> None:
    """A restore overwrites the backup's files and leaves those made since."""
    if stage.backup is None:
        stage.event.reply = Reply("skipped")
        return
    archive, then = stage.backup.archive, stage.backup.settings
    stage.event.reply = stage.server.api().restore_backup(
        without_hash_files(archive) if step.without_hash else archive
    )
    if stage.event.reply.ok:
        projects = {project: preset for project, preset in stage.settings.selected.items() if project}
        stage.settings = replace(then, selected={**projects, **then.selected})
        stage.ledgers.update(stage.backup.ledgers)
