"""The harness's end of a launcher's standard streams: requests from any thread, each with a deadline."""

import itertools
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import IO

from harness.errors import TargetError
from harness.targets.launcher.wire import Header, Message, Wire


def target_error(cause: str, console: str) -> TargetError:
    return TargetError(f"{cause}\nThe end of its console:\n{console}" if console else cause)


class LauncherLink:
    def __init__(self, reader: IO[bytes], writer: IO[bytes], last_words: Callable[[], str]) -> None:
        """`last_words` gives the end of the launcher's standard error, once it has gone."""
        self.wire = Wire(reader, writer)
        self.on_notice: Callable[[Header, list[bytes]], None] = lambda header, parts: None
        """Called in order, on the reading thread, for each message that answers no request."""
        self._last_words = last_words
        self._numbers = itertools.count()
        self._waiting: dict[int, Future[Message]] = {}
        self._ended: str | None = None
        self._lock = threading.Lock()
        self._receiver = threading.Thread(target=self._receive, name="launcher replies", daemon=True)
        self._receiver.start()

    def ask(self, request: Header, parts: Sequence[bytes] = (), *, seconds: float) -> Message:
        number, reply = next(self._numbers), Future[Message]()
        try:
            with self._lock:
                if self._ended is not None:
                    raise EOFError
                self._waiting[number] = reply
            self._send({**request, "id": number}, parts, seconds)
            header, contents = reply.result(seconds)
        except TimeoutError:
            raise TargetError(f"the launcher did not answer `{request['op']}` within {seconds:g} s") from None
        except (EOFError, OSError, ValueError):
            self._receiver.join(1)  # It may be about to learn why.
            cause = "the launcher ended" + (f": {self._ended}" if self._ended else "")
            raise target_error(cause, self._last_words()) from None
        if "error" in header:
            raise target_error(header["error"], header["console"])
        return header, contents

    def _send(self, request: Header, parts: Sequence[bytes], seconds: float) -> None:
        if not parts:
            self.wire.send(request)
            return
        # Files can fill the pipe, and then only another thread can keep the deadline.
        sender = ThreadPoolExecutor(1)
        sent = sender.submit(self.wire.send, request, parts)
        sender.shutdown(wait=False)
        sent.result(seconds)

    def _receive(self) -> None:
        try:
            while True:
                header, parts = self.wire.receive()
                if "id" in header:
                    self._waiting.pop(header["id"]).set_result((header, parts))
                else:
                    self.on_notice(header, parts)
        except Exception as error:
            with self._lock:
                self._ended = str(error)
                for reply in self._waiting.values():
                    reply.set_exception(EOFError())
