"""Reads which embedding model Agent Zero is set to use, from the files of any release."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import yaml

from harness.errors import BadInput
from harness.repair.sources import MAX_SMALL_FILE_BYTES
from harness.repair.trees import Tree

_PLUGIN = "plugins/_model_config"
_BUNDLED = {"provider": "huggingface", "name": "sentence-transformers/all-MiniLM-L6-v2"}


@dataclass(frozen=True)
class Model:
    provider: str
    name: str
    kwargs: Mapping[str, Any] = field(default_factory=dict, repr=False)

    @classmethod
    def as_recorded(cls, provider: str, name: str, kwargs: Mapping[str, Any]) -> Self:
        """With the provider and name that v2.6 writes to embedding.json for these settings."""
        provider, name = provider.strip().lower(), name.strip().strip("\"'")
        if name.startswith("huggingface/sentence-transformers/"):
            provider, name = "huggingface", name.removeprefix("huggingface/")
        elif name.startswith("sentence-transformers/") and provider in ("", "openai", "other"):
            provider = "huggingface"
        elif (provider, name) == ("huggingface", "all-MiniLM-L6-v2"):
            name = f"sentence-transformers/{name}"
        return cls(provider, name, kwargs)

    @property
    def is_local(self) -> bool:
        return self.provider == "huggingface" and self.name.startswith("sentence-transformers/")

    @property
    def served_name(self) -> str:
        """LiteLLM takes `openai/` for the protocol, and does not send it."""
        return self.name.removeprefix("openai/") if self.provider in ("openai", "other") else self.name

    @property
    def width(self) -> int | None:
        """The width that `dimensions` asks for, where Agent Zero is known to pass that on."""
        passed = self.provider == "ollama" or (
            self.provider in ("openai", "other") and self.served_name.startswith("text-embedding-3-")
        )
        dimensions = self.kwargs.get("dimensions")
        if passed and isinstance(dimensions, int | str) and str(dimensions).isdecimal():
            return int(dimensions)
        return None

    def as_sent(self) -> "Model":
        """Without the kwargs that only LiteLLM reads, which may include a key."""
        return Model(self.provider, self.name, {"dimensions": self.width} if self.width else {})

    def __str__(self) -> str:
        return f"{self.name} ({self.provider})"


def configured_model(home: Tree, store: str = "default") -> Model | None:
    """The model with which a chat opens the named store. None when the settings did not come along."""
    try:
        config = _load(home, f"{_PLUGIN}/config.json", json.loads) or {}
        if store.startswith("projects/"):
            config = _load(home, f"{store}/.a0proj/{_PLUGIN}/config.json", json.loads) or config
        slot = config.get("embedding_model") or _from_presets(home, config) or _from_settings(home)
        if not slot.get("name"):
            return None
        return Model.as_recorded(slot.get("provider") or "", slot["name"], {**(slot.get("kwargs") or {})})
    except (AttributeError, TypeError) as error:
        raise BadInput("Agent Zero's model settings have a shape that is not known") from error


def _from_presets(home: Tree, config: Mapping[str, Any]) -> dict[str, Any]:
    """From v2.5. A preset inherits from Default what it leaves out, except for kwargs."""
    presets = _load(home, f"{_PLUGIN}/presets.yaml", yaml.safe_load) or []
    slots = {_key(preset.get("name")): preset.get("embedding") or {} for preset in presets}
    default = slots.get("default") or (_BUNDLED if presets else {})
    chosen = slots.get(_key(config.get("model_preset")), {})
    return {**default, "kwargs": {}, **chosen} if chosen.get("provider") or chosen.get("name") else default


def _key(name: object) -> str:
    return str(name).strip().casefold() if isinstance(name, str | int | float) else ""


def _from_settings(home: Tree) -> dict[str, Any]:
    """Up to v0.9.8."""
    settings = _load(home, "settings.json", json.loads) or _load(home, "tmp/settings.json", json.loads) or {}
    return {key: settings.get(f"embed_model_{key}") for key in ("provider", "name", "kwargs")}


def _load(home: Tree, name: str, parse: Callable[[bytes], Any]) -> Any:
    for path in (f"usr/{name}", name):
        if (data := home.read(path, MAX_SMALL_FILE_BYTES)) is not None:
            try:
                return parse(data)
            except (ValueError, yaml.YAMLError, RecursionError) as error:
                # The parser's message would quote the file, which may hold keys.
                raise BadInput(f"{path!r} cannot be parsed") from error
    return None
