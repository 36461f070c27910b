"""Embeds on this machine, with sentence-transformers."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from harness.errors import BadInput
from harness.reference.embedder import unit_vectors


class LocalEmbedder:
    """`name` is a model on Hugging Face, or a folder. The model cuts a long text to its own limit."""

    def __init__(self, name: str) -> None:
        try:
            from sentence_transformers import SentenceTransformer
        except ImportError as error:
            raise BadInput(
                f"{name} runs locally, which needs: pip install 'a0-conformance[sentence-transformers]'"
            ) from error
        try:
            self._model = SentenceTransformer(name)
        except (OSError, ValueError) as error:
            raise BadInput(f"Cannot load the model {name}: {error}") from error

    def __call__(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return unit_vectors(self.request(texts), len(texts)) if texts else np.empty((0, 0), np.float32)

    def request(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """The vectors as the model gives them."""
        encodable = [text.encode(errors="replace").decode() for text in texts]
        return np.asarray(self._model.encode(encodable, show_progress_bar=False), np.float32)
