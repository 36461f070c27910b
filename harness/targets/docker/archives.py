"""The tar archives in which files reach the engine. Nothing is mounted, so the engine may be anywhere."""

import io
import tarfile
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

Entry = tuple[str, Path | bytes | None]
"""A POSIX path in the archive, and the file or bytes that it holds. None makes a folder."""


@contextmanager
def archive_of(entries: Iterable[Entry]) -> Iterator[IO[bytes]]:
    """Its entries belong to root, and anyone may read them."""
    with tempfile.TemporaryFile() as file:
        with tarfile.open(fileobj=file, mode="w") as archive:
            for name, content in entries:
                member = tarfile.TarInfo(name)
                if content is None:
                    member.type, member.mode = tarfile.DIRTYPE, 0o755
                    archive.addfile(member)
                    continue
                with content.open("rb") if isinstance(content, Path) else io.BytesIO(content) as source:
                    member.size = source.seek(0, io.SEEK_END)
                    source.seek(0)
                    archive.addfile(member, source)
        file.seek(0)
        yield file
