"""Keeps a server's writes inside its scratch folder, and the user's .env files out of its reach."""

import errno
import fcntl
import functools
import os
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from .code_files import is_dotenv
from .import_hooks import after_import
from .kill_switch import FAISS_WRITE, WRITING
from .layout import Layout


class FileGuard:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        folders = (layout.root, layout.home, layout.temporary, layout.models)
        self._writable = tuple(folder + os.sep for folder in folders)

    def install(self) -> dict[str, Callable[..., None]]:
        """Returns the checks of audit events."""
        after_import("faiss", _audit_faiss_writes)
        after_import("dotenv.main", self._hide_foreign_dotenvs)
        content, entry = self._check_content, self._check_entry

        def check_both_entries(source: Any, target: Any, source_folder: int, target_folder: int) -> None:
            entry(source, source_folder)
            entry(target, target_folder)

        return {
            "open": self._check_open,
            FAISS_WRITE: content,
            "sqlite3.connect": self._check_database,
            "os.truncate": lambda path, _: content(path),
            "os.chmod": lambda path, _, folder: content(path, folder),
            "os.chown": lambda path, _user, _group, folder: content(path, folder),
            "os.utime": lambda path, _times, _ns, folder: content(path, folder),
            "os.setxattr": lambda path, *_: content(path),
            "os.removexattr": lambda path, _: content(path),
            "os.mkdir": self._check_mkdir,
            "os.remove": entry,
            "os.rmdir": entry,
            "os.symlink": lambda _, link, folder: entry(link, folder),
            "os.link": check_both_entries,
            "os.rename": check_both_entries,
        }

    def _check_open(self, path: Any, _mode: str | None, flags: int) -> None:
        if flags & WRITING:
            self._check_content(path)
        elif self._is_foreign_dotenv(path):
            raise PermissionError(errno.EACCES, "a0-conformance does not let the server read", path)

    def _check_database(self, database: Any) -> None:
        path = os.fsdecode(database).removeprefix("file:").partition("?")[0]
        if path not in ("", ":memory:"):
            self._check_content(path)

    def _check_mkdir(self, path: Any, _mode: int, folder: int) -> None:
        if not os.path.lexists(_absolute(path, folder)):  # Otherwise it fails by itself, as callers expect.
            self._check_entry(path, folder)

    def _check_content(self, path: Any, folder: int = -1) -> None:
        """For a change to what `path` leads to."""
        if not isinstance(path, int):
            self._check(os.path.realpath(_absolute(path, folder)))

    def _check_entry(self, path: Any, folder: int) -> None:
        """For a change to the name itself, which may be that of a link."""
        parent, name = os.path.split(_absolute(path, folder).rstrip(os.sep))
        self._check(os.path.normpath(os.path.join(os.path.realpath(parent), name)))

    def _check(self, real_path: str) -> None:
        if real_path.startswith(self._writable):
            self._layout.note_write(real_path)
        elif real_path not in (os.devnull, self._layout.code_changed, self._layout.temporary):
            raise PermissionError(errno.EACCES, "a0-conformance does not let the server write", real_path)

    def _is_foreign_dotenv(self, path: Any) -> bool:
        if isinstance(path, int) or not is_dotenv(os.path.basename(os.fsdecode(path))):
            return False
        return not os.path.realpath(os.fsdecode(path)).startswith(self._writable)

    def _hide_foreign_dotenvs(self, dotenv: ModuleType) -> None:
        # Libraries look for a .env in the folders above their own. From a virtual environment inside the
        # checkout they find the user's, and a refusal would end their import.
        def open_own(path: Any, *args: Any, **kwargs: Any) -> Any:
            return open(os.devnull if self._is_foreign_dotenv(path) else path, *args, **kwargs)

        vars(dotenv)["open"] = open_own


def _absolute(path: Any, folder: int | None) -> str:
    if folder is None or folder < 0:
        return os.path.join(os.getcwd(), os.fsdecode(path))
    if sys.platform == "darwin":
        base = os.fsdecode(fcntl.fcntl(folder, fcntl.F_GETPATH, bytes(1024)).rstrip(b"\0"))
    else:
        base = os.readlink(f"/proc/self/fd/{folder}")
    return os.path.join(base, os.fsdecode(path))


def _audit_faiss_writes(faiss: ModuleType) -> None:
    write_index = faiss.write_index

    @functools.wraps(write_index)
    def audited(index: Any, target: Any, *flags: Any) -> Any:
        if isinstance(target, str):
            sys.audit(FAISS_WRITE, target)
        return write_index(index, target, *flags)

    vars(faiss)["write_index"] = audited
