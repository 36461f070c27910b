"""Turns a model as Agent Zero names it into something that embeds."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Literal

import httpx
import numpy as np
import tenacity
from numpy.typing import NDArray

from harness.errors import BadInput
from harness.reference.embedder import Embedder, EmbeddingFailed, Endpoint, InputRefused, unit_vectors
from harness.reference.local import LocalEmbedder
from harness.reference.probe import unusable_rows
from harness.repair.settings import Model

DEFAULT_URLS = {"openai": "https://api.openai.com/v1", "ollama": "http://localhost:11434"}
NOT_UNIT = "the model's vectors are not of unit length, and Agent Zero's scores assume that they are"
ATTEMPTS = 7
LONGEST_WAIT_SECONDS = 600
TIMEOUT = httpx.Timeout(600, connect=15)
"""A model on a CPU takes minutes over a batch."""


class Provider:
    """Embeds with retries. `request` is one request's worth of work, and neither splits nor shortens."""

    def __init__(
        self,
        request: Callable[[Sequence[str]], NDArray[np.float32]],
        endpoint: Endpoint | None,
        tell: Callable[[str], None],
    ) -> None:
        self.endpoint = endpoint
        self.gives_unit_vectors = True
        """So far. Agent Zero does not normalise its queries, so no index makes up for another length."""
        self._request = request
        self._tell = tell
        self._has_answered = False

    def request(self, texts: Sequence[str]) -> NDArray[np.float32]:
        given = tenacity.Retrying(
            retry=tenacity.retry_if_exception(self._may_pass),
            wait=_wait,
            stop=tenacity.stop_after_attempt(ATTEMPTS),
            before_sleep=lambda state: self._tell(
                f"{_error(state)}; trying again in {state.upcoming_sleep:.0f} s"
            ),
            reraise=True,
        )(self._request, texts)
        self._has_answered = True
        vectors = unit_vectors(given, len(texts))
        self.gives_unit_vectors &= not unusable_rows(given)
        return vectors

    def _may_pass(self, error: BaseException) -> bool:
        if not isinstance(error, EmbeddingFailed) or isinstance(error, InputRefused):
            return False
        if error.response is None:
            # Silence from the start is a wrong address far more often than an outage.
            return self._has_answered and isinstance(error.__cause__, httpx.TransportError)
        passing = error.response.status_code in (408, 409, 429) or error.response.is_server_error
        return passing and (_retry_after(error) or 0) <= LONGEST_WAIT_SECONDS


@contextmanager
def connect(model: Model, api_base: str | None, tell: Callable[[str], None]) -> Iterator[Provider]:
    if model.is_local:
        if api_base or model.kwargs:
            raise BadInput(f"Agent Zero runs {model.name} locally, so --api-base and --kwarg do not apply")
        yield Provider(LocalEmbedder(model.name).request, None, tell)
        return
    endpoint = _endpoint(model, api_base)
    with httpx.Client(timeout=TIMEOUT) as client:
        yield Provider(Embedder(endpoint, client).request, endpoint, tell)


def _endpoint(model: Model, api_base: str | None) -> Endpoint:
    url = api_base or DEFAULT_URLS.get(model.provider)
    if not url or not url.lower().startswith(("http://", "https://")):
        raise BadInput(f"The provider {model.provider!r} needs --api-base, as in http://localhost:1234/v1")
    api: Literal["openai", "ollama"] = "ollama" if model.provider == "ollama" else "openai"
    return Endpoint(api, url, model.served_name, _key(model.provider), model.kwargs)


def _key(provider: str) -> str | None:
    """From the variables that Agent Zero reads. It takes turns among several keys; the first will do."""
    for pattern in ("API_KEY_{}", "{}_API_KEY", "{}_API_TOKEN"):
        variable = pattern.format(provider.upper())
        if key := os.environ.get(variable, "").partition(",")[0].strip():
            if not (key.isascii() and key.isprintable()):
                raise BadInput(f"{variable} holds a character that no key has")
            return key
    return None


def _error(state: tenacity.RetryCallState) -> BaseException | None:
    return state.outcome.exception() if state.outcome else None


def _wait(state: tenacity.RetryCallState) -> float:
    asked = _retry_after(_error(state))
    return tenacity.wait_exponential()(state) if asked is None else asked


def _retry_after(error: BaseException | None) -> float | None:
    """The seconds that the provider asked us to wait, in HTTP's two forms or OpenAI's."""
    if not isinstance(error, EmbeddingFailed) or error.response is None:
        return None
    headers = error.response.headers
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            return max(0, float(headers[name]) * unit)
    with suppress(KeyError, ValueError, TypeError):
        return max(0, (parsedate_to_datetime(headers["retry-after"]) - datetime.now(UTC)).total_seconds())
    return None
