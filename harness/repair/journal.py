"""Keeps each vector that was paid for, so that neither a second run nor a second store asks for it again."""

import os
from collections.abc import Sequence
from hashlib import blake2b
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from harness.reference.embedder import Embed, EmbeddingFailed

_KEY_BYTES = 16
_RECORDS_PER_READ = 1024


class Journal:
    """An Embed over a file of records, each a digest of a text and its vector. The file holds no text."""

    def __init__(self, file: BinaryIO, width: int, request: Embed) -> None:
        self._file = file
        self._width = width
        self._request = request
        self._record = np.dtype([("key", f"V{_KEY_BYTES}"), ("vector", "<f4", (width,))])
        self._rows: dict[bytes, int] = {}
        self._count = 0
        # A kill may have torn the last record.
        size = file.seek(0, os.SEEK_END)
        file.truncate(size - size % self._record.itemsize)
        file.seek(0)
        while data := file.read(_RECORDS_PER_READ * self._record.itemsize):
            self._note(np.frombuffer(data, self._record)["key"].tolist())

    def __call__(self, texts: Sequence[str]) -> NDArray[np.float32]:
        keys = [
            blake2b(text.encode(errors="surrogatepass"), digest_size=_KEY_BYTES).digest() for text in texts
        ]
        if new := {key: text for key, text in zip(keys, texts, strict=True) if key not in self._rows}:
            vectors = self._request(list(new.values()))
            self._append(list(new), vectors)
            if len(new) == len(texts):
                return vectors
        return np.frombuffer(b"".join(map(self._read, keys)), self._record)["vector"]

    def _append(self, keys: list[bytes], vectors: NDArray[np.float32]) -> None:
        if vectors.shape[1] != self._width:
            raise EmbeddingFailed(
                f"The provider's vectors changed width from {self._width} to {vectors.shape[1]}"
            )
        records = np.empty(len(keys), self._record)
        records["key"], records["vector"] = keys, vectors
        self._file.seek(0, os.SEEK_END)
        self._file.write(records.view(np.uint8).data)
        self._file.flush()
        self._note(keys)

    def _note(self, keys: list[bytes]) -> None:
        self._rows.update(zip(keys, range(self._count, self._count + len(keys)), strict=True))
        self._count += len(keys)

    def _read(self, key: bytes) -> bytes:
        self._file.seek(self._rows[key] * self._record.itemsize)
        return self._file.read(self._record.itemsize)
