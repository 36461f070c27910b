"""The routes of Agent Zero's HTTP API that the driver uses. One App is one boot."""

from collections.abc import Callable, Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

import httpx
import orjson
from werkzeug import Request, Response

from fakes.agent_zero.backend import Backend
from fakes.agent_zero.chats import Chats
from fakes.agent_zero.dashboard import dashboard
from fakes.agent_zero.folders import Folders
from fakes.agent_zero.traits import Traits
from harness.store.files import DOCUMENTS
from harness.targets.settings import Model

TOKEN = "fake-csrf-token"

Body = dict[str, Any]


class App:
    def __init__(
        self,
        folders: Folders,
        traits: Traits,
        memory: Backend,
        client: httpx.Client,
        say: Callable[[str], None],
    ) -> None:
        self.on_reload: Callable[[], None] = lambda: None
        self._folders = folders
        self._traits = traits
        self._memory = memory
        self._chats = chats = Chats(folders, traits, memory, client, say)
        self._routes: dict[str, Callable[[Body], Body | Response]] = {
            "csrf_token": lambda body: {"ok": True, "token": TOKEN},
            "poll": lambda body: {"logs": [], "notifications": []},
            "chat_create": lambda body: {"ok": True},
            "message": lambda body: {"message": chats.turn(body["context"], body["text"])},
            "projects": self._projects,
            "plugins": self._save_plugin_config,
            "plugins/_memory/memory_dashboard": lambda body: dashboard(memory, traits, body),
            "plugins/_memory/knowledge_reindex": lambda body: {"ok": chats.reindex(body["ctxid"])},
            "plugins/_model_config/model_config_set": self._set_config,
            "plugins/_model_config/model_presets": self._presets,
            "plugins/_model_config/model_override": self._override,
            "backup_get_defaults": lambda body: {"default_patterns": {}},
            "backup_create": self._backup,
            "backup_restore": self._restore,
        }

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        return self._respond(Request(environ))(environ, start_response)

    def _respond(self, request: Request) -> Response:
        route = self._routes.get(request.path.removeprefix("/api/"))
        if route is None:
            return Response("This is the fake of Agent Zero. It has no web UI, and no such route.", 404)
        if request.method == "POST" and request.headers.get("X-CSRF-Token") != TOKEN:
            return Response("no CSRF token", 403)
        try:
            answer = route(request.get_json(silent=True) or dict(request.files))
        except Exception as error:
            return Response(f"{type(error).__name__}: {error}", 500)
        if isinstance(answer, Response):
            return answer
        return Response(orjson.dumps(answer, default=str), mimetype="application/json")

    def _reload_if(self, changed: bool) -> Body:
        if changed and self._traits.mutant != "save-skips-reload":
            self._memory.reload()
            self.on_reload()
        return {"ok": True}

    def _models(self) -> dict[str, Model]:
        settings = self._folders.settings()
        return {preset: settings.model(preset) for preset in settings.presets}

    def _save_plugin_config(self, body: Body) -> Body:
        self._folders.save_config(body["settings"])
        return {"ok": True}

    def _set_config(self, body: Body) -> Body:
        """This route does not look at api_base."""
        old = self._folders.settings().model()
        self._folders.save_config(body["config"])
        new = self._folders.settings().model()
        return self._reload_if((old.provider, old.name, old.kwargs) != (new.provider, new.name, new.kwargs))

    def _presets(self, body: Body) -> Body:
        before = self._models()
        if body["action"] == "save":
            self._folders.save_presets(body["presets"])
            return self._reload_if(before != self._models())
        previous = self._folders.settings().preset_of(body["project_name"])
        self._folders.select(body["project_name"], body["name"])
        return self._reload_if(before[previous] != before[body["name"]])

    def _override(self, body: Body) -> Body:
        models, previous = self._models(), self._chats.preset(body["context_id"])
        self._chats.presets[body["context_id"]] = body["preset_name"]
        return self._reload_if(models[previous] != models[body["preset_name"]])

    def _projects(self, body: Body) -> Body:
        if body["action"] == "create":
            self._folders.project(body["project"]["name"]).mkdir(parents=True)
        else:
            self._chats.projects[body["context_id"]] = body["name"]
        return {"ok": True}

    def _backup(self, body: Body) -> Response:
        with self._memory.quiet():
            return Response(self._folders.backup(), mimetype="application/zip")

    def _restore(self, body: Body) -> Body:
        """Open stores stay as they are."""
        skipped = (DOCUMENTS,) if self._traits.mutant == "restore-skips-documents" else ()
        with self._memory.quiet():
            self._folders.restore(body["backup_file"].read(), lambda name: not name.endswith(skipped))
        return {"success": True}
