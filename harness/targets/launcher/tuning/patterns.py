"""Compiles regular expressions once for all servers."""

import re
from typing import Any

from .recent import RecentKeys

_MOST_PATTERNS = 8192


class Patterns:
    def __init__(self) -> None:
        vars(re)["_MAXCACHE"] = _MOST_PATTERNS
        self._compiled = RecentKeys(vars(re).get("_cache", {}))

    def take(self) -> list[tuple[str, int]]:
        return [(pattern, int(flags)) for kind, pattern, flags in self._compiled.take() if kind is str]

    def learn(self, item: Any) -> None:
        re.compile(*item)
