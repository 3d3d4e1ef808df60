"""Waiting for several slow things at once."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def start(work: Callable[[], Result], *, daemon: bool = True) -> Future[Result]:
    """Unlike a pool's thread, a daemon delays neither Ctrl-C nor the program's exit."""
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=daemon).start()
    return outcome


def in_parallel(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    outcomes = [start(partial(work, item)) for item in items]
    return [outcome.result() for outcome in outcomes]
