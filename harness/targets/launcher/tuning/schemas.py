"""Builds once the pydantic models that libraries leave unbuilt until their first use."""

import sys
from types import ModuleType
from typing import Any

from ..import_hooks import after_import


class Schemas:
    def __init__(self) -> None:
        self._new: list[tuple[str, str]] = []
        after_import("pydantic._internal._model_construction", self._note_builds)

    def take(self) -> list[tuple[str, str]]:
        new, self._new = self._new, []
        return new

    def learn(self, item: Any) -> None:
        module, name = item
        getattr(sys.modules[module], name).model_rebuild(raise_errors=False)

    def _note_builds(self, construction: ModuleType) -> None:
        build = vars(construction).get("complete_model_class")
        if build is None:
            return

        def build_noted(model: Any, *args: Any, **kwargs: Any) -> Any:
            if model.model_config.get("defer_build"):
                self._new.append((model.__module__, model.__qualname__))
            return build(model, *args, **kwargs)

        vars(construction)["complete_model_class"] = build_noted
