"""v2.5 on: the models are presets, which scopes select."""

from typing import Any, ClassVar

from harness.targets.agent_zero import MAIN_CHAT_MODEL, UTILITY_CHAT_MODEL, Feature, chat_block, json_file
from harness.targets.generations.plugin_config import MODEL_CONFIG, PluginConfig
from harness.targets.session import Reply
from harness.targets.settings import GLOBAL, SaveRoute, Settings

PRESETS_FILE = "usr/plugins/_model_config/presets.yaml"
PRESETS_ROUTE = "plugins/_model_config/model_presets"


class Presets(PluginConfig):
    name = "presets"
    marks: ClassVar[dict[str, bytes]] = {
        **PluginConfig.marks,
        "plugins/_model_config/api/model_presets.py": b"",
        "plugins/_model_config/default_config.yaml": b"model_preset",
    }
    features: ClassVar[frozenset[Feature]] = PluginConfig.features | {"presets"}

    def save(self, settings: Settings, preset: str, via: SaveRoute) -> Reply:
        if via == "api":
            return super().save(settings, preset, via)
        return self.session.post(PRESETS_ROUTE, action="save", presets=self._presets(settings))

    def select_preset(self, preset: str, project: str) -> Reply:
        return self.session.post(PRESETS_ROUTE, action="select", name=preset, project_name=project)

    def select_chat_preset(self, preset: str, chat: str) -> Reply:
        self.session.post("chat_create", new_context=chat)
        route = "plugins/_model_config/model_override"
        return self.session.post(route, action="set_preset", preset_name=preset, context_id=chat)

    def _model_files(self, settings: Settings) -> dict[str, bytes]:
        return {
            PRESETS_FILE: json_file(self._presets(settings)),
            MODEL_CONFIG: json_file({"model_preset": settings.preset_of(GLOBAL)}),
        }

    def _presets(self, settings: Settings) -> list[dict[str, Any]]:
        chats = {"chat": chat_block(MAIN_CHAT_MODEL), "utility": chat_block(UTILITY_CHAT_MODEL)}
        return [
            {"name": name, **chats, **({"embedding": dict(fields)} if fields else {})}
            for name, fields in settings.presets.items()
        ]
