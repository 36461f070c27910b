"""Ends a server at a chosen write to one of its stores."""

import contextlib
import os
import re
import threading
from collections.abc import Callable
from typing import Any, NoReturn

FAISS_WRITE = "faiss.write_index"
"""FAISS writes from C++, unseen by audit hooks. Whoever wraps it raises this event, with the path."""

WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC

# Before usr/ existed, the embedding cache lay among the stores, as memory/embeddings.
_IN_A_STORE = re.compile(r"(usr/memory/[^/]+|memory/(?!embeddings/)[^/]+|(.+/)?\.a0proj/memory)/.", re.DOTALL)


class KillSwitch:
    """Counts the opens for writing, renames and FAISS writes in the stores under `root`."""

    def __init__(self, root: str, die: Callable[[], NoReturn]) -> None:
        self.struck: str | None = None
        """The base name of the file at which it struck, until the next `arm` or `disarm`."""
        self._root = os.path.join(os.path.realpath(root), "")
        self._die = die
        self._remaining = 0
        self._during = False
        self._lock = threading.RLock()

    def arm(self, number: int, during: bool) -> None:
        """Strike before the `number`th write from now or, with `during`, after its open or rename."""
        if number < 1:
            raise ValueError(f"writes are counted from 1, not from {number}")
        with self._lock:
            self._remaining, self._during, self.struck = number, during, None

    def disarm(self) -> None:
        with self._lock:
            self._remaining, self.struck = 0, None

    def audit(self, event: str, args: tuple[Any, ...]) -> None:
        if not self._remaining and self.struck is None:
            return
        if event == "open" and args[2] & WRITING:
            self._count(args[0], lambda: os.close(os.open(args[0], args[2], 0o666)))
        elif event == FAISS_WRITE:
            self._count(args[0], lambda: open(args[0], "wb").close())
        elif event == "os.rename":
            self._count(args[1], lambda: os.replace(args[0], args[1]))

    def _count(self, path: Any, begin_write: Callable[[], None]) -> None:
        name = self._store_file_name(path)
        if name is None:
            return
        with self._lock:
            if self._remaining:
                self._remaining -= 1
                if self._remaining:
                    return
                if self._during:
                    with contextlib.suppress(OSError):
                        begin_write()
                self.struck = name
            # Where `die` only raises, this also stops the writes of clean-up code and of other threads.
            if self.struck is not None:
                self._die()

    def _store_file_name(self, path: Any) -> str | None:
        if isinstance(path, int):
            return None
        real = os.path.realpath(os.fsdecode(path))
        name = os.path.basename(real)
        in_a_store = real.startswith(self._root) and _IN_A_STORE.match(real, len(self._root))
        return name if in_a_store and name != "knowledge_import.json" else None
