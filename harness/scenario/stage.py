"""The state that the steps of one scenario share."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from harness.reference.embedder import Endpoint
from harness.reference.rebuild import Embed
from harness.scenario.disk import NO_FILES, Disk
from harness.scenario.history import Access, Event
from harness.scenario.ledger import Ledger
from harness.scenario.local_models import local_embedder
from harness.scenario.provider import CHARACTERS_PER_TOKEN, OPENAI_TOKEN_LIMIT, Provider
from harness.scenario.server import Server
from harness.store.documents import Memory
from harness.store.files import STORE_FILES
from harness.targets.agent_zero import AgentZero
from harness.targets.host import Host
from harness.targets.routes import LocalModel, Route, route_of, tidy
from harness.targets.settings import GLOBAL, Model, Settings


@dataclass(frozen=True)
class Rig:
    """What every scenario of a run is played on."""

    host: Host
    agent_zero: AgentZero
    provider: Provider
    own_memories: Sequence[Memory] = ()
    """A user's documents, which replace the generated seeds."""
    hashes: bool = True
    """Whether the release writes a hash file."""


@dataclass(frozen=True)
class Snapshot:
    archive: bytes
    settings: Settings
    ledgers: dict[str, Ledger]


class Stage:
    def __init__(self, rig: Rig, settings: Settings) -> None:
        self.rig = rig
        self.settings = settings
        self.server = Server(rig.host, rig.agent_zero)
        self.ledgers: dict[str, Ledger] = {}
        self.disks: dict[str, Disk] = {}
        self.backup: Snapshot | None = None
        self.chat: str | None = None
        self.failing = False
        self.longest_text = OPENAI_TOKEN_LIMIT * CHARACTERS_PER_TOKEN
        self.numbers = itertools.count(1)
        self._chats = itertools.count(1)
        self._projects = {GLOBAL}
        rig.host.reset()
        rig.provider.reset(on_hang=self.server.give_up)
        rig.host.write({**rig.agent_zero.key_files(), **rig.agent_zero.settings_files(settings)})

    @property
    def event(self) -> Event:
        return self.server.event

    def disk(self, store: str) -> Disk:
        return self.disks.get(store, NO_FILES)

    def read_disks(self) -> dict[str, Disk]:
        folders = {store: self.rig.agent_zero.store_folder(store) for store in self.ledgers}
        found = self.rig.host.read(
            [f"{folder}/{name}" for folder in folders.values() for name in STORE_FILES]
        )
        disks = {}
        for store, folder in folders.items():
            disk = Disk({name: found[path] for name in STORE_FILES if (path := f"{folder}/{name}") in found})
            # The old object has already parsed these bytes.
            disks[store] = self.disk(store) if self.disk(store) == disk else disk
        return disks

    def store_of(self, project: str) -> str:
        """Creates the project at its first mention."""
        if project not in self._projects:
            self._projects.add(project)
            self.server.api().create_project(project, self.settings)
        store = project if self.settings.isolation else GLOBAL
        self.ledgers.setdefault(store, Ledger())
        return store

    def model(self, scope: str, preset: str | None = None) -> Model:
        return tidy(self.settings.model(preset or self.settings.preset_of(scope)))

    def open_dashboard(self, project: str) -> str:
        """Note that this step uses the project's store with that store's model, and return the store."""
        store = self.store_of(project)
        self._note_access(store, self.model(store))
        return store

    def open_chat(self, project: str, preset: str | None = None) -> tuple[str, str]:
        """As `open_dashboard`, for a new chat with its project's model or its own. Also returns its id."""
        store = self.store_of(project)
        self._note_access(store, self.model(project, preset))
        chat = self.chat = f"chat{next(self._chats)}"
        if project != GLOBAL:
            self.server.api().activate_project(project, chat)
        if preset:
            self.server.api().select_chat_preset(preset, chat)
            self.server.settle()
        return store, chat

    def _note_access(self, store: str, model: Model) -> None:
        route = route_of(model)
        self.event.access = Access(store, route, self.embedder(route), refusable="dimensions" in model.kwargs)

    def embedder(self, route: Route) -> Embed | None:
        if isinstance(route, LocalModel):
            return local_embedder(route.name)
        return self.rig.provider.embedder(route) if isinstance(route, Endpoint) else None


Action = Callable[[Stage, Any], None]
"""Performs one kind of step."""
