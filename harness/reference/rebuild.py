"""Derives an index from documents."""

from collections.abc import Callable, Sequence

import faiss
import numpy as np
from numpy.typing import NDArray

from harness.store.documents import Memory

Embed = Callable[[Sequence[str]], NDArray[np.float32]]
"""Gives one vector of unit length for each text, or raises EmbeddingFailed."""


def build_index(memories: Sequence[Memory], embed: Embed) -> faiss.IndexFlatIP:
    """Row n belongs to the nth memory. With no memories, a sample text shows how wide the model is."""
    vectors = embed([memory.text for memory in memories] or ["example"])
    index = faiss.IndexFlatIP(vectors.shape[1])
    index.add(vectors[: len(memories)])
    return index
