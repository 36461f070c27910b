"""What the HTTP API needs of the memory behind it, which is the fake's or the reference's."""

import secrets
from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager
from typing import Protocol

from harness.store.documents import Memory

FETCHED_BEFORE_FILTERING = 20


class Store(Protocol):
    @property
    def memories(self) -> Mapping[str, Memory]: ...

    def search(self, query: str, limit: int, threshold: float) -> list[Memory]: ...

    def put(self, memory: Memory) -> None: ...

    def delete(self, id: str) -> None: ...


class Backend(Protocol):
    def use(self, store: str, chat_preset: str | None = None) -> AbstractContextManager[Store]:
        """Open a store for the dashboard or, given the preset that it runs on, for a chat."""

    def reload(self) -> None:
        """Drop every open store."""

    def close(self, store: str) -> None: ...

    def quiet(self) -> AbstractContextManager[None]:
        """Entered while a backup is made or restored."""


def search_areas(
    store: Store, query: str, limit: int, threshold: float, areas: Collection[str]
) -> list[Memory]:
    hits = store.search(query, FETCHED_BEFORE_FILTERING if areas else limit, threshold)
    return [hit for hit in hits if not areas or hit.metadata.get("area") in areas][:limit]


def with_new_id(memory: Memory) -> Memory:
    memory_id = secrets.token_hex(5)
    return Memory(
        memory_id, memory.text, {**memory.metadata, "id": memory_id, "timestamp": "2027-01-01 00:00:00"}
    )
