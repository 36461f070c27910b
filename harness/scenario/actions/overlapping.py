"""Steps that make several requests at once."""

import time
from concurrent.futures import Future, ThreadPoolExecutor, wait

from harness.scenario.actions.writing import rewritten
from harness.scenario.stage import Action, Stage
from harness.scenario.steps import Configure, Overlap, Race
from harness.targets.settings import GLOBAL

PATIENCE_SECONDS = 10
"""A step that takes longer is taken to be queued behind the rebuild, which is then let go."""


def overlap(stage: Stage, step: Overlap, perform: Action) -> None:
    """Open the store, and perform the inner step while the provider holds the rebuild, or else afterwards."""
    inner, provider = step.inner, stage.rig.provider
    store = stage.open_dashboard(GLOBAL if isinstance(inner, Configure) else inner.project)
    api = stage.server.api()
    started: list[Future[None]] = []
    with ThreadPoolExecutor(1) as pool:

        def meanwhile() -> None:
            started.append(pool.submit(perform, stage, inner))
            deadline = time.monotonic() + PATIENCE_SECONDS
            while not stage.rig.host.queued.is_set() and time.monotonic() < deadline:
                if wait(started, timeout=0.002).done:
                    return

        provider.hold_next_batch(meanwhile)
        opened = api.browse(api.store_name(store), limit=1)
        provider.hold_next_batch(None)
    if started:
        started[0].result()
    elif stage.server.running:
        perform(stage, inner)
    if not stage.server.running and not opened.ok:
        stage.event.reply = opened
    if isinstance(inner, Configure):
        # Either model may have been in force; the next access is judged.
        stage.event.access = None


def race(stage: Stage, step: Race) -> None:
    store = stage.open_dashboard(step.project)
    api, ledger = stage.server.api(), stage.ledgers[store]
    chosen = {memory.id: memory for number in range(step.edits) if (memory := ledger.editable(number + 1))}
    edits = [rewritten(stage, memory) for memory in chosen.values()]
    with ThreadPoolExecutor(step.edits) as pool:
        replies = list(pool.map(lambda memory: api.update(api.store_name(store), memory), edits))
    for memory, reply in zip(edits, replies, strict=True):
        ledger = ledger.written(memory.id, memory, acknowledged=reply.ok)
        if not reply.ok:
            stage.event.reply = reply
    stage.ledgers[store] = ledger
