"""The files of a store, and the two small ones among them: the hash and the model's record."""

import hashlib
import json
from collections.abc import Sequence
from typing import Literal

from numpy.typing import ArrayLike

from harness.store.documents import Memory, dump_documents
from harness.store.errors import DamagedFile as DamagedFile
from harness.store.errors import RefusedFile as RefusedFile
from harness.store.index import dump_vectors

INDEX = "index.faiss"
DOCUMENTS = "index.pkl"
HASH = "index.faiss.sha256"
MODEL = "embedding.json"
STORE_FILES = (INDEX, DOCUMENTS, HASH, MODEL)
"""In the order in which Agent Zero writes them."""

HashState = Literal["valid", "missing", "unreadable", "wrong"]


def hash_state(index: bytes | None, hash_file: bytes | None) -> HashState:
    """Agent Zero v2.6 loads the index in every state but `wrong`. It forgives only white space."""
    if hash_file is None:
        return "missing"
    try:
        recorded = hash_file.decode().strip()
    except UnicodeDecodeError:
        return "unreadable"
    return "valid" if index is not None and recorded.encode() == dump_hash(index) else "wrong"


def dump_hash(index: bytes) -> bytes:
    return hashlib.sha256(index).hexdigest().encode()


def dump_model(provider: str, name: str) -> bytes:
    return json.dumps({"model_provider": provider, "model_name": name}).encode()


def read_model(data: bytes) -> tuple[str, str]:
    """The recorded provider and name. A byte order mark is damage, because Agent Zero raises on one."""
    try:
        record = json.loads(data.decode())
        return str(record["model_provider"]), str(record["model_name"])
    except KeyError as error:
        raise DamagedFile(f"{MODEL} lacks {error}") from error
    except (ValueError, TypeError, RecursionError) as error:
        raise DamagedFile(f"{MODEL} is not a JSON object in UTF-8: {error}") from error


def dump_store(memories: Sequence[Memory], vectors: ArrayLike, provider: str, name: str) -> dict[str, bytes]:
    """The four files of a store whose nth vector belongs to the nth memory."""
    index = dump_vectors(vectors)
    return {
        INDEX: index,
        DOCUMENTS: dump_documents(memories),
        HASH: dump_hash(index),
        MODEL: dump_model(provider, name),
    }
