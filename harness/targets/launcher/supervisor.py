"""The launcher's first process: serves the harness on its standard streams and cleans up when they close.

A message with an `id` is a request, answered under that id from a thread of its own. One without is a
notice, which gets no answer and is handled in order, on the reading thread.
"""

import contextlib
import os
import signal
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from .operations import Operations
from .relay import Relay
from .wire import Header, Refusal, Wire


def main(relayed_provider_port: str | None = None) -> None:
    """In a container, the provider is reached through a relay that listens on the given port."""
    # Nothing that is printed may get among the messages.
    wire = Wire(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: signals.append(received))
    operations = Operations()
    relays = [Relay(wire, port=int(relayed_provider_port), numbers=-1)] if relayed_provider_port else []
    handlers = _handlers_of(operations, *relays)
    serving = threading.Thread(target=_serve, args=(wire, operations, handlers), daemon=True)
    serving.start()
    # A signal that comes just before a blocking call does not interrupt it, so this one is kept short.
    while serving.is_alive() and not signals:
        serving.join(0.1)
    operations.close()
    os._exit(0)


def _handlers_of(*services: object) -> dict[str, Callable[..., Any]]:
    return {
        name.removeprefix("on_"): getattr(service, name)
        for service in services
        for name in dir(service)
        if name.startswith("on_")
    }


def _serve(wire: Wire, operations: Operations, handlers: dict[str, Callable[..., Any]]) -> None:
    def answer(number: int, request: Header, parts: list[bytes]) -> None:
        try:
            reply, parts = handlers[request.pop("op")](*parts, **request)
        except Exception as error:
            cause = str(error) if isinstance(error, Refusal | OSError) else traceback.format_exc()
            reply, parts = {"error": cause, "console": operations.console.tail()}, []
        with contextlib.suppress(ConnectionError):
            wire.send({**reply, "id": number}, parts)

    threads = ThreadPoolExecutor(32)
    with contextlib.suppress(EOFError):
        while True:
            request, parts = wire.receive()
            if "id" in request:
                threads.submit(answer, request.pop("id"), request, parts)
            else:
                handlers[request.pop("op")](*parts, **request)
