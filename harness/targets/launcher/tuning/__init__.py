"""What makes forked servers quick. It touches libraries only, and none of it applies with --cold.

A server tells of the pure work that it had to do, such as importing a library or parsing a YAML text.
These lessons go to the zygote, which does the same work once, and later servers inherit the result.
"""

import contextlib
import gc
import select
import socket
import sys
from pathlib import Path
from typing import Any, Protocol

from ..layout import Layout
from .bytecode import Bytecode
from .libraries import Libraries, libraries_of
from .pages import Pages
from .patterns import Patterns
from .schemas import Schemas
from .shortcuts import install_shortcuts
from .source_lines import SourceLines
from .watchers import Watchers
from .yaml_texts import YamlTexts

Lesson = tuple[str, Any]


class Subject(Protocol):
    def take(self) -> list[Any]:
        """The work done in this process since the last call, as JSON values."""

    def learn(self, item: Any) -> None: ...


class Tuning:
    def __init__(self, layout: Layout) -> None:
        gc.disable()
        install_shortcuts()
        self._watchers = Watchers(layout)
        self._pages = Pages()
        self._subjects: dict[str, Subject] = {
            "library": Libraries(layout.root),
            "bytecode": Bytecode(layout),
            "pattern": Patterns(),
            "yaml": YamlTexts(),
            "source": SourceLines(layout.root),
            "schema": Schemas(),
            "pages": self._pages,
        }
        self._learn([("library", name) for name in libraries_of(Path(layout.pristine))])

    def _learn(self, lessons: list[Lesson]) -> None:
        for subject, item in lessons:
            # What fails here fails again in a server, which reports it if it matters.
            with contextlib.suppress(Exception, SystemExit):
                self._subjects[subject].learn(item)

    def before_fork(self, lessons: list[Lesson]) -> None:
        self._learn(lessons)
        for name in self._subjects.keys() - {"pages"}:
            self._subjects[name].take()  # Servers need not tell of what is known here.
        if any(subject == "library" for subject, _ in lessons):
            self._pages.learn([])  # What an import wrote to says little of later servers.
        self._pages.count_fork()
        gc.freeze()  # A collection in a server would copy every page that holds an object.

    def after_fork(self, control: socket.socket) -> None:
        gc.set_threshold(50_000)
        gc.enable()
        if numpy_random := sys.modules.get("numpy.random"):
            numpy_random.seed()  # The standard library's generator sees to this itself.
        self._pages.copy_ahead(wanted_now=lambda: bool(select.select([control], [], [], 0)[0]))

    def when_idle(self) -> list[Lesson]:
        self._watchers.start()
        return [(name, item) for name, subject in self._subjects.items() for item in subject.take()]
