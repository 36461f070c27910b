"""Recall, by dashboard and by chat."""

from harness.scenario.history import Search
from harness.scenario.probes import chat_message, is_quoted, probes
from harness.scenario.stage import Stage
from harness.scenario.steps import Recall
from harness.store.documents import Memory


def recall(stage: Stage, step: Recall) -> None:
    if step.via == "chat":
        _ask_chat(stage, step)
        return
    store = stage.open_dashboard(step.project)
    wanted = probes(step, stage.ledgers[store], stage.disk(store), stage.longest_text)
    if stage.event.closing or not wanted:
        browse(stage, store)
    search(stage, store, wanted, step.area or "")


def browse(stage: Stage, store: str) -> None:
    api, event, ledger = stage.server.api(), stage.event, stage.ledgers[store]
    event.reply = api.browse(
        api.store_name(store), limit=2 * (len(ledger.memories) + len(ledger.doubtful)) + 1
    )
    if event.reply.ok:
        event.listed = tuple(api.ids_in(event.reply))


def search(stage: Stage, store: str, wanted: list[tuple[str, Memory]], area: str = "") -> None:
    """Search for each memory by its own text. After one failure the others count as failed too."""
    event = stage.event
    for label, memory in wanted:
        hits = None
        if event.reply.ok:
            api = stage.server.api()
            event.reply = api.search(api.store_name(store), memory.text, area)
            hits = tuple(api.ids_in(event.reply)) if event.reply.ok else None
        event.searches.append(Search(label, memory.text, hits))


def _ask_chat(stage: Stage, step: Recall) -> None:
    store, chat = stage.open_chat(step.project, step.preset)
    event = stage.event
    wanted = probes(step, stage.ledgers[store], stage.disk(store), stage.longest_text)
    event.reply = stage.server.api().message(chat, chat_message(wanted[0][1].text) if wanted else "Hello")
    log = stage.rig.provider.take_log()
    event.requests += log.embeddings
    for label, memory in wanted:
        recalled = any(is_quoted(memory.text, prompt) for prompt in log.prompts)
        event.searches.append(Search(label, memory.text, (label,) if recalled else ()))
