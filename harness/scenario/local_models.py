"""Local sentence-transformers models. The harness fetches each once, and no target downloads any."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from harness.errors import CannotTell
from harness.reference.local import LocalEmbedder
from harness.reference.rebuild import Embed

WEIGHTS = "model.safetensors"
_SETTINGS = ["*.json", "vocab.txt", "merges.txt", "*.model"]
_UNUSED = ["onnx/*", "openvino/*", "data_config.json"]
"""A repository also holds its weights in other formats, which come to several times the size."""

_failures: dict[str, CannotTell] = {}


def missing_extra() -> str | None:
    if find_spec("sentence_transformers") is None:
        return "local models need an extra: pip install 'a0-conformance[sentence-transformers]'"
    return None


def fetch(name: str, say: Callable[[str], None] = lambda _: None) -> Path:
    """The model's snapshot in Hugging Face's cache. Only one that is not whole there needs the network."""
    from huggingface_hub import try_to_load_from_cache

    if name not in _failures:
        try:
            cached = try_to_load_from_cache(name, WEIGHTS)
            if isinstance(cached, str) and not _lacking(Path(cached).parent):
                return Path(cached).parent
            say(f"Fetching {name} from Hugging Face ...")
            return _download(name)
        # Which HTTP library's errors come through depends on the version of huggingface_hub.
        except Exception as error:
            cause = " ".join(str(error).split())
            # Remembered, as each attempt can cost a whole timeout.
            _failures[name] = CannotTell(f"cannot fetch the model {name}: {type(error).__name__}: {cause}")
    raise _failures[name]


def _download(name: str) -> Path:
    from huggingface_hub import model_info, snapshot_download

    # When the Hub cannot be reached, snapshot_download returns whatever part is cached, and hides the cause.
    model_info(name)
    # The weights come last, so a download that was cut short is not taken for a whole one.
    snapshot_download(name, allow_patterns=_SETTINGS, ignore_patterns=_UNUSED)
    snapshot_download(name, allow_patterns=f"*/{WEIGHTS}", ignore_patterns=_UNUSED)
    snapshot = Path(snapshot_download(name, allow_patterns=WEIGHTS))
    if lacking := _lacking(snapshot):
        raise FileNotFoundError(f"it has no {', '.join(lacking)}")
    return snapshot


def _lacking(snapshot: Path) -> list[str]:
    """Other programs share the cache, and may have fetched only a part of the model."""
    needed = [WEIGHTS, "config.json", "tokenizer_config.json", "modules.json"]
    if (snapshot / "modules.json").exists():
        modules = json.loads((snapshot / "modules.json").read_bytes())
        needed += [f"{each['path']}/config.json" for each in modules[1:] if "Normalize" not in each["type"]]
    return [file for file in needed if not (snapshot / file).exists()]


def cache_files(snapshot: Path) -> Iterator[tuple[str, bytes]]:
    """The files that put a snapshot into another cache, by their paths there."""
    from huggingface_hub.utils import filter_repo_objects

    repository = snapshot.parents[1].name
    files = (path.relative_to(snapshot).as_posix() for path in snapshot.rglob("*") if path.is_file())
    wanted = [*_SETTINGS, WEIGHTS, f"*/{WEIGHTS}"]
    for file in filter_repo_objects(files, allow_patterns=wanted, ignore_patterns=_UNUSED):
        yield f"{repository}/snapshots/{snapshot.name}/{file}", (snapshot / file).read_bytes()
    yield f"{repository}/refs/main", snapshot.name.encode()


@cache
def local_embedder(name: str) -> Embed:
    """Each text is embedded once, though the checks ask for a whole store's vectors at every step."""
    import torch

    # Its threads spin while they wait for each other, which is slow on cores that a target also uses.
    torch.set_num_threads(1)
    embed = LocalEmbedder(str(fetch(name)))
    known: dict[str, NDArray[np.float32]] = {}

    def remembering(texts: Sequence[str]) -> NDArray[np.float32]:
        new = list(dict.fromkeys(text for text in texts if text not in known))
        known.update(zip(new, embed(new), strict=True))
        return np.stack([known[text] for text in texts]) if texts else embed(texts)

    return remembering
