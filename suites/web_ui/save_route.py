"""Holds the request that the page's Save made against the one that scenarios make for `via: ui`."""

import copy
import json
from typing import Any

import httpx

from harness.errors import CannotTell
from harness.targets.agent_zero import AgentZero
from harness.targets.session import Reply, Session
from harness.targets.settings import DEFAULT_PRESET, Model, Settings


def compare_with_adapter(
    path: str, body: dict[str, Any], agent_zero: AgentZero, settings: Settings
) -> dict[str, bool | str]:
    """Another route is our fault and not the target's: `via: ui` would no longer be what users do."""
    request = adapter_request(agent_zero, settings)
    our_body = json.loads(request.content)
    theirs, ours = _route(path, body), _route(request.url.path, our_body)
    if theirs != ours:
        raise CannotTell(f"the page's Save calls {theirs}, but scenarios save through {ours}")
    return {"Save calls": theirs, "it sends the same model as scenarios do": _model(body) == _model(our_body)}


def adapter_request(agent_zero: AgentZero, settings: Settings) -> httpx.Request:
    """What the adapter would send. It reaches no server."""
    requests = []

    def record(request: httpx.Request) -> httpx.Response:
        requests.append(request)
        return httpx.Response(200, json={"token": ""})

    adapter = copy.copy(agent_zero)
    with httpx.Client(base_url="http://agent-zero.test", transport=httpx.MockTransport(record)) as client:
        adapter.session = Session(client, adapter.prefix, lambda _: Reply("hung"))
        adapter.save(settings, DEFAULT_PRESET, "ui")
    return requests[-1]


def _route(path: str, body: dict[str, Any]) -> str:
    return f"{path}, action {body.get('action')}"


def _model(body: dict[str, Any]) -> dict[str, Any]:
    """The page leaves out empty fields, and adds rate limits."""
    blocks = {preset.get("name"): preset.get("embedding", {}) for preset in body.get("presets", [])}
    return {field: blocks.get(DEFAULT_PRESET, {}).get(field) or None for field in Model.model_fields}
