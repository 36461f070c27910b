"""The provider's pure function from an endpoint, a model and a text to a vector."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import shake_128

import numpy as np
from numpy.typing import NDArray

WIDTHS = {
    "all-minilm": 384,
    "bge-small": 384,
    "nomic-embed-text": 768,
    "sentence-transformers/all-MiniLM-L6-v2": 384,
    "text-embedding-3-small": 1536,
    "text-embedding-3-large": 3072,
    "text-embedding-ada-002": 1536,
}
PATHS = {"openai": "/v1/embeddings", "ollama": "/api/embed"}
MIRRORS = {"mirror.test": "alpha.test", "host.docker.internal": "alpha.test"}
NARROW_HOST = "narrow.test"
CHAT_ONLY_HOST = "chat.test"
WORDS_AT_ONCE = 4096


class Refusal(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Space:
    """A text's vector is the sum of a fixed random vector for each word, so shared words mean closeness."""

    name: str
    width: int

    def __call__(self, texts: Sequence[str]) -> NDArray[np.float32]:
        vectors = np.empty((len(texts), self.width), np.float32)
        for row, text in enumerate(texts):
            vectors[row] = _text_vector(self, text)
        return vectors


def space_of(host: str, path: str, model: str, dimensions: object) -> Space:
    if re.sub("/+", "/", path) not in PATHS.values() or host == CHAT_ONLY_HOST:
        raise Refusal(404, f"{path} is not served here")
    model = model.removeprefix("openai/")  # As a gateway names it.
    if model not in WIDTHS:
        raise Refusal(404, f"the model {model!r} does not exist")
    width = WIDTHS[model] // 2 if host == NARROW_HOST else WIDTHS[model]
    if dimensions is not None:
        if type(dimensions) is not int or not 0 < dimensions <= width:
            raise Refusal(400, f"dimensions must be a whole number from 1 to {width}")
        width = dimensions
    return Space(f"{MIRRORS.get(host, host)} {model}", width)


@lru_cache(maxsize=16_384)
def _text_vector(space: Space, text: str) -> NDArray[np.float32]:
    words = re.findall(r"\w+", text.casefold()) or [text]
    # The half makes the bytes' mean zero, or every vector would lean the same way.
    total = np.full(space.width, len(words) / 2)
    for start in range(0, len(words), WORDS_AT_ONCE):
        signed = b"".join(
            [_word_bytes(space.name, space.width, word) for word in words[start : start + WORDS_AT_ONCE]]
        )
        total += np.frombuffer(signed, np.int8).reshape(-1, space.width).sum(axis=0, dtype=np.int32)
    vector: NDArray[np.float32] = (total / np.sqrt(total @ total)).astype(np.float32)
    return vector


@lru_cache(maxsize=16_384)
def _word_bytes(space: str, width: int, word: str) -> bytes:
    return shake_128(f"{space} {word}".encode(errors="surrogatepass")).digest(width)
