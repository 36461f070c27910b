"""What Agent Zero v2.6 will do when it next opens a store: a pure function of the files and the settings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from harness.reference.probe import unusable_rows
from harness.repair.settings import Model
from harness.store.documents import Documents, read_documents
from harness.store.files import (
    DOCUMENTS,
    HASH,
    INDEX,
    MODEL,
    DamagedFile,
    HashState,
    RefusedFile,
    hash_state,
    read_model,
)
from harness.store.index import read_vectors

T = TypeVar("T")

Action = Literal["create", "load", "re-embed", "misrecall", "erase", "fail"]
"""`misrecall`: it loads the store, then raises, misses or mixes up memories. `fail`: it cannot open it."""


@dataclass(frozen=True)
class Contents:
    """What can be read of a store. A field is None when its file is missing or damaged."""

    present: frozenset[str]
    damage: Mapping[str, str]
    """For each file that is there and cannot be read, why."""
    hash: HashState
    documents: Documents | None
    vectors: NDArray[np.float32] | None
    model: Model | None

    @property
    def lined_up(self) -> bool | None:
        """Whether each document has one row of the index, and each row one document."""
        if self.documents is None or self.vectors is None:
            return None
        return self.documents.in_row_order() is not None and len(self.documents.rows) == len(self.vectors)


@dataclass(frozen=True)
class Forecast:
    action: Action
    cause: str = ""


def forecast(files: Mapping[str, bytes], configured: Model | None) -> Forecast:
    """`files` are those of the store's files that exist. With no model given, the recorded one is assumed."""
    return forecast_for(read_contents(files), configured)


def read_contents(files: Mapping[str, bytes]) -> Contents:
    state = hash_state(files.get(INDEX), files.get(HASH))
    damage = {}

    def read(name: str, reader: Callable[[bytes], T]) -> T | None:
        try:
            return reader(files[name]) if name in files else None
        except (DamagedFile, RefusedFile) as error:
            # Agent Zero never opens an index whose hash is wrong, so its format need not be known.
            if isinstance(error, RefusedFile) and (name, state) != (INDEX, "wrong"):
                raise
            damage[name] = str(error)
            return None

    vectors, documents, model = (
        read(INDEX, read_vectors),
        read(DOCUMENTS, read_documents),
        read(MODEL, read_model),
    )
    return Contents(frozenset(files), damage, state, documents, vectors, Model(*model) if model else None)


def forecast_for(store: Contents, configured: Model | None) -> Forecast:
    """The tests come in the order in which Agent Zero makes them."""
    if INDEX not in store.present:
        return _starting_empty(store, f"{INDEX} is missing")
    if MODEL in store.damage:
        return Forecast("fail", store.damage[MODEL])
    if store.hash == "wrong":
        return _starting_empty(store, f"{HASH} does not match {INDEX}")
    if store.vectors is None:
        return Forecast("fail", store.damage[INDEX])
    if store.documents is None:
        return Forecast("fail", store.damage.get(DOCUMENTS, f"{DOCUMENTS} is missing"))
    if store.model is None:
        return Forecast("re-embed", f"{MODEL} is missing")
    model = configured or store.model
    if (model.provider, model.name) != (store.model.provider, store.model.name):
        return Forecast("re-embed", f"the model is now {model}")
    count, width = store.vectors.shape
    if model.width not in (None, width):
        return Forecast("misrecall", f"`dimensions` is {model.width}, and the index has width {width}")
    if not store.lined_up:
        documents = len(store.documents.memories)
        return Forecast("misrecall", f"the {count:,} vectors and {documents:,} documents do not line up")
    if unusable := unusable_rows(store.vectors):
        return Forecast("misrecall", f"{unusable:,} of {count:,} vectors are not of unit length")
    return Forecast("load")


def _starting_empty(store: Contents, cause: str) -> Forecast:
    something_to_lose = DOCUMENTS in store.damage or (store.documents and store.documents.memories)
    return Forecast("erase" if something_to_lose else "create", cause)
