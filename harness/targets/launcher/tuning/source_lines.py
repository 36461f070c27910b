"""Reads the libraries' source files once. LiteLLM formats a traceback for each model whose price it lacks."""

import linecache

from .recent import RecentKeys


class SourceLines:
    def __init__(self, root: str) -> None:
        self._root = root
        self._files = RecentKeys(linecache.cache)

    def take(self) -> list[str]:
        return [path for path in self._files.take() if not path.startswith(self._root)]

    def learn(self, path: str) -> None:
        linecache.getlines(path)
