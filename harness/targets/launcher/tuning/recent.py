"""Finds what was added to a large dictionary without touching, and so copying, its older entries."""

from itertools import takewhile
from typing import Any


class RecentKeys:
    def __init__(self, watched: dict[Any, Any]) -> None:
        self._watched = watched
        self._newest: Any = None

    def take(self) -> list[Any]:
        """The keys added since the last call, oldest first. All of them, if the last one seen has gone."""
        try:
            new = list(takewhile(lambda key: key != self._newest, reversed(self._watched)))
        except RuntimeError:  # Another thread is adding to it, so the next call will have more.
            return []
        if new:
            self._newest = new[0]
        return new[::-1]
