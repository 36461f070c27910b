"""A chat turn: recall, ask the chat model, and run the one tool that matters here."""

import json
from collections.abc import Callable
from typing import Any

import httpx

from fakes.agent_zero.backend import Backend, search_areas, with_new_id
from fakes.agent_zero.folders import PROJECTS, Folders
from fakes.agent_zero.open_store import WidthAssertion
from fakes.agent_zero.traits import Traits
from harness.store.documents import Memory
from harness.targets.agent_zero import CHAT_URL, MAIN_CHAT_MODEL, THRESHOLD
from harness.targets.settings import GLOBAL

RECALLED = ((("main", "fragments"), 5), (("solutions",), 3))
GREETING = "Hello " * 8 + "." * 400
"""Part of every query, and like the real one long enough to meet a provider's small limit."""


class Chats:
    def __init__(
        self,
        folders: Folders,
        traits: Traits,
        memory: Backend,
        client: httpx.Client,
        say: Callable[[str], None],
    ) -> None:
        self.projects: dict[str, str] = {}
        self.presets: dict[str, str] = {}
        self._folders = folders
        self._traits = traits
        self._memory = memory
        self._client = client
        self._say = say

    def preset(self, chat: str) -> str:
        return self.presets.get(chat) or self._folders.settings().preset_of(self.projects.get(chat, GLOBAL))

    def turn(self, chat: str, text: str) -> str:
        try:
            with self._memory.use(self._store(chat), self.preset(chat)) as store:
                query = f"{text}\n\n{GREETING}\n{text}"
                recalled = [
                    memory.text
                    for areas, limit in RECALLED
                    for memory in search_areas(store, query, limit, THRESHOLD, areas)
                    if self._traits.mutant != "chat-ignores-memories"
                ]
                prompt = "\n\n".join([text, *recalled])
                while (tool := self._ask(prompt))["tool_name"] == "memory_save":
                    arguments = tool["tool_args"]
                    store.put(with_new_id(Memory("", arguments["text"], {"area": arguments["area"]})))
                return str(tool["tool_args"]["text"])
        except Exception as error:
            detail = error.source_line if isinstance(error, WidthAssertion) else error
            self._say(f"(fake) the chat failed with {type(error).__name__}: {detail}")
            raise

    def reindex(self, chat: str) -> bool:
        self._memory.close(self._store(chat))
        try:
            with self._memory.use(self._store(chat), self.preset(chat)):
                return True
        except WidthAssertion as error:
            self._say(f"(fake) the reindex failed at {error.source_line}")
            raise

    def _store(self, chat: str) -> str:
        project = self.projects.get(chat)
        return f"{PROJECTS}{project}" if project and self._folders.settings().isolation else "default"

    def _ask(self, prompt: str) -> Any:
        body = {"model": MAIN_CHAT_MODEL, "messages": [{"role": "user", "content": prompt}]}
        reply = self._client.post(f"{CHAT_URL}/chat/completions", json=body).json()
        return json.loads(reply["choices"][0]["message"]["content"])
