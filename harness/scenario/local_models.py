"""Local sentence-transformers models, for scenarios that name one."""

from functools import cache

from harness.reference.local import LocalEmbedder
from harness.reference.rebuild import Embed


@cache
def local_embedder(name: str) -> Embed:
    return LocalEmbedder(name)
