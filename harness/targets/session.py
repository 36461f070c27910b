"""Requests to a running Agent Zero, made as its web UI makes them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

import httpx

from harness.errors import TargetError

Status = Literal["ok", "failed", "killed", "hung", "skipped"]


@dataclass(frozen=True)
class Reply:
    status: Status = "ok"
    message: str = ""
    """The error that the user is shown."""
    body: dict[str, Any] = field(default_factory=dict)
    content: bytes = b""

    @property
    def ok(self) -> bool:
        return self.status == "ok"

    def field(self, name: str) -> Any:
        if name not in self.body:
            raise TargetError(f"unknown API: a reply has no field {name!r}, only {sorted(self.body)}")
        return self.body[name]


class Session:
    def __init__(self, client: httpx.Client, prefix: str, on_silence: Callable[[Exception], Reply]) -> None:
        """`on_silence` says why a request got no answer, or raises."""
        self._client = client
        self._on_silence = on_silence
        self._prefix = prefix
        client.headers["Origin"] = str(client.base_url).rstrip("/")
        client.headers["X-CSRF-Token"] = self._send("GET", "csrf_token").field("token")

    def post(self, route: str, **body: Any) -> Reply:
        return self._send("POST", route, json=body)

    def upload(self, route: str, files: dict[str, tuple[str, bytes]], form: dict[str, str]) -> Reply:
        return self._send("POST", route, files=files, data=form)

    def _send(self, method: str, route: str, **arguments: Any) -> Reply:
        path = f"{self._prefix}/{route}"
        try:
            response = self._client.request(method, path, **arguments)
        except httpx.TransportError as error:
            return self._on_silence(error)
        is_json = response.headers.get("content-type", "").startswith("application/json")
        body = response.json() if is_json else {}
        failed = response.is_error or body.get("success") is False or body.get("ok") is False
        message = str(body.get("error") or "") if is_json else response.text if failed else ""
        unknown_route = response.status_code in (403, 404, 405) or response.is_redirect
        if unknown_route or message.startswith("Unknown action"):
            raise TargetError(
                f"unknown API: {method} {path} answered {response.status_code}: {message[:200]}"
            )
        return Reply("failed" if failed else "ok", message, body, response.content)
