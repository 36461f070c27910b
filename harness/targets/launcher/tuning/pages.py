"""Has a waiting server copy the memory pages that it is going to write to. Linux only.

A fork shares its pages until it writes to them, and Python writes to every object that it uses. Those
faults are a fifth of a scenario. Now and then a server takes them itself and tells which they were.
"""

import contextlib
import ctypes
import mmap
import re
import sys
from collections.abc import Callable, Iterator

Run = tuple[int, int]
"""An address and a length."""

_SURVEY_EVERY = 25
_POPULATE_FOR_WRITING = 23
# The top byte of a page's entry in /proc/self/pagemap: present, anonymous, and mapped by this process alone.
_OWN_PAGES = re.compile(b"\x81+")


class Pages:
    def __init__(self) -> None:
        self._written: list[Run] = []
        self._forks = 0

    @property
    def _surveying(self) -> bool:
        return sys.platform == "linux" and (not self._written or self._forks % _SURVEY_EVERY == 0)

    def count_fork(self) -> None:
        self._forks += 1

    def take(self) -> list[list[Run]]:
        if self._surveying:
            with contextlib.suppress(OSError):
                return [list(_own_pages())]
        return []

    def learn(self, written: list[Run]) -> None:
        self._written = written

    def copy_ahead(self, wanted_now: Callable[[], bool]) -> None:
        if self._surveying or not self._written:
            return
        advise = ctypes.CDLL(None).madvise
        advise.argtypes = (ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int)
        for number, (address, length) in enumerate(self._written):
            if number % 64 == 0 and wanted_now():
                return
            advise(address, length, _POPULATE_FOR_WRITING)  # It changes no content, and may fail.


def _own_pages() -> Iterator[Run]:
    with open("/proc/self/maps", "rb") as maps, open("/proc/self/pagemap", "rb", buffering=0) as pagemap:
        for addresses in re.findall(rb"^(\w+)-(\w+) rw-p", maps.read(), re.MULTILINE):
            start, end = (int(address, 16) // mmap.PAGESIZE for address in addresses)
            pagemap.seek(8 * start)
            for run in _OWN_PAGES.finditer(pagemap.read(8 * (end - start))[7::8]):
                yield (start + run.start()) * mmap.PAGESIZE, len(run[0]) * mmap.PAGESIZE
