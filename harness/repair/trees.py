"""Reads files from a folder or a zip alike. Nothing is ever extracted, so a zip cannot write anywhere."""

import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Protocol

from harness.errors import BadInput
from harness.store.files import RefusedFile

MAX_ENTRY_BYTES = 4 * 2**30
MAX_RATIO = 200
"""How far an entry over 16 MiB may be compressed. Text gives about 5 and vectors about 1."""

_BROKEN_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


class Tree(Protocol):
    def glob(self, pattern: str) -> list[str]:
        """The names of the files that match."""

    def read(self, name: str, limit: int) -> bytes | None:
        """None if there is no such file. RefusedFile if it is larger than the limit."""


@dataclass(frozen=True)
class Folder:
    root: Path

    def glob(self, pattern: str) -> list[str]:
        return [path.relative_to(self.root).as_posix() for path in self.root.glob(pattern) if path.is_file()]

    def read(self, name: str, limit: int) -> bytes | None:
        path = self.root / name
        try:
            if not path.is_file():
                return None
            _check_size(name, path.stat().st_size, limit)
            return path.read_bytes()
        except OSError as error:
            raise BadInput(f"Cannot read {str(path)!r}: {error.strerror}") from error


@dataclass(frozen=True)
class Archive:
    """The part of a zip under `prefix`, which is empty or ends with a slash."""

    file: zipfile.ZipFile
    prefix: str = ""

    def glob(self, pattern: str) -> list[str]:
        ending = pattern.rpartition("/")[2]
        names = [
            name.removeprefix(self.prefix)
            for name in self.file.namelist()
            if name.startswith(self.prefix) and name.endswith(ending)
        ]
        found = [name for name in names if PurePosixPath("/", name).match(f"/{pattern}")]
        for name in found:
            # These names become folders under a rebuild's output.
            if {"", ".", ".."} & set(name.split("/")) or "\\" in name:
                raise RefusedFile(f"The zip has an entry that points outside its folder: {name!r}")
        return found

    def read(self, name: str, limit: int) -> bytes | None:
        try:
            entry = self.file.getinfo(self.prefix + name)
        except KeyError:
            return None
        plausible = max(16 * 2**20, MAX_RATIO * entry.compress_size)
        _check_size(name, entry.file_size, min(limit, MAX_ENTRY_BYTES, plausible))
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise RefusedFile(f"{name!r} is compressed by a method other than Deflate; unpack the zip first")
        try:
            with self.file.open(entry) as stream:
                # Given a size, zipfile inflates no more than that, whatever the entry really holds.
                return stream.read(entry.file_size + 1)
        except _BROKEN_ZIP as error:
            raise BadInput(f"Cannot read {name!r} from the zip: {error}") from error


def open_zip(path: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(path)
    except _BROKEN_ZIP as error:
        raise BadInput(f"{path} is not a folder, and cannot be read as a zip: {error}") from error


def _check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise RefusedFile(f"{name!r} claims {size:,} bytes, which is past its limit of {limit:,}")
