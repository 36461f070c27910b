"""Which files of a checkout are code, as opposed to its user's data, secrets and tools."""

import os
from collections.abc import Iterator
from pathlib import Path

from .wire import Refusal

DATA_FOLDERS = ("usr", "tmp", "memory", "logs", "knowledge", "instruments")
"""At the root. Older releases keep stores in memory/, and import instruments/ as knowledge."""

_TOOL_FOLDERS = frozenset({".git", "__pycache__", "node_modules", ".mypy_cache", ".ruff_cache", ".tox"})
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


def code_files(checkout: Path) -> Iterator[tuple[str, Path]]:
    """Each code file's POSIX path in the checkout, and the regular file that holds its bytes.

    A link counts as what it points to, if that is code of this checkout. Raises Refusal for a folder that
    is no checkout and for a link to Python code elsewhere, without which the copy would behave differently.
    """
    if not checkout.is_dir():
        raise Refusal(f"{checkout} is not a folder")
    if not (checkout / "run_ui.py").is_file():
        raise Refusal(f"{checkout} is not a checkout of Agent Zero: it has no run_ui.py")
    root = checkout.resolve()
    # The data may really lie elsewhere in the checkout, behind a link.
    data = {_real(root / name) for name in (*DATA_FOLDERS, ".env", "usr/.env", "usr/memory")}

    def is_private(path: Path) -> bool:
        return path in data or is_dotenv(path.name) or path.name in _TOOL_FOLDERS or _is_environment(path)

    def walk(folder: Path, prefix: str, above: tuple[Path, ...]) -> Iterator[tuple[str, Path]]:
        for path in sorted(folder.iterdir()):
            name = prefix + path.name
            if name in DATA_FOLDERS or is_private(path):
                continue
            if path.is_symlink():
                path = _real(path)
                if not path.is_relative_to(root):
                    if not is_private(path) and _holds_python(path):
                        raise Refusal(f"{checkout / name} links to code outside the checkout: {path}")
                    continue
                if any(is_private(step) for step in (path, *path.parents) if root in step.parents):
                    continue
            if path.is_file():
                yield name, path
            elif path.is_dir() and path not in above:
                yield from walk(path, name + "/", (*above, path))

    return walk(root, "", (root,))


def is_dotenv(name: str) -> bool:
    name = name.lower()
    return name.endswith(".env") or name.startswith(".env")


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Path.resolve raises at a loop of links.


def _is_environment(path: Path) -> bool:
    return path.is_dir() and any((path / mark).exists() for mark in _ENVIRONMENT_MARKS)


def _holds_python(path: Path) -> bool:
    return any(path.rglob("*.py")) if path.is_dir() else path.suffix == ".py" and path.exists()
