"""Re-embeds a user's stores into a new folder. Vectors stream to disk, a batch at a time."""

import hashlib
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from harness.errors import CannotTell
from harness.reference.commit import write_durably
from harness.reference.embedder import Embed, InputRefused, batches, embed_all, embed_prefix
from harness.reference.probe import sample, unusable_rows
from harness.repair.journal import Journal
from harness.repair.providers import Provider
from harness.repair.settings import Model
from harness.repair.sources import KNOWLEDGE, Store
from harness.repair.workspace import Workspace
from harness.store.documents import Memory, dump_documents, read_documents
from harness.store.files import DOCUMENTS, HASH, INDEX, MODEL, dump_hash, dump_model
from harness.store.index import dump_header, read_vectors

RECALL_SAMPLE = 16
LEAST_PRODUCT = 0.99
"""Between a stored vector and a fresh one for the same text."""


@dataclass(frozen=True)
class Job:
    store: Store
    memories: Sequence[Memory]
    """In the order of the new index's rows."""
    pickle: bytes


@dataclass(frozen=True)
class Rebuilt:
    job: Job
    width: int
    recalled: int
    """How many documents were searched for, and found."""
    shortened: list[str] = field(default_factory=list)
    refused: dict[str, str] = field(default_factory=dict)
    """The provider's reason, by id."""


def prepare(store: Store) -> Job:
    """Only `index.pkl` is read. It is kept byte for byte unless its map of rows is broken."""
    pickle = store.documents()
    documents = read_documents(pickle)
    if (memories := documents.in_row_order()) is not None:
        return Job(store, memories, pickle)
    memories = list(documents.memories.values())
    return Job(store, memories, dump_documents(memories))


def rebuild(
    jobs: Sequence[Job],
    model: Model,
    provider: Provider,
    workspace: Workspace,
    advance: Callable[[int], None],
) -> list[Rebuilt]:
    width = provider.request(["example"]).shape[1]
    if model.width not in (None, width):
        raise CannotTell(f"The provider ignores `dimensions`: its vectors have width {width}")
    url = provider.endpoint.url.rstrip("/") if provider.endpoint else None
    identity = hashlib.sha256(
        repr((str(model), sorted(model.kwargs.items()), url, width)).encode()
    ).hexdigest()
    with workspace.working(), open(workspace.folder / f"{identity[:16]}.vectors", "a+b") as file:
        builder = _Builder(model, provider, Journal(file, width, provider.request), width, advance)
        return [builder.build(job, workspace) for job in jobs]


@dataclass
class _Builder:
    model: Model
    provider: Provider
    journal: Journal
    width: int
    advance: Callable[[int], None]
    shortened: set[str] = field(default_factory=set)
    refused: dict[str, str] = field(default_factory=dict)

    def build(self, job: Job, workspace: Workspace) -> Rebuilt:
        folder = workspace.stores / job.store.folder
        folder.mkdir(parents=True, exist_ok=True)
        self._write_index(folder / INDEX, [memory.text for memory in job.memories])
        write_durably(folder / DOCUMENTS, job.pickle)
        index = (folder / INDEX).read_bytes()
        try:
            recalled = self._verify(job, (folder / DOCUMENTS).read_bytes(), read_vectors(index))
        except _Mismatch as mismatch:
            raise CannotTell(
                f"The rebuilt store {job.store.name!r} failed its check: {mismatch}. "
                f"Remove {workspace.folder} to start afresh"
            ) from mismatch
        write_durably(folder / HASH, dump_hash(index))
        write_durably(folder / MODEL, dump_model(self.model.provider, self.model.name))
        if (knowledge := job.store.read(KNOWLEDGE)) is not None:
            write_durably(folder / KNOWLEDGE, knowledge)
        return Rebuilt(
            job,
            self.width,
            recalled,
            [memory.id for memory in job.memories if memory.text in self.shortened],
            {memory.id: self.refused[memory.text] for memory in job.memories if memory.text in self.refused},
        )

    def _write_index(self, path: Path, texts: Sequence[str]) -> None:
        with open(path, "wb") as file:
            file.write(dump_header(len(texts), self.width))
            for batch in batches(texts):
                vectors = embed_all(texts[batch], self.journal, self._when_refused)
                file.write(np.ascontiguousarray(vectors, "<f4").data)
                self.advance(len(vectors))
            file.flush()
            os.fsync(file.fileno())

    def _when_refused(self, text: str, request: Embed, refusal: InputRefused) -> NDArray[np.float32]:
        try:
            vector = embed_prefix(text, request, refusal)
        except InputRefused as final:
            # A provider that now refuses everything is down, and this document is not to blame.
            self.provider.request(["example"])
            self.refused[text] = str(final)
            # Zeros score 0.5 against any query: the document is kept and listed, and recalled for nothing.
            return np.zeros((1, self.width), np.float32)
        self.shortened.add(text)
        return vector

    def _verify(self, job: Job, pickle: bytes, vectors: NDArray[np.float32]) -> int:
        """Judge what is on disk. The queries go to the provider, past the journal."""
        if pickle != job.pickle or len(vectors) != len(job.memories):
            raise _Mismatch("its ids are not the ones that were read")
        rows = [row for row, memory in enumerate(job.memories) if memory.text not in self.refused]
        if unusable_rows(vectors) != len(vectors) - len(rows):
            raise _Mismatch("some of its vectors are damaged")
        rows = [rows[position] for position in sample(len(rows), RECALL_SAMPLE)]
        if not rows:
            return 0
        queries = embed_all([job.memories[row].text for row in rows], self.provider.request, embed_prefix)
        if queries.shape[1] != self.width:
            raise _Mismatch("the provider's vectors have changed width")
        # Among vectors of unit length, none can beat such a product by more than a tie.
        for row, product in zip(rows, np.einsum("ij,ij->i", vectors[rows], queries), strict=True):
            if product < LEAST_PRODUCT:
                raise _Mismatch(
                    f"{job.memories[row].id!r} is not recalled, so the provider's vectors have changed"
                )
        return len(rows)


class _Mismatch(Exception):
    pass
