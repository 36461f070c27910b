"""How Agent Zero was seen to open its stores, faults and all."""

import json
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import httpx
import numpy as np

from fakes.agent_zero.backend import with_new_id
from fakes.agent_zero.embedder import CachedEmbedder
from fakes.agent_zero.folders import Folders
from fakes.agent_zero.open_store import OpenStore
from fakes.agent_zero.traits import Traits
from harness.store.documents import Documents, Memory, read_documents
from harness.store.files import DOCUMENTS, HASH, INDEX, MODEL, dump_model, hash_state, read_model
from harness.store.index import read_vectors
from harness.targets.agent_zero import AgentZero
from harness.targets.routes import tidy
from harness.targets.settings import GLOBAL, Model

IMPORTED = "knowledge_import.json"


class ModelledMemory:
    def __init__(
        self, folders: Folders, traits: Traits, client: httpx.Client, say: Callable[[str], None]
    ) -> None:
        self._folders = folders
        self._traits = traits
        self._mutant = traits.mutant
        self._client = client
        self._say = say
        self._open: dict[str, OpenStore] = {}

    def use(self, store: str, chat_preset: str | None = None) -> AbstractContextManager[OpenStore]:
        """The first user decides the model, and the dashboard brings the global one even to a project."""
        opened = self._open.get(store)
        if opened is None:
            settings = self._folders.settings()
            model = settings.model(chat_preset or settings.preset_of(GLOBAL))
            opened = self._load(
                self._folders.store(store), tidy(model) if self._traits.tidies_names else model
            )
            self._open[store] = opened
            if chat_preset and self._mutant != "skips-knowledge":
                self._import_knowledge(store, opened)
        return nullcontext(opened)

    def reload(self) -> None:
        self._open = {}

    def close(self, store: str) -> None:
        self._open.pop(store, None)

    def quiet(self) -> AbstractContextManager[None]:
        return nullcontext()

    def _load(self, folder: Path, model: Model) -> OpenStore:
        folder.mkdir(parents=True, exist_ok=True)
        embedder = CachedEmbedder(
            model, self._traits, self._client, self._folders.root / AgentZero.cache_folder
        )
        loaded = None
        if (folder / INDEX).exists():
            if self._trusts(folder):
                vectors = read_vectors((folder / INDEX).read_bytes())
                documents = read_documents((folder / DOCUMENTS).read_bytes())
                loaded = OpenStore(folder, embedder, self._traits, vectors, documents)
            if self._names_match(folder, model) and loaded:
                return loaded
        width = len(embedder.query("example"))
        store = OpenStore(folder, embedder, self._traits, np.empty((0, width), np.float32), Documents({}, {}))
        if loaded and loaded.memories:
            self._reindex(store, list(loaded.memories.values()))
        store.save()
        (folder / MODEL).write_bytes(dump_model(model.provider, model.name))
        if self._mutant == "rebuilds-other-stores":
            for other in set(self._folders.stores()) - {folder}:
                (other / MODEL).unlink(missing_ok=True)
        return store

    def _trusts(self, folder: Path) -> bool:
        if not self._traits.hashes_index:
            return True
        recorded = (folder / HASH).read_bytes() if (folder / HASH).exists() else None
        state = hash_state((folder / INDEX).read_bytes(), recorded)
        if state == "unreadable":
            self._say("(fake) hash check failed")
        if state == "wrong" or (state == "missing" and self._mutant == "missing-hash-wipes"):
            self._say("(fake) the hash does not match, so the index will be rebuilt")
            return False
        return True

    def _names_match(self, folder: Path, model: Model) -> bool:
        if not (folder / MODEL).exists() or self._mutant == "rebuilds-at-every-start":
            return False
        provider, name = read_model((folder / MODEL).read_bytes())
        return provider == model.provider and (name == model.name or self._mutant == "ignores-name")

    def _reindex(self, store: OpenStore, memories: list[Memory]) -> None:
        self._say("(fake) Indexing memories")
        match self._mutant:
            case "rebuild-drops-metadata":
                kept = ("id", "area", "timestamp")
                memories = [
                    Memory(each.id, each.text, {key: each.metadata[key] for key in kept}) for each in memories
                ]
            case "rebuild-makes-new-ids":
                memories = list(map(with_new_id, memories))
            case "rebuild-drops-skills":
                memories = [each for each in memories if each.metadata["area"] != "skills"]
            case "rebuild-saves-first":
                store.save()
        store.append(memories)
        if self._mutant == "rebuild-reverses-vectors":
            store.vectors = store.vectors[::-1]

    def _import_knowledge(self, name: str, store: OpenStore) -> None:
        """The record of imported files outlives the documents, so a wiped store never gets them back."""
        record = self._folders.store(name) / IMPORTED
        imported = json.loads(record.read_bytes()) if record.exists() else []
        for file in self._folders.knowledge(name):
            if file.id not in imported:
                store.put(with_new_id(file))
                imported.append(file.id)
        record.write_text(json.dumps(imported))
