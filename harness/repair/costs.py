"""What it costs to embed a store's documents."""

from collections.abc import Iterable
from math import ceil

from harness.repair.settings import Model
from harness.store.documents import Memory

PRICES_DATE = "2026-09-21"
PRICES = {"text-embedding-3-small": 0.02, "text-embedding-3-large": 0.13, "text-embedding-ada-002": 0.10}
"""OpenAI's, in US dollars for a million tokens."""

_CHARACTERS_PER_TOKEN = 4
_RUN_LOCALLY = ("ollama", "lm_studio", "llama_cpp", "omlx", "vllm")


def count_tokens(memories: Iterable[Memory]) -> int:
    return ceil(sum(len(memory.text) for memory in memories) / _CHARACTERS_PER_TOKEN)


def cost(tokens: int, model: Model, price: float | None = None) -> float | None:
    """In US dollars, or None when the model has no known price and none is given."""
    if price is None:
        price = 0 if model.is_local or model.provider in _RUN_LOCALLY else PRICES.get(model.served_name)
    return None if price is None else round(tokens * price / 1e6, 8)
