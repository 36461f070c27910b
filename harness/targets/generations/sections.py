"""v0.9.6 and v0.9.7: the UI saves sections of fields, and the user's files are not yet under usr/."""

from collections.abc import Mapping
from typing import ClassVar

from harness.targets.agent_zero import Feature
from harness.targets.generations.flat_settings import SETTINGS_CODE, FlatSettings
from harness.targets.routes import API_KEYS
from harness.targets.session import Reply
from harness.targets.settings import SaveRoute, Settings


class Sections(FlatSettings):
    name = "sections"
    marks: ClassVar[dict[str, bytes]] = {
        **FlatSettings.marks,
        "python/api/settings_set.py": b"convert_in(input)",
        SETTINGS_CODE: b'settings["sections"]',
    }
    features: ClassVar[frozenset[Feature]] = frozenset({"backups"})

    settings_file = "tmp/settings.json"
    memory_folder = "memory"
    cache_folder = "memory/embeddings"
    knowledge_folder = "knowledge/custom"
    env_file = ".env"
    # Without one, v0.9.6's LiteLLM sends LM Studio a blank key, which its own HTTP client refuses.
    api_keys: ClassVar[Mapping[str, str]] = {**API_KEYS, "lm_studio": "fake-lm-studio-key"}

    def save(self, settings: Settings, preset: str, via: SaveRoute) -> Reply:
        form, typed = self.session.post("settings_get").field("settings"), self._typed(settings)
        for section in form["sections"]:
            for field in section.get("fields", []):
                field["value"] = typed.get(field["id"], field.get("value"))
        return self.session.post("settings_set", **form)


class SectionsWithProjects(Sections):
    name = "sections-with-projects"
    marks: ClassVar[dict[str, bytes]] = {
        **Sections.marks,
        "python/api/knowledge_reindex.py": b"",
        "python/api/projects.py": b"",
    }
    features: ClassVar[frozenset[Feature]] = FlatSettings.features
