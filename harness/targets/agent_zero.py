"""Agent Zero's HTTP API and folders. A generation subclasses this and overrides what differs."""

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Literal

import yaml

from harness.store.documents import Memory
from harness.targets.routes import API_KEYS
from harness.targets.session import Reply, Session
from harness.targets.settings import GLOBAL, SaveRoute, Settings

Feature = Literal["a second save route", "backups", "knowledge reindexing", "presets", "projects"]

THRESHOLD = 0.7
TOP_K = 10
CHAT_URL = "http://chat.test/v1"
MAIN_CHAT_MODEL = "main"
UTILITY_CHAT_MODEL = "utility"


def chat_block(name: str) -> dict[str, Any]:
    return {
        "provider": "other",
        "name": name,
        "api_base": CHAT_URL,
        "ctx_length": 128_000,
        "kwargs": {"a0_api_mode": "chat"},
    }


def json_file(value: object) -> bytes:
    return json.dumps(value).encode()


class AgentZero(ABC):
    name: ClassVar[str]
    marks: ClassVar[dict[str, bytes]]
    """Files that the code must have to be of this generation, each with a text that it must hold."""
    sources: ClassVar[tuple[str, ...]]
    """The files that decide what happens to a store. A pin records their digests."""
    features: ClassVar[frozenset[Feature]]

    prefix = "/api"
    memory_routes = "plugins/_memory/"
    memory_folder = "usr/memory"
    cache_folder = "tmp/memory/embeddings"
    knowledge_folder = "usr/knowledge"
    env_file = "usr/.env"
    api_keys: ClassVar[Mapping[str, str]] = API_KEYS

    session: Session

    def __init__(self, code: Mapping[str, bytes]) -> None:
        """`code` holds the files named in `marks`."""
        self._code = code

    def yaml_in_code(self, path: str) -> Any:
        return yaml.load(self._code[path], yaml.CSafeLoader)

    @abstractmethod
    def settings_files(self, settings: Settings) -> dict[str, bytes]:
        """The files that hold these settings, with automatic memorising off."""

    @abstractmethod
    def save(self, settings: Settings, preset: str, via: SaveRoute) -> Reply:
        """Save `settings`, in which `preset` was edited, through the UI's route or the second one."""

    def select_preset(self, preset: str, project: str) -> Reply:
        raise NotImplementedError

    def select_chat_preset(self, preset: str, chat: str) -> Reply:
        raise NotImplementedError

    def key_files(self) -> dict[str, bytes]:
        lines = [f"API_KEY_{provider.upper()}={key}\n" for provider, key in self.api_keys.items()]
        return {self.env_file: "".join(lines).encode()}

    def store_name(self, project: str) -> str:
        return "default" if project == GLOBAL else f"projects/{project}"

    def store_folder(self, project: str) -> str:
        return (
            f"{self.memory_folder}/default"
            if project == GLOBAL
            else f"{self._project_folder(project)}/memory"
        )

    def knowledge_file(self, project: str, area: str, name: str) -> str:
        folder = self.knowledge_folder if project == GLOBAL else f"{self._project_folder(project)}/knowledge"
        return f"{folder}/{area}/{name}"

    def _project_folder(self, project: str) -> str:
        return f"usr/projects/{project}/.a0proj"

    def _dashboard(self, action: str, store: str, **fields: Any) -> Reply:
        route = f"{self.memory_routes}memory_dashboard"
        return self.session.post(route, action=action, memory_subdir=store, **fields)

    def search(self, store: str, query: str, area: str = "", threshold: float = THRESHOLD) -> Reply:
        return self._dashboard("search", store, search=query, area=area, limit=TOP_K, threshold=threshold)

    def browse(self, store: str, limit: int) -> Reply:
        return self._dashboard("search", store, search="", limit=limit)

    def ids_in(self, reply: Reply) -> list[str]:
        return [str(memory.get("id")) for memory in reply.field("memories")]

    def update(self, store: str, memory: Memory) -> Reply:
        form = {"content_full": memory.text, "metadata": dict(memory.metadata)}
        return self._dashboard("update", store, original=form, edited=form)

    def delete(self, store: str, memory_id: str) -> Reply:
        return self._dashboard("delete", store, memory_id=memory_id)

    def create_project(self, project: str, settings: Settings) -> Reply:
        form = {"name": project, "title": project, **self._project_fields(settings)}
        return self.session.post("projects", action="create", project=form)

    def _project_fields(self, settings: Settings) -> dict[str, str]:
        """The settings that a generation keeps in each project."""
        return {}

    def activate_project(self, project: str, chat: str) -> Reply:
        return self.session.post("projects", action="activate", name=project, context_id=chat)

    def message(self, chat: str, text: str) -> Reply:
        return self.session.post("message", text=text, context=chat)

    def reindex_knowledge(self, chat: str) -> Reply:
        return self.session.post(f"{self.memory_routes}knowledge_reindex", ctxid=chat)

    def notices(self, chat: str | None) -> list[str]:
        """The notifications, and the chat's warnings and errors, that the UI would show."""
        page = self.session.post("poll", context=chat, timezone="UTC").body
        warnings = [item for item in page.get("logs", []) if item.get("type") in ("warning", "error")]
        shown = [*warnings, *page.get("notifications", [])]
        parts = ("heading", "content", "title", "message", "detail")
        return [" ".join(str(item.get(part) or "") for part in parts) for item in shown]

    def create_backup(self) -> Reply:
        defaults = self.session.post("backup_get_defaults").field("default_patterns")
        return self.session.post("backup_create", **defaults, include_hidden=True)

    def restore_backup(self, archive: bytes) -> Reply:
        form = {"overwrite_policy": "overwrite", "clean_before_restore": "false"}
        return self.session.upload("backup_restore", {"backup_file": ("backup.zip", archive)}, form)
