"""The supervisor's hold on one server process."""

import contextlib
import queue
import socket
import threading

from .halting import describe_exit
from .spawners import Spawner
from .wire import Header, Refusal, Wire


class RunningServer:
    def __init__(self, spawner: Spawner, seconds: float) -> None:
        self.death_reported = False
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
            raise self._report_death(" before it was ready")
        if reply["port"] is None:
            self.stop()
            raise Refusal(f"the server did not listen within {seconds:g} s")
        return int(reply["port"])

    def arm(self, number: int, during: bool, seconds: float) -> None:
        if self._ask({"op": "arm", "number": number, "during": during}, seconds) is None:
            raise self._report_death()

    def settle(self, seconds: float) -> Header:
        reply = self._ask({"op": "settle", "seconds": seconds}, seconds)
        if reply is None:
            killed_at, self._killed_at = self._killed_at, None
            if killed_at:
                self._stopped = True
            if not self._stopped:
                raise self._report_death()
            return {"reloaded": False, "killed_at": killed_at}
        self._spawner.learn(reply["lessons"])
        if reply["unfinished"]:
            names = ", ".join(reply["unfinished"])
            raise Refusal(f"the server's deferred work did not finish within {seconds:g} s: {names}")
        return {"reloaded": reply["reloaded"], "killed_at": None}

    def stop(self) -> None:
        self._halt(on_purpose=True)

    def _report_death(self, when: str = "") -> Refusal:
        self.death_reported = True
        return Refusal(f"the server {'was stopped' if self._stopped else describe_exit(self._status)}{when}")

    def _ask(self, request: Header, seconds: float) -> Header | None:
        """The reply, or None if the server has gone. It has a little longer than the request allows."""
        patience = 1.25 * seconds + 1
        with self._asking:
            if self._halted:
                return None
            with contextlib.suppress(OSError):
                self._wire.send(request)
            try:
                reply = self._replies.get(timeout=patience)
            except queue.Empty:
                self.stop()
                raise Refusal(f"the server hung: it did not react in {patience:g} s") from None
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

    def _halt(self, on_purpose: bool = False) -> None:
        with self._halting:
            if self._halted:
                return
            try:
                self._status = self._spawner.halt(self._pid)
                self._stopped = on_purpose and self._status is None  # It excuses no earlier death.
            finally:
                with contextlib.suppress(OSError):
                    self._control.shutdown(socket.SHUT_RDWR)
                self._listener.join()
                self._control.close()
                self._halted = True
