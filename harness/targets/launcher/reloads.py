"""Notices when the memory module drops its open stores, even if none was open."""

import sys
from types import ModuleType
from typing import Any

from .import_hooks import after_import


class _OpenStores(dict[Any, Any]):
    cleared = False

    def clear(self) -> None:
        self.cleared = True
        super().clear()


class Reloads:
    """Watches each module named `*.memory` that has a class `Memory` with a dictionary `index`."""

    def __init__(self) -> None:
        self._watched: dict[ModuleType, _OpenStores] = {}
        after_import("*.memory", self._watch)

    def take(self) -> bool:
        """Whether the stores were dropped since the last call."""
        dropped = False
        for module, stores in list(self._watched.items()):
            if sys.modules.get(module.__name__) is not module:  # The whole plugin was unloaded.
                del self._watched[module]
                dropped = True
            elif module.Memory.index is not stores or stores.cleared:
                self._watch(module)
                dropped = True
        return dropped

    def _watch(self, module: ModuleType) -> None:
        memory: Any = vars(module).get("Memory")
        index = getattr(memory, "index", None)
        if isinstance(index, dict) and memory.__module__ == module.__name__:
            memory.index = self._watched[module] = stores = _OpenStores(index)
            stores.update(index)  # What a request opened meanwhile.
