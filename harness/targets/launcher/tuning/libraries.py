"""Imports the libraries that servers need, and none of the checkout's own modules, ahead of the fork."""

import ast
import importlib
import sys
from collections.abc import Iterator
from pathlib import Path

from .recent import RecentKeys


def libraries_of(root: Path) -> list[str]:
    """The modules from elsewhere that run_ui.py imports as it loads, through the checkout's own too."""
    libraries: dict[str, None] = {}
    seen: set[Path] = set()

    def follow(name: str) -> None:
        top = root / name.partition(".")[0]
        if not (top.is_dir() or top.with_suffix(".py").is_file()):
            libraries[name] = None
            return
        path = root.joinpath(*name.split("."))
        for file in (path / "__init__.py", path.with_suffix(".py")):
            if file not in seen and file.is_file():
                seen.add(file)
                for imported in _top_level_imports(file, ".".join(file.relative_to(root).parts[:-1])):
                    follow(imported)

    follow("run_ui")
    return list(libraries)


def _top_level_imports(file: Path, package: str) -> Iterator[str]:
    try:
        statements = ast.parse(file.read_bytes()).body
    except (SyntaxError, ValueError):
        return  # The server will say so.
    for statement in statements:
        if isinstance(statement, ast.Import):
            yield from (alias.name for alias in statement.names)
        elif isinstance(statement, ast.ImportFrom):
            steps = package.split(".")[: package.count(".") + 2 - statement.level] if statement.level else []
            module = ".".join(filter(None, [*steps, statement.module]))
            if module:
                yield module
                yield from (f"{module}.{alias.name}" for alias in statement.names)


class Libraries:
    def __init__(self, root: str) -> None:
        self._root = root
        self._modules = RecentKeys(sys.modules)

    def take(self) -> list[str]:
        return [name for name in self._modules.take() if self._is_library(name)]

    def learn(self, name: str) -> None:
        """Import a module, or an attribute that its package imports on demand."""
        parent, _, attribute = name.rpartition(".")
        try:
            importlib.import_module(name)
        except ModuleNotFoundError:
            getattr(sys.modules[parent], attribute)

    def _is_library(self, name: str) -> bool:
        origin = getattr(getattr(sys.modules.get(name), "__spec__", None), "origin", None)
        return isinstance(origin, str) and not origin.startswith(self._root)
