"""`index.faiss`. It is read here and not by FAISS, which allocates whatever a header claims."""

import re
import struct

import numpy as np
from numpy.typing import ArrayLike, NDArray

from harness.store.errors import DamagedFile, RefusedFile

MAX_WIDTH = 65_536
MAX_INDEX_BYTES = 16 * 2**30

# Type, width, rows, two unused fields, whether it is trained, metric, and the number of floats that follow.
_HEADER = struct.Struct("<4siqqq?iQ")
_FLAT_INNER_PRODUCT = b"IxFI"
_ANY_INDEX_TYPE = re.compile(rb"I[A-Za-z0-9]{3}")
_UNUSED = 1 << 20
_INNER_PRODUCT = 0


def read_vectors(data: bytes) -> NDArray[np.float32]:
    """A read-only view of shape (count, width). Bytes after the last vector are ignored, as FAISS does."""
    kind = data[:4]
    if kind != _FLAT_INNER_PRODUCT and _ANY_INDEX_TYPE.fullmatch(kind):
        raise RefusedFile(
            f"index.faiss is of FAISS type {kind.decode()}, and only IndexFlatIP (IxFI) is known"
        )
    if kind != _FLAT_INNER_PRODUCT or len(data) < _HEADER.size:
        raise DamagedFile(f"index.faiss does not start with a whole FAISS header ({len(data):,} bytes)")
    _, width, count, _, _, _, metric, floats = _HEADER.unpack_from(data)
    if width > MAX_WIDTH or 4 * max(floats, count * width) > MAX_INDEX_BYTES:
        raise RefusedFile(
            f"index.faiss claims {count:,} vectors of width {width:,} in {floats:,} numbers; "
            f"the limits are width {MAX_WIDTH:,} and {MAX_INDEX_BYTES >> 30} GiB"
        )
    if width < 1 or floats != count * width or metric != _INNER_PRODUCT:
        raise DamagedFile("index.faiss has a header that contradicts itself")
    if len(data) < (needed := _HEADER.size + 4 * floats):
        raise DamagedFile(f"index.faiss is truncated: it has {len(data):,} of {needed:,} bytes")
    return np.frombuffer(data, "<f4", floats, _HEADER.size).reshape(count, width)


def dump_header(count: int, width: int) -> bytes:
    """What precedes the rows of little-endian floats."""
    return _HEADER.pack(
        _FLAT_INNER_PRODUCT, width, count, _UNUSED, _UNUSED, True, _INNER_PRODUCT, count * width
    )


def dump_vectors(vectors: ArrayLike) -> bytes:
    rows = np.asarray(vectors, "<f4")
    return dump_header(*rows.shape) + rows.tobytes()
