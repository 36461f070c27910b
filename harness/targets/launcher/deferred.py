"""Notes the background work that the checkout's code starts, so that it can be waited for."""

import asyncio
import contextvars
import functools
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

DORMANT_SECONDS = 30
"""A task that sleeps this long, as the scheduler's loop does, has nothing left to do for now."""


@dataclass(eq=False)
class _Work:
    name: str
    loop: asyncio.AbstractEventLoop | None = None
    dormant: bool = False

    @property
    def is_pending(self) -> bool:
        # A task that was left behind on a request's own event loop will never run again.
        return not self.dormant and (self.loop is None or self.loop.is_running())


class DeferredWork:
    def __init__(self, root: str) -> None:
        self._root = root
        self._unfinished: set[_Work] = set()
        self._changed = threading.Condition()
        self._current: contextvars.ContextVar[_Work | None] = contextvars.ContextVar("work", default=None)
        # Agent Zero's DeferredTask is built on the first of these in every release.
        vars(asyncio).update(
            run_coroutine_threadsafe=self._noting(asyncio.run_coroutine_threadsafe),
            create_task=self._noting(asyncio.create_task),
            sleep=self._noting_dormancy(asyncio.sleep),
        )

    def wait(self, seconds: float) -> list[str]:
        """Returns the names of what has not finished in that time."""
        deadline = time.monotonic() + seconds
        with self._changed:
            while True:
                pending = [work.name for work in list(self._unfinished) if work.is_pending]
                if not pending or time.monotonic() > deadline:
                    return sorted(pending)
                self._changed.wait(0.05)  # Nothing tells of a loop that stops.

    def _noting(self, start: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(start)
        def start_noted(coro: Any, *args: Any, **kwargs: Any) -> Any:
            if not sys._getframe(1).f_code.co_filename.startswith(self._root):
                return start(coro, *args, **kwargs)
            work = _Work(getattr(coro, "__qualname__", "a task"))
            context = contextvars.copy_context()
            context.run(self._current.set, work)
            future = context.run(start, coro, *args, **kwargs)
            if isinstance(future, asyncio.Future) or hasattr(future, "get_loop"):
                work.loop = future.get_loop()
            self._unfinished.add(work)
            future.add_done_callback(lambda _: self._finish(work))
            return future

        return start_noted

    def _noting_dormancy(self, sleep: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(sleep)
        async def sleep_noted(delay: float, result: Any = None) -> Any:
            work = self._current.get()
            by_the_checkout = work and sys._getframe(1).f_code.co_filename.startswith(self._root)
            if work is None or delay < DORMANT_SECONDS or not by_the_checkout:
                return await sleep(delay, result)
            with self._changed:
                work.dormant = True
                self._changed.notify_all()
            try:
                return await sleep(delay, result)
            finally:
                work.dormant = False

        return sleep_noted

    def _finish(self, work: _Work) -> None:
        with self._changed:
            self._unfinished.discard(work)
            self._changed.notify_all()
