"""Replaces a store's four files so that a kill at any point leaves the old store or the new one.

The new files are written beside the old ones, the documents first. Renaming the documents is the commit:
while their staged copy exists the others are discarded, and once it is gone they are moved into place.
"""

import os
from collections.abc import Mapping
from pathlib import Path

from harness.store.files import DOCUMENTS, HASH, INDEX, MODEL

_DERIVED = (INDEX, MODEL, HASH)


def commit(folder: Path, files: Mapping[str, bytes]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in (DOCUMENTS, *_DERIVED):
        write_durably(_staged(folder, name), files[name])
    os.replace(_staged(folder, DOCUMENTS), folder / DOCUMENTS)
    recover(folder)


def recover(folder: Path) -> None:
    """Finish or discard the commit that is under way, if there is one."""
    pending = [name for name in _DERIVED if _staged(folder, name).exists()]
    if _staged(folder, DOCUMENTS).exists():
        for name in (*pending, DOCUMENTS):
            _staged(folder, name).unlink()
        return
    if INDEX in pending:
        # Should Agent Zero open the folder midway, it forgives a missing hash but erases all for a stale one.
        (folder / HASH).unlink(missing_ok=True)
    for name in pending:
        os.replace(_staged(folder, name), folder / name)


def replace_file(path: Path, data: bytes) -> None:
    """Replace one file. Its draft has a name that `recover` does not take for part of a commit."""
    draft = path.with_name(f"{path.name}.draft")
    write_durably(draft, data)
    os.replace(draft, path)


def _staged(folder: Path, name: str) -> Path:
    return folder / f"{name}.next"


def write_durably(path: Path, data: bytes) -> None:
    with open(path, "wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
