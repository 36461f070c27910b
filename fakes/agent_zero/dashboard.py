"""The memory dashboard's route."""

from typing import Any

from fakes.agent_zero.backend import Backend, Store, search_areas
from fakes.agent_zero.traits import Traits
from harness.store.documents import Memory


def dashboard(memory: Backend, traits: Traits, body: dict[str, Any]) -> dict[str, Any]:
    try:
        with memory.use(body["memory_subdir"]) as store:
            found = _act(store, body)
    except Exception as error:
        if traits.mutant == "search-hides-errors" and body["action"] == "search":
            return {"success": True, "memories": []}
        return {"success": False, "error": str(error)}
    return {"success": True, "memories": [{"id": each.metadata.get("id")} for each in found]}


def _act(store: Store, body: dict[str, Any]) -> list[Memory]:
    if body["action"] == "search":
        if not body["search"]:
            return list(store.memories.values())[: body["limit"]]
        areas = [body["area"]] if body["area"] else []
        return search_areas(store, body["search"], body["limit"], body["threshold"], areas)
    edited = body.get("edited")
    memory_id = edited["metadata"]["id"] if edited else body["memory_id"]
    if memory_id not in store.memories:
        raise LookupError(f"no memory has the id {memory_id}")
    if edited:
        store.put(Memory(memory_id, edited["content_full"], edited["metadata"]))
    else:
        store.delete(memory_id)
    return []
