"""Steps that put memories into a store or take them out."""

import orjson

from harness.errors import BadInput
from harness.scenario.actions.reading import search
from harness.scenario.ledger import KNOWLEDGE, Ledger
from harness.scenario.probes import probes
from harness.scenario.seeds import fresh_text, seed_memories
from harness.scenario.stage import Stage
from harness.scenario.steps import Add, Delete, Edit, Knowledge, Recall, Reindex, Seed
from harness.store.documents import Memory
from harness.store.files import HASH, MODEL, dump_store
from harness.targets.routes import route_of
from harness.targets.session import Reply

WARM_UP_STORE = "warm-up"


def seed(stage: Stage, step: Seed) -> None:
    """Leave the store as a user's is: recalled once, its vectors cached by the target itself."""
    agent_zero, known_stores = stage.rig.agent_zero, set(stage.ledgers)
    store = stage.open_dashboard(step.project)
    if store in known_stores:
        stage.server.stop()
    model = stage.model(store)
    embed = stage.embedder(route_of(model))
    if embed is None:
        raise BadInput(
            f"cannot seed: the fake provider has no {model.provider}/{model.name} at {model.api_base}"
        )
    memories = stage.rig.own_memories or seed_memories(step.count, step.project, oversized=step.oversized)
    files = dump_store(memories, embed([memory.text for memory in memories]), model.provider, model.name)
    if not stage.rig.hashes:
        del files[HASH]
    _write_store(stage, agent_zero.store_folder(store), files)
    if step.cache == "warm":
        _warm_cache(stage, files)
    ledger = stage.ledgers[store] = Ledger({memory.id: memory for memory in memories})
    search(stage, store, probes(Recall(), ledger, stage.disk(store), stage.longest_text)[:1])


def _warm_cache(stage: Stage, files: dict[str, bytes]) -> None:
    """A spare copy that names no model makes the target embed every text, through its own cache."""
    folder = f"{stage.rig.agent_zero.memory_folder}/{WARM_UP_STORE}"
    _write_store(stage, folder, {name: data for name, data in files.items() if name != MODEL})
    stage.server.api().browse(WARM_UP_STORE, limit=1)
    stage.server.settle()
    stage.event.console = ""
    stage.rig.provider.take_log()
    stage.rig.host.remove([folder])


def _write_store(stage: Stage, folder: str, files: dict[str, bytes]) -> None:
    stage.rig.host.write({f"{folder}/{name}": data for name, data in files.items()})


def add(stage: Stage, step: Add) -> None:
    store, chat = stage.open_chat(step.project)
    number = next(stage.numbers)
    memory = Memory(f"added-{number}", step.text or fresh_text("note", number), {"area": step.area})
    provider, event = stage.rig.provider, stage.event
    provider.call_tool({"tool_name": "memory_save", "tool_args": {"text": memory.text, "area": step.area}})
    event.reply = stage.server.api().message(chat, "Please remember this.")
    provider.call_tool(None)
    stage.ledgers[store] = stage.ledgers[store].added(memory, acknowledged=event.reply.ok)


def edit(stage: Stage, step: Edit) -> None:
    store, memory = _choose(stage, step)
    if memory:
        edited = rewritten(stage, memory, step.text)
        api = stage.server.api()
        _note_write(stage, store, memory, edited, api.update(api.store_name(store), edited))


def delete(stage: Stage, step: Delete) -> None:
    store, memory = _choose(stage, step)
    if memory:
        api = stage.server.api()
        reply = api.delete(api.store_name(store), memory.metadata.get("id", memory.id))
        _note_write(stage, store, memory, None, reply)


def rewritten(stage: Stage, memory: Memory, text: str | None = None) -> Memory:
    """The form holds the metadata as JSON, which a user's NumPy values and dates are not."""
    form = orjson.dumps(dict(memory.metadata), str, orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS)
    metadata = {"id": memory.id, **orjson.loads(form)}
    return Memory(memory.id, text or fresh_text("edit", next(stage.numbers)), metadata)


def _choose(stage: Stage, step: Edit | Delete) -> tuple[str, Memory | None]:
    store = stage.open_dashboard(step.project)
    memory = stage.ledgers[store].editable(step.memory)
    if memory is None:
        stage.event.reply = Reply("skipped")
    return store, memory


def _note_write(stage: Stage, store: str, old: Memory, new: Memory | None, reply: Reply) -> None:
    stage.event.reply = reply
    stage.ledgers[store] = stage.ledgers[store].written(old.id, new, acknowledged=reply.ok)


def knowledge(stage: Stage, step: Knowledge) -> None:
    store, number = stage.store_of(step.project), next(stage.numbers)
    memory = Memory(f"{KNOWLEDGE}{number}", fresh_text("handbook", number), {"area": step.area})
    path = stage.rig.agent_zero.knowledge_file(store, step.area, f"{memory.id}.md")
    stage.rig.host.write({path: memory.text.encode()})
    reindex(stage, step)
    stage.ledgers[store] = stage.ledgers[store].added(memory, acknowledged=stage.event.reply.ok)


def reindex(stage: Stage, step: Reindex | Knowledge) -> None:
    _, chat = stage.open_chat(step.project)
    stage.event.reply = stage.server.api().reindex_knowledge(chat)
