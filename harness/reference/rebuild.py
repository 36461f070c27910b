"""Derives an index from documents."""

from collections.abc import Sequence

import faiss

from harness.reference.embedder import Embed as Embed
from harness.store.documents import Memory


def build_index(memories: Sequence[Memory], embed: Embed) -> faiss.IndexFlatIP:
    """Row n belongs to the nth memory. With no memories, a sample text shows how wide the model is."""
    vectors = embed([memory.text for memory in memories] or ["example"])
    index = faiss.IndexFlatIP(vectors.shape[1])
    index.add(vectors[: len(memories)])
    return index
