"""Running jobs on the user's own executor, which may be on machines that share no disk with this one."""

import threading
from collections.abc import Callable
from concurrent.futures import Executor
from typing import Any, TypeVar

from swissknife.errors import SourceError
from swissknife.events import Event, Listener
from swissknife.library import workers

T = TypeVar("T")

JOBS_IN_FLIGHT = 64

_one_at_a_time = threading.Lock()  # PyMuPDF cannot be used by two threads of a process


class Cluster:
    def __init__(self, executor: Executor, on_event: Listener, stop: threading.Event) -> None:
        self._executor = executor
        self._on_event = on_event
        self._stop = stop
        self._room = threading.Semaphore(JOBS_IN_FLIGHT)
        self._answers = 0
        self._warned = False

    def run(self, name: str, function: Callable[..., T], *args: Any) -> T:
        """A job that the executor loses is run here, where a hang or a crash is traced to its file."""
        with self._room:
            try:
                return self._submit(function, *args)
            except SourceError:
                raise
            except Exception as error:
                if self._stop.is_set():
                    raise
                if not self._warned:
                    self._warned = True
                    problem = f"The executor failed on {name} ({type(error).__name__}: {error})."
                    self._on_event(Event("notice", f"{problem} What it cannot do is done on this machine."))
        return workers.run(name, function, *args, stop=self._stop)

    def _submit(self, function: Callable[..., T], *args: Any) -> T:
        if self._stop.is_set():
            raise InterruptedError
        future = self._executor.submit(_alone, function, *args)
        answers, still = self._answers, 0.0
        try:
            # Not every executor says when a job starts, so it is given up only when all of them stand still.
            for waited in workers.glances(future, self._stop):
                answers, still = self._answers, still + waited if answers == self._answers else 0
                if still > workers.JOB_SECONDS:
                    raise TimeoutError(f"none of its jobs ended in {workers.JOB_SECONDS:g} seconds")
        finally:
            future.cancel()
        self._answers += 1
        result = future.result()
        if isinstance(result, SourceError):
            raise result
        return result


def _alone(function: Callable[..., T], *args: Any) -> T | SourceError:
    try:
        with _one_at_a_time:
            return function(*args)
    except SourceError as error:
        # Returned, and without its chain of causes: Dask would log it as a fault and fail to pickle them.
        return SourceError(str(error))
