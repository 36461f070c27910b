"""A store's files as they were after a step."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from harness.errors import TargetError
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

Content = TypeVar("Content")


@dataclass(frozen=True)
class Disk:
    """A property is None when its file is missing or damaged."""

    files: Mapping[str, bytes]

    @cached_property
    def documents(self) -> Documents | None:
        return self._read(DOCUMENTS, read_documents)

    @cached_property
    def vectors(self) -> NDArray[np.float32] | None:
        return self._read(INDEX, read_vectors)

    @cached_property
    def model(self) -> tuple[str, str] | None:
        return self._read(MODEL, read_model)

    @cached_property
    def hash(self) -> HashState:
        return hash_state(self.files.get(INDEX), self.files.get(HASH))

    def _read(self, name: str, reader: Callable[[bytes], Content]) -> Content | None:
        try:
            return reader(self.files[name]) if name in self.files else None
        except DamagedFile:
            return None
        except RefusedFile as error:
            raise TargetError(f"unknown store format: {error}") from None


NO_FILES = Disk({})
