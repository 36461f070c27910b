"""Performs a scenario's `configure` and `recall` steps in the browser, and notes what the page showed."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from fakes.provider.chat import FINAL_ANSWER
from harness.errors import CannotTell
from harness.scenario.stage import Stage
from harness.scenario.steps import Configure, Recall
from harness.targets.session import Reply
from harness.targets.settings import DEFAULT_PRESET, GLOBAL
from suites.web_ui import pages
from suites.web_ui.browser import PATIENCE_SECONDS, new_page
from suites.web_ui.save_route import compare_with_adapter

if TYPE_CHECKING:
    from playwright.sync_api import Page

Held = Callable[[Callable[[], None]], None]
"""Calls its argument while the provider holds the rebuild, if one is due, and then lets that go on."""


class User:
    """Each step has a browser of its own, so no page makes requests during another step."""

    def __init__(self, screenshots: Path | None) -> None:
        self._screenshots = screenshots
        self._taken = 0

    def configure(self, stage: Stage, step: Configure) -> None:
        """kwargs are never typed: the step's are what the form is expected to end up with."""
        settings, seen = stage.settings.edited(DEFAULT_PRESET, step.changes), stage.event.seen
        with _visit(stage) as page:
            editor = pages.PresetEditor(page)
            if step.provider:
                before = editor.texts()
                editor.provider.select_option(step.provider)
                for field, text in editor.texts().items():
                    change = "kept" if text == before[field] else f"set to {text}" if text else "cleared"
                    seen[f"{field} after choosing the provider"] = change
                self._screenshot(page, "provider-chosen")
            for control, typed in ((editor.name, step.name), (editor.api_base, step.api_base)):
                if typed is not None:
                    control.fill(typed)
            response, seen["the page says"] = editor.save(settings.model().name)
            stage.event.reply = Reply("ok" if response.ok else "failed")
            path, body = urlsplit(response.url).path, response.request.post_data_json
        seen |= compare_with_adapter(path, body, stage.rig.agent_zero, settings)
        if stage.event.reply.ok:
            stage.settings = settings

    def recall(self, stage: Stage, step: Recall) -> None:
        stage.open_dashboard(GLOBAL)
        with _visit(stage) as page, _holding_rebuild(stage) as held:
            (self._chat if step.via == "chat" else self._browse)(stage, page, held)
            self._screenshot(page, f"{step.via}-{stage.event.reply.status}")

    def _browse(self, stage: Stage, page: "Page", held: Held) -> None:
        dashboard, event = pages.Dashboard(page), stage.event
        request = dashboard.open()

        def look() -> None:
            event.seen["during the rebuild the page shows"] = pages.shown(dashboard.progress) or "nothing"
            self._screenshot(page, "dashboard-rebuilding")

        held(look)
        response = request.response()
        if response is None:
            raise CannotTell(f"the dashboard's request got no answer: {request.failure}")
        body = response.json()
        dashboard.wait_until_loaded()
        event.reply = Reply("ok" if body.get("success") else "failed", pages.shown(dashboard.error), body)
        event.listed = tuple(stage.rig.agent_zero.ids_in(event.reply))
        _note_error(stage)

    def _chat(self, stage: Stage, page: "Page", held: Held) -> None:
        chat, event = pages.Chat(page), stage.event
        stage.chat = chat.start("Hello")

        def look() -> None:
            # The server stands still now, so the page is up to date once it has the server's last status.
            status = stage.server.api().session.post("poll", context=stage.chat, timezone="UTC")
            chat.progress.filter(has_text=status.field("log_progress")).wait_for(state="attached")
            event.seen["during the rebuild the page shows"] = pages.shown(chat.progress) or "nothing"
            self._screenshot(page, "chat-rebuilding")

        held(look)
        chat.wait_for(FINAL_ANSWER["tool_args"]["text"])
        error = pages.shown(chat.error)
        event.reply = Reply("failed" if error else "ok", error)
        _note_error(stage)

    def _screenshot(self, page: "Page", name: str) -> None:
        if self._screenshots:
            self._taken += 1
            page.screenshot(path=self._screenshots / f"{self._taken}-{name}.png")


@contextmanager
def _holding_rebuild(stage: Stage) -> Iterator[Held]:
    model = stage.model(GLOBAL)
    due = stage.disk(GLOBAL).model != (model.provider, model.name) and not stage.failing
    arrived, released = threading.Event(), threading.Event()

    def hold() -> None:
        arrived.set()
        released.wait()

    def held(look: Callable[[], None]) -> None:
        if due:
            if not arrived.wait(PATIENCE_SECONDS):
                raise CannotTell("the page started no rebuild, though the model has changed")
            look()
        released.set()

    stage.rig.provider.hold_next_batch(hold if due else None)
    try:
        yield held
    finally:
        released.set()
        stage.rig.provider.hold_next_batch(None)


@contextmanager
def _visit(stage: Stage) -> Iterator["Page"]:
    stage.server.api()
    with new_page() as page:
        pages.load(page, stage.server.url)
        yield page


def _note_error(stage: Stage) -> None:
    """Not the whole text, which holds paths and varies with LiteLLM's version."""
    event = stage.event
    event.requests += stage.rig.provider.take_log().embeddings
    if not event.reply.ok:
        refusals = {f"status {request.status}" for request in event.requests if request.status != 200}
        quoted = any(refusal in event.reply.message for refusal in refusals)
        event.seen["the page shows an error"] = bool(event.reply.message)
        event.seen["it quotes the provider"] = quoted
