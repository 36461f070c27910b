"""Asks a provider for vectors, in bounded batches, and believes no reply until it has checked it."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import httpx
import numpy as np
import orjson
import pybase64
from numpy.typing import ArrayLike, NDArray

Embed = Callable[[Sequence[str]], NDArray[np.float32]]
"""Gives one vector of unit length for each text, or raises EmbeddingFailed."""

MAX_BATCH_TEXTS = 512
MAX_BATCH_BYTES = 300_000
"""OpenAI takes 300,000 tokens a request, and no token is shorter than a byte."""

_ROUTES = {"openai": ("/embeddings", {"encoding_format": "base64"}), "ollama": ("/api/embed", {})}
_TOO_LONG = re.compile(
    r"too (long|large|many tokens)|context (length|window|size)|max\w*.{0,40}(token|length)", re.I
)


@dataclass(frozen=True)
class Endpoint:
    api: Literal["openai", "ollama"]
    url: str
    """What Agent Zero calls `api_base`."""
    model: str
    key: str | None = field(default=None, repr=False)
    options: Mapping[str, Any] = field(default_factory=dict)
    """Further fields of the request's body, such as `dimensions`."""


class EmbeddingFailed(Exception):
    """The message is for users. `response` is the provider's answer, if that was an HTTP error."""

    def __init__(self, message: str, response: httpx.Response | None = None) -> None:
        super().__init__(message)
        self.response = response


class InputRefused(EmbeddingFailed):
    """The provider will not take these texts, though it may take fewer or shorter ones."""

    @property
    def too_long(self) -> bool:
        return self.response is not None and (
            self.response.status_code == 413 or bool(_TOO_LONG.search(str(self)))
        )


WhenRefused = Callable[[str, Embed, InputRefused], NDArray[np.float32]]


class Embedder:
    def __init__(self, endpoint: Endpoint, client: httpx.Client) -> None:
        self._endpoint = endpoint
        self._client = client

    def __call__(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One vector of unit length for each text, in order."""
        return embed_all(texts, lambda batch: unit_vectors(self.request(batch), len(batch)), embed_prefix)

    def request(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """The vectors as the provider gives them, from exactly one request."""
        response = self._post(texts)
        try:
            reply = orjson.loads(response.content)
            rows = reply["embeddings"] if self._endpoint.api == "ollama" else _in_order(reply["data"])
            with np.errstate(over="ignore"):
                return np.asarray(rows, np.float32)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise EmbeddingFailed("The provider's reply is not a list of vectors of one width") from error

    def _post(self, texts: Sequence[str]) -> httpx.Response:
        endpoint = self._endpoint
        # OpenAI refuses an empty text, and UTF-8 has no room for half of a surrogate pair.
        inputs = [text.encode(errors="replace").decode() or " " for text in texts]
        path, body = _ROUTES[endpoint.api]
        headers = {"Content-Type": "application/json"}
        if endpoint.key:
            headers["Authorization"] = f"Bearer {endpoint.key}"
        try:
            response = self._client.post(
                endpoint.url.rstrip("/").removesuffix(path) + path,
                content=orjson.dumps({**body, **endpoint.options, "model": endpoint.model, "input": inputs}),
                headers=headers,
            )
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            reason = self._without_key(f"{type(error).__name__}: {error}")
            raise EmbeddingFailed(f"The provider did not answer ({reason})") from error
        if response.is_success:
            return response
        # A refusal of the key may quote a part of it, which no replacement would find.
        reason = (
            "check the API key" if response.status_code in (401, 403) else self._without_key(response.text)
        )
        # A batch that exceeds a whole minute's allowance gets 429, and waiting would not help it.
        refused = response.status_code in (400, 413, 422) or "too large" in reason
        failure = InputRefused if refused else EmbeddingFailed
        raise failure(
            f"The provider answered {response.status_code}: {' '.join(reason.split())[:400]}", response
        )

    def _without_key(self, message: str) -> str:
        return message.replace(self._endpoint.key, "***") if self._endpoint.key else message


def embed_all(texts: Sequence[str], request: Embed, when_refused: WhenRefused) -> NDArray[np.float32]:
    """Make as many requests as it takes: a batch that is refused is halved, down to a single text."""

    def parts_of(batch: Sequence[str]) -> list[NDArray[np.float32]]:
        try:
            return [request(batch)]
        except InputRefused as refusal:
            if half := len(batch) // 2:
                return parts_of(batch[:half]) + parts_of(batch[half:])
            return [when_refused(batch[0], request, refusal)]

    parts = [part for batch in batches(texts) for part in parts_of(texts[batch])]
    if len(widths := {part.shape[1] for part in parts}) > 1:
        raise EmbeddingFailed(f"The provider answered with vectors of widths {sorted(widths)}")
    return np.concatenate(parts) if parts else np.empty((0, 0), np.float32)


def embed_prefix(text: str, request: Embed, refusal: InputRefused) -> NDArray[np.float32]:
    """A text that is too long is found by its beginning, which is better than not at all."""
    while refusal.too_long and (text := text[: len(text) // 2]):
        try:
            return request([text])
        except InputRefused as again:
            refusal = again
    raise refusal


def batches(texts: Sequence[str]) -> Iterator[slice]:
    """Runs of texts that are within the limits of one request. A text past them goes alone."""
    start = size = 0
    for position, text in enumerate(texts):
        length = len(text.encode(errors="replace"))
        if position > start and (position - start == MAX_BATCH_TEXTS or size + length > MAX_BATCH_BYTES):
            yield slice(start, position)
            start, size = position, 0
        size += length
    if texts:
        yield slice(start, len(texts))


def unit_vectors(rows: ArrayLike, count: int) -> NDArray[np.float32]:
    """Agent Zero's scores are inner products, which mean nothing unless every vector has length 1."""
    vectors = np.asarray(rows, np.float32)
    if vectors.ndim != 2 or len(vectors) != count:
        raise EmbeddingFailed(f"The provider did not answer {count} texts with {count} vectors")
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
    if not (np.isfinite(lengths) & (lengths > 0)).all():
        raise EmbeddingFailed("The provider answered with a vector that is zero or not finite")
    return np.asarray(vectors / lengths)


def _in_order(items: list[dict[str, Any]]) -> list[Any]:
    by_index = {item.get("index", position): item["embedding"] for position, item in enumerate(items)}
    if by_index.keys() != set(range(len(items))):
        raise EmbeddingFailed("The provider's reply repeats or skips an index")
    rows = [by_index[index] for index in range(len(items))]
    # A server that does not know base64 answers with numbers.
    return [
        np.frombuffer(pybase64.b64decode(row, validate=True), "<f4") if isinstance(row, str) else row
        for row in rows
    ]
