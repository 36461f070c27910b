"""The fake provider: one WSGI application, served in process and on a loopback socket."""

import json
import re
import threading
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIEnvironment

import httpx
import orjson
import respx
from werkzeug import Request, Response
from werkzeug.exceptions import RequestEntityTooLarge

from fakes.provider import chat, embeddings
from fakes.provider.vectors import Refusal, space_of
from fakes.serving import LoopbackServer
from harness.reference.embedder import Endpoint
from harness.reference.rebuild import Embed
from harness.reference.store import PROBES
from harness.scenario.provider import CHARACTERS_PER_TOKEN, LIMITS, EmbeddingRequest, ProviderLog
from harness.scenario.steps import Fail, FaultKind
from harness.targets.agent_zero import MAIN_CHAT_MODEL
from harness.targets.routes import host_of

REACHABLE = r"(.+\.test|host\.docker\.internal)"
MOST_REQUEST_BYTES = 128 * 2**20


class FakeProvider:
    """Meets harness.scenario.provider.Provider. Endpoints are told apart by the Host header."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.reset(on_hang=lambda: None)

    @cached_property
    def _server(self) -> LoopbackServer:
        return LoopbackServer(self)

    @property
    def port(self) -> int:
        return self._server.port

    def close(self) -> None:
        if "_server" in vars(self):
            self._server.close()

    def client(self) -> httpx.Client:
        """A client that reaches this provider in process, and nothing else."""
        serve = respx.WSGIHandler(self)

        # A respx router would also keep every request and reply.
        def answer(request: httpx.Request) -> httpx.Response:
            if not re.fullmatch(REACHABLE, request.url.host):
                raise httpx.ConnectError(f"{request.url.host} cannot be reached")
            return serve(request)

        return httpx.Client(transport=httpx.MockTransport(answer))

    def reset(self, on_hang: Callable[[], None]) -> None:
        self._on_hang = on_hang
        self._log = ProviderLog()
        self.fail(None)
        self.hold_next_batch(None)
        self.call_tool(None)

    def embedder(self, endpoint: Endpoint) -> Embed | None:
        host = host_of(endpoint.url)
        path = urlsplit(endpoint.url).path + ("/api/embed" if endpoint.api == "ollama" else "/embeddings")
        try:
            space = space_of(host, path, endpoint.model, endpoint.options.get("dimensions"))
        except Refusal:
            return None
        return space if re.fullmatch(REACHABLE, host) else None

    def fail(self, fault: Fail | None) -> None:
        self._fault = fault
        self._answers_left = fault.after if fault else 0

    def hold_next_batch(self, meanwhile: Callable[[], None] | None) -> None:
        self._meanwhile = meanwhile

    def call_tool(self, tool: Mapping[str, Any] | None) -> None:
        self._tool = tool

    def take_log(self) -> ProviderLog:
        with self._lock:
            log, self._log = self._log, ProviderLog()
        return log

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        request = Request(environ)
        request.max_content_length = MOST_REQUEST_BYTES
        try:
            body = json.loads(request.get_data() or "{}")
            if request.path.endswith("/chat/completions"):
                response = self._chat(body)
            elif "input" in body:
                response = Response(self._embed(request, body), mimetype="application/json")
            else:
                raise Refusal(404, f"{request.path} is not served here")
        except Refusal as refusal:
            complaint = orjson.dumps({"error": {"message": str(refusal), "type": "fake_provider_error"}})
            # OpenAI's SDK obeys this header, so its retries cost no waiting.
            response = Response(complaint, refusal.status, {"retry-after-ms": "1"}, "application/json")
        except RequestEntityTooLarge as error:
            return error(environ, start_response)
        return response(environ, start_response)

    def _chat(self, body: dict[str, Any]) -> Response:
        if body.get("model") != MAIN_CHAT_MODEL:
            return chat.completion(body, "A chat")
        with self._lock:
            self._log.prompts.append(chat.prompt_of(body))
            tool, self._tool = self._tool or chat.FINAL_ANSWER, None
        return chat.completion(body, json.dumps(tool))

    def _embed(self, request: Request, body: dict[str, Any]) -> bytes:
        texts = (body["input"],) if isinstance(body["input"], str) else tuple(body["input"])
        host, model, dimensions = host_of(request.host_url), str(body.get("model")), body.get("dimensions")
        key = request.authorization.token if request.authorization else None
        fault, meanwhile = self._admit(len(texts))

        def log(status: int, struck: FaultKind | None) -> None:
            entry = EmbeddingRequest(host, request.path, model, dimensions, key, texts, status, struck)
            with self._lock:
                self._log.embeddings.append(entry)

        try:
            space = space_of(host, request.path, model, dimensions)
            embeddings.enforce_format(host, body)
            embeddings.enforce_limits(model, texts, space.width, fault)
            if isinstance(fault, int):
                raise Refusal(fault, f"the provider is failing with status {fault}")
        except Refusal as refusal:
            log(refusal.status, fault)
            raise
        log(504 if fault == "hang" else 200, None if fault in LIMITS else fault)
        if fault == "hang":
            self._on_hang()
            raise Refusal(504, "the provider never answered")
        if meanwhile:
            meanwhile()
        vectors = embeddings.spoil(space(texts), fault)
        tokens = sum(map(len, texts)) // CHARACTERS_PER_TOKEN + 1
        if request.path.endswith("/api/embed"):
            return embeddings.ollama_reply(body, vectors, tokens)
        return embeddings.openai_reply(body, vectors, tokens, reordered=fault == "reordered")

    def _admit(self, inputs: int) -> tuple[FaultKind | None, Callable[[], None] | None]:
        """The fault that this request meets, and what must happen while it waits."""
        with self._lock:
            self._answers_left -= 1
            meanwhile = None
            if inputs > PROBES:
                meanwhile, self._meanwhile = self._meanwhile, None
            return self._fault.kind if self._fault and self._answers_left < 0 else None, meanwhile
