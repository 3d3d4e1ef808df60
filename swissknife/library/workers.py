"""Worker processes, in which a file that hangs or crashes its parser harms nothing else.

Each worker is a pool of one, because a pool fails all of its jobs when one process dies. Workers keep
nothing between jobs, so every Library in the process shares them and the number of cores is respected.
"""

import faulthandler
import gc
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future, wait
from contextlib import suppress
from queue import LifoQueue
from typing import Any, TypeVar

from swissknife.errors import SourceError, SwissknifeError
from swissknife.threads import start

T = TypeVar("T")

JOB_SECONDS = 180.0  # of the processor's time, so that a busy computer refuses no file
# Two at least, so that one hang stalls nothing else; few enough that their models fit in memory.
COUNT = max(2, min(4, os.cpu_count() or 1))
_IDLE_SECONDS = 300
_GLANCE_SECONDS = 0.1
_SIGN_OF_WORK = 0.1  # seconds of the processor's time: more than a waiting worker uses in minutes
_ORPHAN_SECONDS = 3600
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
        pid = worker.submit(os.getpid)
        future = worker.submit(_guarded, seconds, function, *args)
        _watch(name, future, pid, seconds, stop)
        return future.result()
    except BrokenExecutor as error:
        worker.kill()
        if "SIGKILL" in str(error):
            raise SourceError(
                f"The system ended the process that read {name}, most likely for lack of memory. "
                "Close other programs, or split the file."
            ) from None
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


def glances(future: Future[Any], stop: threading.Event | None) -> Iterator[float]:
    """The seconds waited since the last glance, until the job is done. Time spent asleep is not counted."""
    while not wait([future], _GLANCE_SECONDS).done:
        if stop and stop.is_set():
            raise CancelledError
        yield _GLANCE_SECONDS


def _watch(name: str, job: Future[Any], pid: Future[int], limit: float, stop: threading.Event | None) -> None:
    """Waits for a job, however slowly it runs, unless it computes without end or stands still."""
    import psutil  # type: ignore[import-untyped]

    first: float | None = None
    latest = still = 0.0
    for waited in glances(job, stop):
        still += waited
        with suppress(psutil.Error, TimeoutError):  # the worker has ended, or is still starting
            process = psutil.Process(pid.result(0))
            used = sum(process.cpu_times()[:2])
            first = used if first is None else first
            if used - first > limit:
                raise SourceError(
                    f"{name} timed out: one step of reading it took over {limit:g} seconds of the "
                    "processor's time. It is damaged or too complex: export it again, or split it."
                )
            if used - latest > _SIGN_OF_WORK or process.status() == psutil.STATUS_STOPPED:
                latest, still = used, 0
        if still > JOB_SECONDS:
            raise SourceError(
                f"{name} timed out: reading it made no progress for {JOB_SECONDS:g} seconds. "
                "If it is on a network or cloud drive, copy it to this computer."
            )


def warm_up(load: Callable[[], None]) -> None:
    """Have the idle workers call `load` now, side by side, instead of each before its first job."""
    with _crew.idle.mutex:
        for worker in _crew.idle.queue[-2:]:
            worker.submit(load)


def _prepare(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C stops
    gc.set_threshold(200_000)  # or it searches a large sheet's objects over and over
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
    # These timers need no interpreter lock, so they end a worker stuck in C code after its parent was killed.
    faulthandler.dump_traceback_later(_ORPHAN_SECONDS, exit=True, file=2)
    _end_after_computing(seconds + 2)
    try:
        return function(*args)
    finally:
        _end_after_computing(0)
        faulthandler.cancel_dump_traceback_later()


def _end_after_computing(seconds: float) -> None:
    if hasattr(signal, "setitimer"):  # not on Windows
        signal.setitimer(signal.ITIMER_PROF, seconds)
