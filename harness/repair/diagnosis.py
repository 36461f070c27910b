"""What `inspect` finds out about one store. `--json` prints these fields."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from harness.reference.embedder import embed_all, embed_prefix
from harness.reference.probe import differing, sample
from harness.repair.costs import count_tokens
from harness.repair.forecast import Action, Contents, Forecast, forecast_for
from harness.repair.providers import NOT_UNIT, Provider
from harness.repair.settings import Model
from harness.store.files import DOCUMENTS, INDEX, MODEL, HashState

SAMPLE = 16
OPENAI_MOST_TEXTS = 2048
OPENAI_MOST_TOKENS = 300_000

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


def diagnose(store: Contents, configured: Model | None, provider: Provider | None = None) -> Diagnosis:
    """With a provider, an index that Agent Zero would keep is held against it."""
    memories = list(store.documents.memories.values()) if store.documents else []
    documents = len(memories) if store.documents else None
    tokens = count_tokens(memories)
    forecast = forecast_for(store, configured)
    sampled = _sample(store, provider) if provider and forecast.action == "load" else None
    if sampled and store.vectors is not None and sampled.width != store.vectors.shape[1]:
        forecast = Forecast("misrecall", f"the endpoint gives width {sampled.width}, so each search raises")
    elif sampled and provider and not provider.gives_unit_vectors:
        forecast = Forecast("misrecall", NOT_UNIT)
    elif sampled and sampled.differing:
        cause = (
            f"{sampled.differing} of {sampled.size} sampled vectors are not the ones that the endpoint gives"
        )
        forecast = Forecast("misrecall", cause)
    model = configured or store.model
    too_many = len(memories) > OPENAI_MOST_TEXTS or tokens > OPENAI_MOST_TOKENS
    if forecast.action == "re-embed" and model and model.provider == "openai" and too_many:
        forecast = Forecast(
            "fail",
            f"{forecast.cause}, so it sends all that is not in its cache in one request, "
            f"and OpenAI takes at most {OPENAI_MOST_TEXTS:,} texts and {OPENAI_MOST_TOKENS:,} tokens",
        )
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


def _sample(store: Contents, provider: Provider) -> Sampled | None:
    memories = store.documents.in_row_order() if store.documents else None
    if memories is None or store.vectors is None:
        return None
    rows = sample(len(memories), SAMPLE)
    fresh = embed_all([memories[row].text for row in rows] or ["example"], provider.request, embed_prefix)
    stored = np.asarray(store.vectors[rows])
    comparable = fresh.shape[1] == stored.shape[1]
    return Sampled(
        len(rows), differing(stored, fresh[: len(rows)]) if comparable else len(rows), fresh.shape[1]
    )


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
    if forecast.cause == NOT_UNIT:
        return f"Choose another model; {_REBUILD}."
    if [*store.damage] == [MODEL] and store.hash != "wrong" and INDEX in store.present:
        return f"Delete {MODEL}, and Agent Zero re-embeds the store. Or {_REBUILD}."
    return f"The documents are safe: {_REBUILD}. Do not delete {INDEX}, or Agent Zero erases them."
