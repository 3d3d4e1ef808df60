"""Deadlines, and taking turns at a server."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from swissknife.threads import start

T = TypeVar("T")
_LONGEST_SECONDS = 86_400  # Locks and sockets reject an infinite wait.


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + min(seconds, _LONGEST_SECONDS)

    def left(self) -> float:
        """The seconds that remain. Raises TimeoutError when none do."""
        seconds = self._end - time.monotonic()
        if seconds <= 0:
            raise TimeoutError
        return seconds

    def allows(self, seconds: float) -> bool:
        return time.monotonic() + seconds < self._end


class Pace:
    """Lets a few requests at a time go to one server, with a gap between their starts."""

    def __init__(self, at_once: int, gap: float) -> None:
        self._places = threading.Semaphore(at_once)
        self._gap = gap
        self._next_start = 0.0
        self._lock = threading.Lock()

    @contextmanager
    def turn(self, deadline: Deadline) -> Iterator[None]:
        if not self._places.acquire(timeout=deadline.left()):
            raise TimeoutError
        try:
            while wait := self._start_or_wait():
                if not deadline.allows(wait):
                    raise TimeoutError
                time.sleep(wait)
            yield
        finally:
            self._places.release()

    def pause(self, seconds: float) -> None:
        """Hold back every thread: a server that is busy for one is busy for all."""
        with self._lock:
            self._next_start = max(self._next_start, time.monotonic() + seconds)

    def _start_or_wait(self) -> float:
        with self._lock:
            now = time.monotonic()
            if now < self._next_start:
                return self._next_start - now
            self._next_start = now + self._gap
            return 0


def call_within(seconds: float, function: Callable[[], T]) -> T:
    """For calls that take no time limit. Raises TimeoutError, and a stuck call does not hold up exit."""
    return start(function).result(seconds)
