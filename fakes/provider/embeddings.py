"""Replies in the shapes of OpenAI's and Ollama's embedding APIs, right or spoilt."""

import base64
from collections.abc import Sequence
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from fakes.provider.vectors import Refusal
from harness.scenario.provider import (
    CHARACTERS_PER_TOKEN,
    FAULT_BATCH_LIMIT,
    FAULT_TOKEN_LIMIT,
    OPENAI_TOKEN_LIMIT,
)
from harness.scenario.steps import FaultKind

OPENAI_BATCH_LIMIT = 2048
OPENAI_REQUEST_TOKEN_LIMIT = 300_000
MOST_COMPONENTS = 200_000_000
"""In one reply. This guards the harness's memory; the largest seed at width 1536 is below it."""
STRICT_HOST = "strict.test"


def enforce_format(host: str, body: dict[str, Any]) -> None:
    """OpenAI ignores a null `encoding_format`. The strict host refuses it, as upstream #1429 reports."""
    if host == STRICT_HOST and body.get("encoding_format", "float") not in ("float", "base64"):
        raise Refusal(422, "encoding_format must be 'float' or 'base64'")


def enforce_limits(model: str, texts: Sequence[str], width: int, fault: FaultKind | None) -> None:
    """OpenAI's own models have its documented limits. A fault gives any model small ones."""
    if len(texts) * width > MOST_COMPONENTS:
        raise Refusal(413, "the request is too large for the fake provider")
    tokens = [len(text) / CHARACTERS_PER_TOKEN for text in texts]
    most_inputs = most_tokens = float("inf")
    if model.startswith("text-embedding-"):
        most_inputs, most_tokens = OPENAI_BATCH_LIMIT, OPENAI_TOKEN_LIMIT
        if not texts or not all(texts):
            raise Refusal(400, "input cannot be empty")
        if sum(tokens) > OPENAI_REQUEST_TOKEN_LIMIT:
            raise Refusal(400, f"max {OPENAI_REQUEST_TOKEN_LIMIT} tokens per request")
    if fault == "batch-limit":
        most_inputs = FAULT_BATCH_LIMIT
    if fault == "token-limit":
        most_tokens = FAULT_TOKEN_LIMIT
    if len(texts) > most_inputs:
        raise Refusal(400, f"input must hold at most {most_inputs} items")
    if max(tokens, default=0) > most_tokens:
        raise Refusal(400, f"input is too long: this model's maximum context length is {most_tokens} tokens")


def spoil(vectors: NDArray[np.float32], fault: FaultKind | None) -> NDArray[np.float32]:
    match fault:
        case "short":
            return vectors[:-1]
        case "nan":
            return np.full_like(vectors, np.nan)
        case "zero":
            return np.zeros_like(vectors)
        case "scaled":
            return vectors * np.float32(0.25)
        case "other-width":
            return np.pad(vectors, ((0, 0), (0, 8)))
    return vectors


def openai_reply(
    body: dict[str, Any], vectors: NDArray[np.float32], tokens: int, *, reordered: bool
) -> bytes:
    packed = body.get("encoding_format") == "base64"
    data = [
        {
            "object": "embedding",
            "index": index,
            "embedding": base64.b64encode(vector.astype("<f4").tobytes()).decode() if packed else vector,
        }
        for index, vector in enumerate(vectors)
    ]
    usage = {"prompt_tokens": tokens, "total_tokens": tokens}
    rows = data[::-1] if reordered else data
    return _json({"object": "list", "model": body["model"], "usage": usage, "data": rows}, vectors)


def ollama_reply(body: dict[str, Any], vectors: NDArray[np.float32], tokens: int) -> bytes:
    return _json({"model": body["model"], "prompt_eval_count": tokens, "embeddings": vectors}, vectors)


def _json(reply: dict[str, Any], vectors: NDArray[np.float32]) -> bytes:
    text = orjson.dumps(reply, option=orjson.OPT_SERIALIZE_NUMPY)
    # orjson writes null for NaN; servers written in Python write the bare word.
    return text.replace(b"null", b"NaN") if np.isnan(vectors).any() else text
