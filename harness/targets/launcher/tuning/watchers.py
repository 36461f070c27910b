"""Spares a server the watching of its own code, which takes longer than the rest of its start.

Agent Zero sets up all of its file watchers anew each time that it adds one. Here only the last set is
started, once the server is idle, and only on the data folders.
"""

import os
from types import ModuleType
from typing import Any

from ..import_hooks import after_import
from ..layout import Layout


class Watchers:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._held: list[Any] | None = []
        after_import("watchdog.observers.api", self._hold_emitters)
        after_import("watchdog.observers.inotify_c", _ignore_reads)

    def start(self) -> None:
        held, self._held = self._held, None
        for emitter in held or ():
            if emitter.should_keep_running():
                emitter.start()

    def _hold_emitters(self, api: ModuleType) -> None:
        start = api.EventEmitter.start

        def start_if_needed(emitter: Any) -> None:
            if self._layout.is_code(os.fsdecode(emitter.watch.path)):
                return
            if self._held is None:
                start(emitter)
            else:
                self._held.append(emitter)

        api.EventEmitter.start = start_if_needed


def _ignore_reads(inotify: ModuleType) -> None:
    events = inotify.InotifyConstants
    vars(inotify)["WATCHDOG_ALL_EVENTS"] &= ~(events.IN_OPEN | events.IN_CLOSE_NOWRITE)
