"""Loads the checkout's compiled code once. Each server still runs every module for itself."""

import os
from importlib.machinery import SourceFileLoader
from types import CodeType

from ..layout import Layout


class Bytecode:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._code: dict[str, CodeType | None] = {}
        self._new: list[str] = []
        load = SourceFileLoader.get_code

        def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            if layout.is_code(loader.path) and not os.path.exists(layout.code_changed):
                if code := self._code.get(loader.path):
                    return code
                self._new.append(loader.path)
            return load(loader, name)

        SourceFileLoader.get_code = get_code  # type: ignore[assignment, method-assign]

    def take(self) -> list[str]:
        new, self._new = self._new, []
        return new

    def learn(self, path: str) -> None:
        # From the pristine copy, since a server may be changing the other one at this moment.
        with open(self._layout.pristine + path.removeprefix(self._layout.root), "rb") as source:
            self._code[path] = compile(source.read(), path, "exec", dont_inherit=True)
