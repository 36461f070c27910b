"""A store as Agent Zero holds it in memory, and saves it: in place, file after file."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fakes.agent_zero.embedder import CachedEmbedder
from fakes.agent_zero.traits import Traits
from harness.store.documents import Documents, Memory, dump_documents
from harness.store.files import DOCUMENTS, HASH, INDEX, dump_hash
from harness.store.index import dump_vectors


class WidthAssertion(AssertionError):
    """Stands for FAISS's bare assertion, which has no message."""

    source_line = "assert d == self.d"


class OpenStore:
    def __init__(
        self,
        folder: Path,
        embedder: CachedEmbedder,
        traits: Traits,
        vectors: NDArray[np.float32],
        documents: Documents,
    ) -> None:
        self.memories = dict(documents.memories)
        self.vectors = vectors
        self._ids = [documents.rows[row] for row in sorted(documents.rows)]
        self._folder = folder
        self._embedder = embedder
        self._traits = traits

    def search(self, query: str, limit: int, threshold: float) -> list[Memory]:
        scores = (1 + self.vectors @ self._fitting(self._embedder.query(query))) / 2
        rows = [row for row in np.argsort(-scores, kind="stable")[:limit] if not np.isnan(scores[row])]
        scored = [(self.memories[self._ids[row]], scores[row]) for row in rows]
        hits = [memory for memory, score in scored if score >= threshold]
        if self._traits.mutant == "search-reverses-hits":
            hits.reverse()
        return hits[1:] if self._traits.mutant == "search-drops-best" else hits

    def put(self, memory: Memory) -> None:
        """An edit removes the old version before it knows that the new one can be embedded."""
        if memory.id in self.memories:
            self._remove(memory.id)
        self.append([memory])
        self.save()

    def delete(self, id: str) -> None:
        self._remove(id)
        if self._traits.mutant != "delete-is-not-saved":
            self.save()

    def append(self, memories: Sequence[Memory]) -> None:
        vectors = self._fitting(self._embedder.documents([memory.text for memory in memories]))
        self.vectors = np.vstack([self.vectors, vectors])
        self.memories.update((memory.id, memory) for memory in memories)
        self._ids += [memory.id for memory in memories]

    def save(self) -> None:
        index = dump_vectors(self.vectors)
        (self._folder / INDEX).write_bytes(index)
        (self._folder / DOCUMENTS).write_bytes(
            dump_documents(self.memories.values(), dict(enumerate(self._ids)))
        )
        if self._traits.hashes_index:
            (self._folder / HASH).write_bytes(dump_hash(index))

    def _remove(self, memory_id: str) -> None:
        row = self._ids.index(memory_id)
        self.vectors = np.concatenate([self.vectors[:row], self.vectors[row + 1 :]])
        del self._ids[row], self.memories[memory_id]

    def _fitting(self, vectors: NDArray[np.float32]) -> NDArray[np.float32]:
        if vectors.shape[-1] != self.vectors.shape[1]:
            raise WidthAssertion
        return vectors
