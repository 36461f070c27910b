"""Tells whether stored vectors are the ones that a model gives now."""

import numpy as np
from numpy.typing import NDArray

PROBES = 3
TOLERANCE = 2.5e-3
"""For each component. OpenAI's answers to one text differ by up to 1e-3."""


def sample(count: int, size: int) -> list[int]:
    """Rows spread evenly from the oldest to the newest, as a model may have changed while the store grew."""
    return [round(row) for row in np.linspace(0, count - 1, min(size, count))]


def differing(stored: NDArray[np.float32], fresh: NDArray[np.float32]) -> int:
    """How many rows differ, between arrays of one shape."""
    return int(np.count_nonzero(~(np.abs(stored - fresh) <= TOLERANCE).all(axis=1)))


def unusable_rows(vectors: NDArray[np.float32]) -> int:
    """How many rows are not of unit length, which includes zeros and NaN."""
    return int(np.count_nonzero(~(np.abs(np.einsum("ij,ij->i", vectors, vectors) - 1) < 0.02)))
