"""What `inspect` finds out about one store. `--json` prints these fields."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from harness.reference.embedder import embed_all, embed_prefix
from harness.reference.probe import differing, sample
from harness.repair.cache import CACHE, cached_vectors
from harness.repair.costs import count_tokens
from harness.repair.forecast import Action, Contents, Forecast, forecast_for
from harness.repair.providers import NOT_UNIT, Provider
from harness.repair.settings import Model
from harness.repair.trees import Tree
from harness.store.documents import Memory
from harness.store.files import DOCUMENTS, INDEX, MODEL, HashState

SAMPLE = 16
OPENAI_MOST_TEXTS = 2048
OPENAI_MOST_TOKENS = 300_000

_STALE = "and its cache holds vectors"
_REBUILD = "`a0-conformance rebuild` makes a sound store from index.pkl"


@dataclass(frozen=True)
class Sampled:
    size: int
    differing: int
    width: int
    """Of the endpoint's vectors."""


@dataclass(frozen=True)
class Diagnosis:
    recorded_model: Model | None
    configured_model: Model | None
    width: int | None
    vectors: int | None
    documents: int | None
    areas: dict[str, int]
    tokens: int
    hash: HashState
    lined_up: bool | None
    damage: list[str]
    sampled: Sampled | None
    action: Action
    next_start: str
    in_trouble: bool
    remedy: str | None


def diagnose(store: Contents, configured: Model | None, home: Tree, provider: Provider | None) -> Diagnosis:
    """With a provider, the vectors that Agent Zero would reuse are held against it."""
    memories = list(store.documents.memories.values()) if store.documents else []
    documents = len(memories) if store.documents else None
    tokens = count_tokens(memories)
    forecast, sampled = forecast_for(store, configured), None
    model = configured or store.model
    if forecast.action == "load" and provider:
        forecast, sampled = _probe_index(store, provider)
    elif forecast.action == "re-embed" and model:
        forecast, sampled = _follow_re_embedding(forecast, memories, model, home, provider)
    documents_gone = bool(store.present) and DOCUMENTS not in store.present
    in_trouble = documents_gone or forecast.action in ("misrecall", "erase", "fail")
    areas = Counter(area if isinstance(area := each.metadata.get("area"), str) else "" for each in memories)
    return Diagnosis(
        recorded_model=store.model,
        configured_model=configured,
        width=None if store.vectors is None else store.vectors.shape[1],
        vectors=None if store.vectors is None else len(store.vectors),
        documents=documents,
        areas=dict(sorted(areas.items())),
        tokens=tokens,
        hash=store.hash,
        lined_up=store.lined_up,
        damage=list(store.damage.values()),
        sampled=sampled,
        action=forecast.action,
        next_start=_sentence(forecast, documents),
        in_trouble=in_trouble,
        remedy=_remedy(store, forecast) if in_trouble else None,
    )


def memories_in_words(count: int) -> str:
    return "1 memory" if count == 1 else f"{count:,} memories"


def _probe_index(store: Contents, provider: Provider) -> tuple[Forecast, Sampled]:
    assert store.documents is not None
    assert store.vectors is not None
    memories, rows = store.documents.memories, store.documents.rows
    chosen = {memories[rows[row]].text: store.vectors[row] for row in sample(len(rows), SAMPLE)}
    sampled = _compare(chosen, provider)
    if sampled.width != store.vectors.shape[1]:
        return Forecast(
            "misrecall", f"the endpoint gives width {sampled.width}, so each search raises"
        ), sampled
    if not provider.gives_unit_vectors:
        return Forecast("misrecall", NOT_UNIT), sampled
    if sampled.differing:
        return Forecast("misrecall", "its vectors are not the ones that the endpoint gives"), sampled
    return Forecast("load"), sampled


def _follow_re_embedding(
    forecast: Forecast, memories: list[Memory], model: Model, home: Tree, provider: Provider | None
) -> tuple[Forecast, Sampled | None]:
    texts = {memories[row].text for row in sample(len(memories), SAMPLE)}
    cached = cached_vectors(home, model, sorted(texts))
    sampled = _compare(cached, provider) if cached and provider else None
    width = sampled.width if sampled else model.width
    if width and any(len(vector) != width for vector in cached.values()):
        return Forecast("fail", f"{forecast.cause}, {_STALE} of another width"), sampled
    if sampled and sampled.differing:
        return Forecast("misrecall", f"{forecast.cause}, {_STALE} of another model"), sampled
    too_many = len(memories) > OPENAI_MOST_TEXTS or count_tokens(memories) > OPENAI_MOST_TOKENS
    if model.provider == "openai" and too_many and len(cached) < len(texts):
        cause = (
            f"{forecast.cause}, so it sends all that is not in its cache in one request, "
            f"and OpenAI takes at most {OPENAI_MOST_TEXTS:,} texts and {OPENAI_MOST_TOKENS:,} tokens"
        )
        return Forecast("fail", cause), sampled
    return forecast, sampled


def _compare(vectors: Mapping[str, ArrayLike], provider: Provider) -> Sampled:
    """`vectors` are by text."""
    fresh = embed_all([*vectors] or ["example"], provider.request, embed_prefix)
    kept = [np.asarray([vector], np.float32) for vector in vectors.values()]
    wrong = sum(
        old.size != new.size or differing(old, new[None]) for old, new in zip(kept, fresh, strict=False)
    )
    return Sampled(len(vectors), wrong, fresh.shape[1])


def _sentence(forecast: Forecast, documents: int | None) -> str:
    memories = f"what is left in {DOCUMENTS}" if documents is None else memories_in_words(documents)
    act = {
        "create": "will start an empty store",
        "load": f"will load {memories}",
        "re-embed": f"will re-embed {memories}",
        "misrecall": f"will load {memories} and fail to recall them properly",
        "erase": f"will erase {memories}",
        "fail": "will fail to open this store",
    }[forecast.action]
    return f"{act}: {forecast.cause}" if forecast.cause else act


def _remedy(store: Contents, forecast: Forecast) -> str:
    if store.documents is None:
        return (
            f"Only {DOCUMENTS} holds the texts. Restore it from a backup, then run `a0-conformance rebuild`. "
            "With no backup, move the store's folder away to start empty."
        )
    if forecast.action == "erase":
        return f"Do not start Agent Zero. Copy the store's folder somewhere safe; {_REBUILD}."
    if _STALE in forecast.cause:
        return f"Stop Agent Zero and delete {CACHE} in its folder."
    if forecast.cause == NOT_UNIT:
        return f"Choose another model; {_REBUILD}."
    if [*store.damage] == [MODEL] and store.hash != "wrong" and INDEX in store.present:
        return f"Delete {MODEL} and {CACHE}, and Agent Zero re-embeds the store. Or {_REBUILD}."
    return f"The documents are safe: {_REBUILD}. Do not delete {INDEX}, or Agent Zero erases them."
