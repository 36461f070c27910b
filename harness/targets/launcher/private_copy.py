"""The private installation: its making, its files, and its return to a pristine state."""

import os
import shutil
from pathlib import Path

from .code_files import DATA_FOLDERS, code_files
from .layout import Layout
from .wire import Refusal

# These install packages, download models, run programs or talk to other services. None touches a store.
SWITCHED_OFF_PLUGINS = (
    "_a0_connector",
    "_browser",
    "_code_execution",
    "_desktop",
    "_document_query",
    "_email_integration",
    "_kokoro_tts",
    "_oauth",
    "_office",
    "_orchestrator",
    "_telegram_integration",
    "_time_travel",
    "_whatsapp_integration",
    "_whisper_stt",
)


class PrivateCopy:
    def __init__(self, checkout: Path, layout: Layout) -> None:
        self._layout = layout
        self._root = Path(layout.root)
        for name, source in code_files(checkout):
            copy = Path(layout.pristine, name)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, copy)
        shipped_empty = (*DATA_FOLDERS, "usr/plugins", "usr/workdir")
        self._data_folders = [name for name in shipped_empty if (checkout / name).is_dir()]
        for folder in (layout.root, layout.home, layout.temporary, layout.models):
            os.mkdir(folder)
        self._restore_code()
        self.reset()

    def reset(self) -> None:
        if os.path.exists(self._layout.code_changed):
            self._restore_code()
            os.remove(self._layout.code_changed)
        self.remove([*DATA_FOLDERS, ".env"])
        _empty(Path(self._layout.home))
        _empty(Path(self._layout.temporary))
        for name in self._data_folders:
            (self._root / name).mkdir()
        for plugin in SWITCHED_OFF_PLUGINS:
            if (self._root / "plugins" / plugin).is_dir():
                self.write(f"usr/plugins/{plugin}/.toggle-0", b"")

    def read(self, name: str) -> bytes | None:
        try:
            return self._locate(name).read_bytes()
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
            return None

    def write(self, name: str, content: bytes) -> None:
        path = self._locate(name)
        self._layout.note_write(str(path))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)

    def remove(self, names: list[str]) -> None:
        for path in map(self._locate, names):
            self._layout.note_write(str(path))
            _delete(path)

    def _locate(self, name: str) -> Path:
        path = os.path.realpath(self._root / name)
        if not path.startswith(self._layout.root + os.sep):
            raise Refusal(f"{name!r} is not a path inside the installation")
        return Path(path)

    def _restore_code(self) -> None:
        _empty(self._root)
        shutil.copytree(self._layout.pristine, self._root, dirs_exist_ok=True)


def _empty(folder: Path) -> None:
    for path in folder.iterdir():
        _delete(path)


def _delete(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    elif os.path.lexists(path):
        path.unlink()
