"""Worker processes, in which a file that hangs or crashes its parser harms nothing else.

Each worker is a pool of one, because a pool fails all of its jobs when one process dies. Workers keep
nothing between jobs, so every Library in the process shares them and the number of cores is respected.
"""

import faulthandler
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Future, wait
from contextlib import contextmanager, suppress
from queue import LifoQueue
from typing import Any, TypeVar

from swissknife.errors import SourceError, SwissknifeError
from swissknife.threads import start

T = TypeVar("T")
R = TypeVar("R")

JOB_SECONDS = 180.0
# Two at least, so that one hang stalls nothing else; few enough that their models fit in memory.
COUNT = max(2, min(4, os.cpu_count() or 1))
_IDLE_SECONDS = 300
_GLANCE_SECONDS = 0.1
_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # By default loky takes the loading of a model for a memory leak, and restarts the worker.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e9",
    # Or glibc keeps the models' large scratch buffers after each page.
    "MALLOC_MMAP_THRESHOLD_": "4000000",
    "MALLOC_TRIM_THRESHOLD_": "32000000",
}


class _Worker:
    def __init__(self) -> None:
        self._pool: Any = None

    def submit(self, function: Callable[..., T], *args: Any) -> Future[T]:
        from loky import ProcessPoolExecutor

        if self._pool is not None:
            try:
                return self._pool.submit(function, *args)  # type: ignore[no-any-return]
            except BrokenExecutor:  # it died while idle, which is no fault of this job
                self.kill()
        self._pool = ProcessPoolExecutor(
            1,
            timeout=_IDLE_SECONDS,
            initializer=_prepare,
            initargs=(os.getpid(),),
            env=_ENVIRONMENT,
        )
        return self._pool.submit(function, *args)  # type: ignore[no-any-return]

    def kill(self) -> None:
        if self._pool is not None:
            self._pool.shutdown(wait=False, kill_workers=True)
            self._pool = None


class _Crew:
    def __init__(self) -> None:
        self.workers = [_Worker() for _ in range(COUNT)]
        # Last in, first out: a light load keeps using the worker whose models are already loaded.
        self.idle: LifoQueue[_Worker] = LifoQueue()
        for worker in self.workers:
            self.idle.put(worker)


_crew = _Crew()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_crew.__init__)  # type: ignore[misc]


def run(
    name: str,
    function: Callable[..., T],
    *args: Any,
    stop: threading.Event | None = None,
    quick: bool = False,
) -> T:
    """Call a module-level function in a worker. Whatever goes wrong is a SourceError that names `name`."""
    seconds = JOB_SECONDS / 3 if quick else JOB_SECONDS
    worker = _crew.idle.get()
    future: Future[T] | None = None
    try:
        if stop and stop.is_set():
            raise CancelledError
        future = worker.submit(_guarded, seconds, function, *args)
        if not finishes(future, seconds, stop):
            raise SourceError(
                f"{name} timed out: reading it took more than {seconds:g} seconds. Export it again."
            )
        return future.result()
    except BrokenExecutor:
        worker.kill()
        raise SourceError(
            f"{name} crashed the process that read it: it is damaged or too complex. Export it again."
        ) from None
    except (SwissknifeError, CancelledError):
        raise
    except Exception as error:
        raise SourceError(f"{name} could not be read ({type(error).__name__}: {error}).") from error
    finally:
        if future and not future.done():
            worker.kill()
        _crew.idle.put(worker)


def finishes(future: Future[Any], seconds: float, stop: threading.Event | None) -> bool:
    """Wait for a job, but not beyond `seconds` or once `stop` is set."""
    deadline = time.monotonic() + seconds
    while not wait([future], _GLANCE_SECONDS).done:
        if stop and stop.is_set():
            raise CancelledError
        if time.monotonic() > deadline:
            return False
    return True


def warm_up(load: Callable[[], None]) -> None:
    """Have the idle workers call `load` now, side by side, instead of each before its first job."""
    with _crew.idle.mutex:
        for worker in _crew.idle.queue[-2:]:
            worker.submit(load)


@contextmanager
def in_parallel(
    function: Callable[[T], R], items: Sequence[T], threads: int, stop: threading.Event
) -> Iterator[Iterator[R]]:
    """Results in the order of `items`. Leaving early, as on Ctrl-C, sets `stop` and waits for nothing."""
    futures: list[Future[R]] = [Future() for _ in items]
    waiting = deque(zip(items, futures, strict=True))

    def work() -> None:
        with suppress(IndexError):  # nothing is waiting any more
            while True:
                item, future = waiting.popleft()
                try:
                    future.set_result(function(item))
                except BaseException as error:
                    future.set_exception(error)

    try:
        # Not a ThreadPoolExecutor: after Ctrl-C, Python would wait for its slowest download before exiting.
        for _ in range(min(threads, len(items))):
            start(work)
        yield (future.result() for future in futures)
    except BaseException as error:
        if not isinstance(error, SwissknifeError):
            stop.set()
        raise
    finally:
        waiting.clear()


def _prepare(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C stops
    # Parsers print warnings, which would land in the middle of the user's output.
    silence = os.open(os.devnull, os.O_WRONLY)
    os.dup2(silence, 1)
    os.dup2(silence, 2)
    start(lambda: _exit_with(parent))


def _exit_with(parent: int) -> None:
    while os.name == "nt" or os.getppid() == parent:  # on Windows, the idle time-out ends an orphan
        time.sleep(0.5)
    os._exit(1)


def _guarded(seconds: float, function: Callable[..., T], *args: Any) -> T:
    # This timer needs no interpreter lock, so it ends a worker stuck in C code after its parent was killed.
    faulthandler.dump_traceback_later(seconds + 2, exit=True, file=2)
    try:
        return function(*args)
    finally:
        faulthandler.cancel_dump_traceback_later()
