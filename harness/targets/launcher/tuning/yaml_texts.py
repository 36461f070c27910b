"""Parses each YAML text once. Agent Zero reads its presets and its plugins' defaults at every use."""

import copy
import functools
from types import ModuleType
from typing import Any

from ..import_hooks import after_import

_MOST_TEXTS = 2048


class YamlTexts:
    def __init__(self) -> None:
        self._new: list[str] = []
        after_import("yaml", self._remember_results)

    def take(self) -> list[str]:
        new, self._new = self._new, []
        return new

    def learn(self, text: str) -> None:
        self._parse(text)

    def _remember_results(self, yaml: ModuleType) -> None:
        safe_load = yaml.safe_load

        @functools.lru_cache(_MOST_TEXTS)
        def parse(text: str) -> Any:
            parsed = safe_load(text)
            self._new.append(text)
            return parsed

        @functools.wraps(safe_load)
        def load(stream: Any) -> Any:
            text = stream.read() if hasattr(stream, "read") else stream
            return copy.deepcopy(parse(text)) if isinstance(text, str) else safe_load(text)

        self._parse = parse
        vars(yaml)["safe_load"] = load
