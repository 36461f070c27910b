"""Agent Zero's cache of vectors. A re-embedding trusts it, though it is keyed by provider and name alone."""

import hashlib
import json
import re
import uuid
from collections.abc import Iterable
from contextlib import suppress

from harness.repair.settings import Model
from harness.repair.sources import MAX_SMALL_FILE_BYTES
from harness.repair.trees import Tree
from harness.store.files import RefusedFile

CACHE = "tmp/memory/embeddings"

_LANGCHAIN_NAMESPACE = uuid.UUID(int=1985)


def cache_file(model: Model, text: str) -> str:
    prefix = re.sub(r"[^a-zA-Z0-9._-]", "_", f"{model.provider}_{model.name}")[:200]
    digest = hashlib.sha1(text.encode(errors="replace"), usedforsecurity=False).hexdigest()
    return f"{CACHE}/{prefix}{uuid.uuid5(_LANGCHAIN_NAMESPACE, digest)}"


def cached_vectors(home: Tree, model: Model, texts: Iterable[str]) -> dict[str, list[float]]:
    """For those of the texts that have a readable entry."""
    found = {}
    for text in texts:
        with suppress(ValueError, TypeError, OverflowError, RecursionError, RefusedFile):
            entry = home.read(cache_file(model, text), 2 * MAX_SMALL_FILE_BYTES)
            found[text] = [float(number) for number in json.loads(entry or b"")]
    return found
