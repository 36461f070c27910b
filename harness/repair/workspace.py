"""Where a rebuild works: `DIR.partial`, from which one rename makes `DIR`."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from harness.errors import BadInput

_MARK = "unfinished-rebuild"


class Workspace:
    def __init__(self, source: Path, output: Path) -> None:
        self.output = output.resolve()
        source = source.resolve()
        self.folder = Path(f"{self.output}.partial")
        self.stores = self.folder / "unfinished"
        for own in (self.output, self.folder):
            if own.is_relative_to(source) or source.is_relative_to(own):
                raise BadInput(f"--output must lie outside {source}, which is never changed, and not hold it")
        if self.output.is_mount():
            raise BadInput(f"{output} is a mount point; give --output a new folder inside it")
        if _holds_something(self.output):
            raise BadInput(f"{output} already exists; give --output a new or empty folder")
        if _holds_something(self.folder) and not (self.folder / _MARK).exists():
            raise BadInput(f"{self.folder} is in the way, and no rebuild made it; choose another --output")

    @contextmanager
    def working(self) -> Iterator[None]:
        """Publish `stores` as the output if the body succeeds. Otherwise the journal stays for next time."""
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / _MARK).touch()
        try:
            with FileLock(self.folder / "lock", blocking=False):
                if self.stores.exists():
                    shutil.rmtree(self.stores)
                self.stores.mkdir()
                yield
                if self.output.exists():
                    self.output.rmdir()
                os.replace(self.stores, self.output)
        except Timeout as error:
            raise BadInput(f"Another rebuild is working in {self.folder}") from error
        shutil.rmtree(self.folder)


def _holds_something(path: Path) -> bool:
    return path.exists() and (not path.is_dir() or any(path.iterdir()))
