"""A memory store in Agent Zero's format. The documents are the truth, and the index is derived from them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from harness.reference.commit import commit, recover, replace_file
from harness.reference.embedder import EmbeddingFailed
from harness.reference.probe import PROBES as PROBES
from harness.reference.probe import differing, sample, unusable_rows
from harness.reference.rebuild import Embed, build_index
from harness.store.documents import Memory, read_documents
from harness.store.files import (
    DOCUMENTS,
    HASH,
    INDEX,
    MODEL,
    STORE_FILES,
    DamagedFile,
    RefusedFile,
    dump_model,
    dump_store,
    hash_state,
    read_model,
)
from harness.store.index import read_vectors


class MemoryStore:
    """Use `open`. Callers take turns: nothing here locks."""

    memories: dict[str, Memory]
    """In the order of the index's rows."""
    _vectors: NDArray[np.float32]

    def __init__(self, folder: Path, embed: Embed, provider: str, name: str) -> None:
        self._folder = folder
        self._embed = embed
        self._model = (provider, name)

    @classmethod
    def open(cls, folder: Path, embed: Embed, provider: str, name: str) -> Self:
        """Open or create the store, and re-embed it unless its index is shown to fit the model."""
        recover(folder)
        store = cls(folder, embed, provider, name)
        files = {file: (folder / file).read_bytes() for file in STORE_FILES if (folder / file).exists()}
        if not files:
            store._rebuild([])
            return store
        if DOCUMENTS not in files:
            raise DamagedFile(f"{DOCUMENTS} is missing, so the store's documents are gone; restore a backup")
        documents = read_documents(files[DOCUMENTS])
        memories = documents.in_row_order()
        vectors = _sound_vectors(files)
        if memories is None or vectors is None or not _fits(memories, vectors, embed):
            store._rebuild(list(documents.memories.values()))
            return store
        if read_model(files[MODEL]) != (provider, name):
            replace_file(folder / MODEL, dump_model(provider, name))
        store._hold(memories, vectors)
        return store

    def search(self, query: str, limit: int, threshold: float) -> list[Memory]:
        """The best matches first, scored as Agent Zero scores them."""
        scores = np.clip((1 + self._vectors @ self._vector(query)) / 2, 0, 1)
        memories = list(self.memories.values())
        return [
            memories[row] for row in np.argsort(-scores, kind="stable")[:limit] if scores[row] >= threshold
        ]

    def put(self, memory: Memory) -> None:
        """Add the memory, or replace the one that has its id."""
        vector = self._vector(memory.text)
        memories, vectors = self._without(memory.id)
        self._save([*memories, memory], np.vstack([vectors, vector]))

    def delete(self, id: str) -> None:
        if id in self.memories:
            self._save(*self._without(id))

    def _vector(self, text: str) -> NDArray[np.float32]:
        vector: NDArray[np.float32] = self._embed([text])[0]
        if len(vector) != (width := self._vectors.shape[1]):
            raise EmbeddingFailed(
                f"The model now gives vectors of width {len(vector)}; the index has {width}"
            )
        return vector

    def _without(self, id: str) -> tuple[list[Memory], NDArray[np.float32]]:
        kept = {row: memory for row, memory in enumerate(self.memories.values()) if memory.id != id}
        return list(kept.values()), self._vectors[list(kept)]

    def _rebuild(self, memories: Sequence[Memory]) -> None:
        index = build_index(memories, self._embed)
        self._save(memories, index.reconstruct_n(0, index.ntotal))

    def _save(self, memories: Sequence[Memory], vectors: NDArray[np.float32]) -> None:
        recover(self._folder)
        commit(self._folder, dump_store(memories, vectors, *self._model))
        self._hold(memories, vectors)

    def _hold(self, memories: Sequence[Memory], vectors: NDArray[np.float32]) -> None:
        self.memories = {memory.id: memory for memory in memories}
        self._vectors = vectors


def _sound_vectors(files: Mapping[str, bytes]) -> NDArray[np.float32] | None:
    """The stored vectors, unless one of the derived files is missing or damaged."""
    if hash_state(files.get(INDEX), files.get(HASH)) != "valid":
        return None
    try:
        read_model(files.get(MODEL, b""))
        vectors = read_vectors(files[INDEX])
    except (DamagedFile, RefusedFile):
        return None
    return None if unusable_rows(vectors) else vectors


def _fits(memories: Sequence[Memory], vectors: NDArray[np.float32], embed: Embed) -> bool:
    """Names cannot tell: kwargs, the api_base or the server itself can change a model's vectors."""
    if len(memories) != len(vectors):
        return False
    rows = sample(len(memories), PROBES)
    fresh = embed([memories[row].text for row in rows] or ["example"])
    return bool(fresh.shape[1] == vectors.shape[1] and not differing(vectors[rows], fresh[: len(rows)]))
