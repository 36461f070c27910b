"""v0.9.9.0 to v2.4: the models are the configuration of the `_model_config` plugin."""

from typing import Any, ClassVar

from harness.targets.agent_zero import (
    MAIN_CHAT_MODEL,
    UTILITY_CHAT_MODEL,
    AgentZero,
    Feature,
    chat_block,
    json_file,
)
from harness.targets.session import Reply
from harness.targets.settings import DEFAULT_PRESET, SaveRoute, Settings

MODEL_CONFIG = "usr/plugins/_model_config/config.json"
MEMORY_CONFIG = "usr/plugins/_memory/config.json"
MEMORY_DEFAULTS = "plugins/_memory/default_config.yaml"


class PluginConfig(AgentZero):
    name = "plugin-config"
    marks: ClassVar[dict[str, bytes]] = {
        MEMORY_DEFAULTS: b"",
        "plugins/_memory/api/memory_dashboard.py": b"",
        "plugins/_memory/helpers/memory.py": b"index.faiss",
        "plugins/_model_config/api/model_config_set.py": b"",
        "plugins/_model_config/default_config.yaml": b"embedding_model",
    }
    sources: ClassVar[tuple[str, ...]] = (
        "helpers/backup.py",
        "models.py",
        "plugins/_memory/api/memory_dashboard.py",
        "plugins/_memory/extensions/python/embedding_model_changed/_10_memory_reload.py",
        "plugins/_memory/extensions/python/message_loop_prompts_after/_50_recall_memories.py",
        "plugins/_memory/extensions/python/message_loop_prompts_after/_91_recall_wait.py",
        "plugins/_memory/helpers/knowledge_import.py",
        "plugins/_memory/helpers/memory.py",
        "plugins/_model_config/api/model_config_set.py",
        "plugins/_model_config/api/model_presets.py",
        "plugins/_model_config/helpers/model_config.py",
        "plugins/_model_config/hooks.py",
    )
    features: ClassVar[frozenset[Feature]] = frozenset(
        {"a second save route", "backups", "knowledge reindexing", "projects"}
    )

    def settings_files(self, settings: Settings) -> dict[str, bytes]:
        # A saved configuration replaces the plugin's defaults, so it must repeat them.
        memory = {
            **self.yaml_in_code(MEMORY_DEFAULTS),
            "memory_memorize_enabled": False,
            "project_memory_isolation": settings.isolation,
        }
        return {
            **self._model_files(settings),
            MEMORY_CONFIG: json_file(memory),
            # The retry sleeps for three seconds, and does not repeat a recall that failed.
            "usr/plugins/_error_retry/.toggle-0": b"",
        }

    def save(self, settings: Settings, preset: str, via: SaveRoute) -> Reply:
        config = self._config(settings, preset)
        if via == "api":
            return self.session.post("plugins/_model_config/model_config_set", config=config)
        return self.session.post(
            "plugins", action="save_config", plugin_name="_model_config", settings=config
        )

    def _model_files(self, settings: Settings) -> dict[str, bytes]:
        return {MODEL_CONFIG: json_file(self._config(settings, DEFAULT_PRESET))}

    def _config(self, settings: Settings, preset: str) -> dict[str, Any]:
        return {
            "chat_model": chat_block(MAIN_CHAT_MODEL),
            "utility_model": chat_block(UTILITY_CHAT_MODEL),
            "embedding_model": settings.model(preset).model_dump(),
        }
