"""v0.9.8: the models are keys of one settings file, which the UI saves whole."""

from typing import Any, ClassVar

from harness.targets.agent_zero import (
    CHAT_URL,
    MAIN_CHAT_MODEL,
    UTILITY_CHAT_MODEL,
    AgentZero,
    Feature,
    json_file,
)
from harness.targets.session import Reply
from harness.targets.settings import SaveRoute, Settings

SETTINGS_CODE = "python/helpers/settings.py"


class FlatSettings(AgentZero):
    name = "flat-settings"
    marks: ClassVar[dict[str, bytes]] = {
        "python/api/memory_dashboard.py": b"",
        "python/api/settings_set.py": b'input.get("settings"',
        "python/helpers/memory.py": b"index.faiss",
        SETTINGS_CODE: b"usr/settings.json",
    }
    sources: ClassVar[tuple[str, ...]] = (
        "models.py",
        "python/api/memory_dashboard.py",
        "python/extensions/message_loop_prompts_after/_50_recall_memories.py",
        "python/extensions/message_loop_prompts_after/_91_recall_wait.py",
        "python/helpers/backup.py",
        "python/helpers/knowledge_import.py",
        "python/helpers/memory.py",
        SETTINGS_CODE,
    )
    features: ClassVar[frozenset[Feature]] = frozenset({"backups", "knowledge reindexing", "projects"})

    prefix = ""
    memory_routes = ""
    settings_file = "usr/settings.json"

    def settings_files(self, settings: Settings) -> dict[str, bytes]:
        chats = {"chat": MAIN_CHAT_MODEL, "util": UTILITY_CHAT_MODEL}
        values: dict[str, Any] = {
            "memory_memorize_enabled": False,
            # These two have the utility model rewrite the query and filter the hits.
            "memory_recall_query_prep": False,
            "memory_recall_post_filter": False,
            **{f"embed_model_{field}": value for field, value in settings.model()},
        }
        for role, name in chats.items():
            fields = {"provider": "other", "name": name, "api_base": CHAT_URL}
            values |= {f"{role}_model_{field}": value for field, value in fields.items()}
        return {self.settings_file: json_file(values)}

    def save(self, settings: Settings, preset: str, via: SaveRoute) -> Reply:
        form = self.session.post("settings_get").field("settings")
        return self.session.post("settings_set", settings={**form, **self._typed(settings)})

    def _typed(self, settings: Settings) -> dict[str, str]:
        """The embedding form's fields. kwargs is a text box with a line for each."""
        model = settings.model()
        lines = "\n".join(f"{key}={json_file(value).decode()}" for key, value in model.kwargs.items())
        return {f"embed_model_{field}": value for field, value in {**dict(model), "kwargs": lines}.items()}

    def _project_fields(self, settings: Settings) -> dict[str, str]:
        return {"memory": "own" if settings.isolation else "global"}
