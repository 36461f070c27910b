"""How Agent Zero embeds: one request for all texts, a cache keyed by name, and every reply believed."""

import json
import re
from collections.abc import Sequence
from hashlib import sha1
from pathlib import Path

import httpx
import numpy as np
from numpy.typing import NDArray

from fakes.agent_zero.traits import Traits
from harness.reference.embedder import Endpoint
from harness.targets.routes import NoRoute, route_of
from harness.targets.settings import Model


class CachedEmbedder:
    def __init__(self, model: Model, traits: Traits, client: httpx.Client, cache: Path) -> None:
        self._route = route_of(model)
        local_server = model.provider.lower() in ("lm_studio", "ollama")
        if local_server and model.kwargs.get("dimensions") is not None and traits.refuses_dimensions:
            self._route = NoRoute(f"{model.provider} does not support dimensions")
        self._client = client
        self._cache = cache
        namespace = (
            model.provider if traits.mutant == "cache-ignores-name" else f"{model.provider}_{model.name}"
        )
        self._namespace = re.sub(r"[^\w.-]", "_", namespace)

    def query(self, text: str) -> NDArray[np.float32]:
        return self._request([text])[0]

    def documents(self, texts: Sequence[str]) -> NDArray[np.float32]:
        paths = [self._cache / f"{self._namespace}{sha1(text.encode()).hexdigest()}" for text in texts]
        vectors = {row: np.fromfile(path, np.float32) for row, path in enumerate(paths) if path.exists()}
        if missing := [row for row in range(len(texts)) if row not in vectors]:
            self._cache.mkdir(parents=True, exist_ok=True)
            for row, vector in zip(missing, self._request([texts[row] for row in missing]), strict=False):
                vectors[row] = vector
                paths[row].write_bytes(vector.tobytes())
        if len(vectors) < len(texts):
            raise ValueError("the reply held fewer vectors than there are texts")
        return np.array([vectors[row] for row in range(len(texts))])

    def _request(self, texts: Sequence[str]) -> list[NDArray[np.float32]]:
        route = self._route
        if not isinstance(route, Endpoint):
            raise RuntimeError(route.reason if isinstance(route, NoRoute) else "the fake has no local models")
        response = self._client.post(
            route.url + ("/api/embed" if route.api == "ollama" else "/embeddings"),
            json={"model": route.model, "input": texts, **route.options},
            headers={"Authorization": f"Bearer {route.key}"} if route.key else {},
        )
        if response.is_error:
            raise RuntimeError(f"the provider answered {response.status_code}: {response.text}")
        reply = json.loads(response.content)
        rows = reply["embeddings"] if route.api == "ollama" else [item["embedding"] for item in reply["data"]]
        return [np.array(row, np.float32) for row in rows]
