"""The reference store behind Agent Zero's API: one user at a time, verified at each use."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import httpx

from fakes.agent_zero.backend import with_new_id
from fakes.agent_zero.folders import Folders, project_of
from harness.reference.commit import recover
from harness.reference.embedder import Embedder, EmbeddingFailed
from harness.reference.rebuild import Embed
from harness.reference.store import MemoryStore
from harness.scenario.local_models import local_embedder
from harness.targets.routes import LocalModel, NoRoute, route_of, tidy
from harness.targets.settings import Model


class ReferenceMemory:
    def __init__(self, folders: Folders, client: httpx.Client, queued: threading.Event) -> None:
        self._folders = folders
        self._client = client
        self._queued = queued
        self._lock = threading.Lock()

    @contextmanager
    def use(self, store: str, chat_preset: str | None = None) -> Iterator[MemoryStore]:
        with self._turn():
            settings = self._folders.settings()
            model = tidy(settings.model(chat_preset or settings.preset_of(project_of(store))))
            opened = MemoryStore.open(
                self._folders.store(store), self._embedder(model), model.provider, model.name
            )
            if chat_preset:
                imported = {memory.metadata.get("source_path") for memory in opened.memories.values()}
                for file in self._folders.knowledge(store):
                    if file.id not in imported:
                        opened.put(with_new_id(file))
            yield opened

    def reload(self) -> None:
        """Nothing is held open."""

    def close(self, store: str) -> None:
        """Nothing is held open."""

    @contextmanager
    def quiet(self) -> Iterator[None]:
        """A half-done commit would otherwise be copied, or finished over the restored files."""
        with self._turn():
            for folder in self._folders.stores():
                recover(folder)
            yield

    @contextmanager
    def _turn(self) -> Iterator[None]:
        if not self._lock.acquire(blocking=False):
            self._queued.set()
            self._lock.acquire()
            self._queued.clear()
        try:
            yield
        finally:
            self._lock.release()

    def _embedder(self, model: Model) -> Embed:
        route = route_of(model)
        if isinstance(route, NoRoute):
            raise EmbeddingFailed(route.reason)
        return local_embedder(route.name) if isinstance(route, LocalModel) else Embedder(route, self._client)
