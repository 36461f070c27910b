"""Runs a function on a module as soon as it has been imported, without importing it."""

import sys
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

Hook = Callable[[ModuleType], None]

_hooks: dict[str, list[tuple[str, Hook]]] = {}
"""By the last part of the module's name, which is quick to look up."""


def after_import(pattern: str, hook: Hook) -> None:
    """Call `hook` on each source module whose name matches, now or later. `*` may begin the pattern."""
    if not _hooks:
        sys.meta_path.insert(sys.meta_path.index(PathFinder), _Finder())
    _hooks.setdefault(pattern.rpartition(".")[2], []).append((pattern, hook))
    for name, module in list(sys.modules.items()):
        if module is not None and fnmatchcase(name, pattern):
            hook(module)


def _hooks_for(name: str) -> list[Hook]:
    return [hook for pattern, hook in _hooks.get(name.rpartition(".")[2], ()) if fnmatchcase(name, pattern)]


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        for hook in _hooks_for(self.name):
            hook(module)


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target) if _hooks_for(name) else None
        if spec is None or not isinstance(spec.loader, SourceFileLoader):
            return None
        spec.loader = _Loader(name, spec.loader.path)
        return spec
