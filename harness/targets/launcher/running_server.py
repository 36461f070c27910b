"""The supervisor's hold on one server process."""

import contextlib
import queue
import socket
import threading

from .spawners import Spawner, describe_exit
from .wire import Header, Refusal, Wire

GRACE_SECONDS = 5


class RunningServer:
    def __init__(self, spawner: Spawner, seconds: float) -> None:
        self._spawner = spawner
        self._pid, self._control = spawner.spawn(seconds)
        self._wire = Wire(self._control.makefile("rb"), self._control.makefile("wb"))
        self._replies: queue.SimpleQueue[Header | None] = queue.SimpleQueue()
        self._asking = threading.Lock()
        self._halting = threading.Lock()
        self._halted = False
        self._stopped = False
        self._status: int | None = None
        self._killed_at: str | None = None
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()
        with contextlib.suppress(ConnectionError):
            self._wire.send({"op": "begin"})

    def wait_until_listening(self, seconds: float) -> int:
        reply = self._ask({"op": "listen", "seconds": seconds}, seconds)
        if reply is None:
            raise Refusal(f"the server {self._fate()} before it was ready")
        if reply["port"] is None:
            self.stop()
            raise Refusal(f"the server did not listen within {seconds:g} s")
        return int(reply["port"])

    def arm(self, number: int, during: bool) -> None:
        if self._ask({"op": "arm", "number": number, "during": during}, 0) is None:
            raise Refusal(f"the server {self._fate()}")

    def settle(self, seconds: float) -> Header:
        reply = self._ask({"op": "settle", "seconds": seconds}, seconds)
        if reply is None:
            killed_at, self._killed_at = self._killed_at, None
            self._stopped |= killed_at is not None
            if not self._stopped:
                raise Refusal(f"the server {self._fate()}")
            return {"reloaded": False, "killed_at": killed_at}
        self._spawner.learn(reply["lessons"])
        if reply["unfinished"]:
            names = ", ".join(reply["unfinished"])
            raise Refusal(f"the server's deferred work did not finish within {seconds:g} s: {names}")
        return {"reloaded": reply["reloaded"], "killed_at": None}

    def stop(self) -> None:
        self._stopped |= self._listener.is_alive()  # A stop does not excuse an earlier death.
        self._halt()

    def _fate(self) -> str:
        return "was stopped" if self._stopped else describe_exit(self._status)

    def _ask(self, request: Header, seconds: float) -> Header | None:
        """The reply, or None if the server has gone."""
        with self._asking:
            if self._halted:
                return None
            with contextlib.suppress(OSError):
                self._wire.send(request)
            try:
                reply = self._replies.get(timeout=seconds + GRACE_SECONDS)
            except queue.Empty:
                self.stop()
                raise Refusal(f"the server hung: it did not react in {seconds + GRACE_SECONDS:g} s") from None
            if reply is None:
                self._halt()
            return reply

    def _listen(self) -> None:
        with contextlib.suppress(EOFError):
            while True:
                message, _ = self._wire.receive()
                if "killed_at" in message:
                    self._killed_at = message["killed_at"]
                else:
                    self._replies.put(message)
        self._replies.put(None)

    def _halt(self) -> None:
        with self._halting:
            if self._halted:
                return
            try:
                self._status = self._spawner.halt(self._pid)
            finally:
                with contextlib.suppress(OSError):
                    self._control.shutdown(socket.SHUT_RDWR)
                self._listener.join()
                self._control.close()
                self._halted = True
