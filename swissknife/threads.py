"""Waiting for slow things: beside the caller, several at once, or again after a passing fault."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import partial
from typing import TypeVar

from swissknife.errors import SwissknifeError

Item = TypeVar("Item")
Result = TypeVar("Result")
Fault = TypeVar("Fault", bound=Exception)


class Stop(threading.Event):
    """A batch's own signal, which also counts as set while `outer` is. Look at it; do not wait on it."""

    def __init__(self, outer: threading.Event | None) -> None:
        super().__init__()
        self._outer = outer

    def is_set(self) -> bool:
        return super().is_set() or bool(self._outer and self._outer.is_set())


def start(work: Callable[[], Result], *, daemon: bool = True) -> Future[Result]:
    """Unlike a pool's thread, a daemon delays neither Ctrl-C nor the program's exit."""
    outcome: Future[Result] = Future()
    threading.Thread(target=_settle, args=(outcome, work), daemon=daemon).start()
    return outcome


@contextmanager
def in_parallel(
    work: Callable[[Item], Result], items: Sequence[Item], threads: int, stop: threading.Event | None = None
) -> Iterator[Iterator[Result]]:
    """Results in the order of `items`, each as soon as it is there, from at most `threads` threads.

    Leaving the block starts no more items and waits for none. Leaving it by Ctrl-C or an unexpected
    error also sets `stop`, for the items under way.
    """
    outcomes: list[Future[Result]] = [Future() for _ in items]
    waiting = deque(zip(items, outcomes, strict=True))

    def take_turns() -> None:
        with suppress(IndexError):  # nothing is waiting any more
            while True:
                item, outcome = waiting.popleft()
                _settle(outcome, partial(work, item))

    try:
        for _ in range(min(threads, len(items))):
            start(take_turns)
        yield (outcome.result() for outcome in outcomes)
    except BaseException as error:
        waiting.clear()  # first, or a thread that `stop` frees would take the next item
        if stop and not isinstance(error, SwissknifeError):
            stop.set()
        raise
    waiting.clear()


def with_retries(
    attempt: Callable[[], Result],
    fault: type[Fault],
    pauses: Iterable[float],
    wait: Callable[[Fault, float], None],
) -> Result:
    """Tries once more for each pause. After a `fault`, `wait(error, pause)` waits, or raises to give up."""
    for pause in pauses:
        try:
            return attempt()
        except fault as error:
            wait(error, pause)
    return attempt()


def _settle(outcome: Future[Result], work: Callable[[], Result]) -> None:
    try:
        outcome.set_result(work())
    except BaseException as error:
        outcome.set_exception(error)
