"""The fake's data folders: settings, stores, knowledge and backups."""

import io
import json
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from fakes.agent_zero.traits import Traits
from harness.store.documents import Memory
from harness.targets.generations.plugin_config import MEMORY_CONFIG, MODEL_CONFIG, PluginConfig
from harness.targets.generations.presets import PRESETS_FILE, Presets
from harness.targets.settings import DEFAULT_PRESET, GLOBAL, Settings

PROJECTS = "projects/"


def code_files(traits: Traits) -> dict[str, bytes]:
    """Files that make the fake look like its API generation."""
    marks = (Presets if traits.has_presets else PluginConfig).marks
    return {path: text or b"{}" for path, text in marks.items()}


def project_of(store: str) -> str:
    return store.removeprefix(PROJECTS) if store.startswith(PROJECTS) else GLOBAL


class Folders:
    def __init__(self, root: Path, traits: Traits) -> None:
        self.root = root
        self._traits = traits

    def project(self, name: str) -> Path:
        return self.root / "usr/projects" / name / ".a0proj"

    def store(self, name: str) -> Path:
        project = project_of(name)
        return self.project(project) / "memory" if project else self.root / "usr/memory" / name

    def stores(self) -> list[Path]:
        return sorted([*self.root.glob("usr/memory/*"), *self.root.glob("usr/projects/*/.a0proj/memory")])

    def knowledge(self, store: str) -> Iterator[Memory]:
        """Each file as a memory, under its path. A project's store takes the global files too."""
        project = project_of(store)
        for folder in [
            self.root / "usr/knowledge",
            *([self.project(project) / "knowledge"] if project else []),
        ]:
            for path in sorted(folder.glob("*/*.md")):
                metadata = {"area": path.parent.name, "knowledge_source": True, "source_path": str(path)}
                yield Memory(str(path), path.read_text("utf-8"), metadata)

    def settings(self) -> Settings:
        isolation = self._read(MEMORY_CONFIG)["project_memory_isolation"]
        if not self._traits.has_presets:
            return Settings(
                {DEFAULT_PRESET: self._read(MODEL_CONFIG)["embedding_model"]}, isolation=isolation
            )
        presets = {preset["name"]: preset.get("embedding", {}) for preset in self._read(PRESETS_FILE)}
        scopes = [GLOBAL, *(path.name for path in self.root.glob("usr/projects/*"))]
        files = {scope: path for scope in scopes if (path := self._selection(scope)).exists()}
        return Settings(
            presets, {scope: self._read(path)["model_preset"] for scope, path in files.items()}, isolation
        )

    def save_presets(self, presets: list[dict[str, Any]]) -> None:
        self._write(PRESETS_FILE, presets)

    def save_config(self, config: dict[str, Any]) -> None:
        if self._traits.has_presets:
            default, *others = self._read(PRESETS_FILE)
            self.save_presets([{**default, "embedding": config["embedding_model"]}, *others])
        else:
            self._write(MODEL_CONFIG, config)

    def select(self, scope: str, preset: str) -> None:
        self._write(self._selection(scope), {"model_preset": preset})

    def backup(self) -> bytes:
        output = io.BytesIO()
        with zipfile.ZipFile(output, "w") as archive:
            for path in filter(Path.is_file, (self.root / "usr").rglob("*")):
                archive.write(path, path.relative_to(self.root))
        return output.getvalue()

    def restore(self, data: bytes, wanted: Callable[[str], bool]) -> None:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            archive.extractall(self.root, [name for name in archive.namelist() if wanted(name)])

    def _selection(self, scope: str) -> Path:
        return (
            self.project(scope) / "plugins/_model_config/config.json" if scope else self.root / MODEL_CONFIG
        )

    def _read(self, path: str | Path) -> Any:
        return json.loads((self.root / path).read_bytes())

    def _write(self, path: str | Path, value: object) -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(json.dumps(value))
