import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from swissknife.errors import SourceError
from swissknife.library import workers
from tests.library.samples import compute, crash, hang

# No main guard, as people write scripts.
SCRIPT = """
import os, re, signal, sys, threading
from pathlib import Path
from swissknife.library import workers
from swissknife.threads import in_parallel

def hang(marker):
    marker.write_text(str(os.getpid()), encoding="utf-8")
    re.match("(a+)+$", "a" * 100 + "b")  # never lets go of the interpreter

signal.signal(signal.SIGINT, signal.default_int_handler)
workers.run("warm-up", abs, 1)
workers.JOB_SECONDS = float(sys.argv[2])
stop = threading.Event()
job = lambda path: workers.run("a", hang, path, stop=stop)
with in_parallel(job, [Path(sys.argv[1])], 1, stop) as done:
    list(done)
"""


def test_a_crash_fails_its_own_job_only():
    with ThreadPoolExecutor() as pool:
        other = pool.submit(workers.run, "good.pdf", time.sleep, 0.3)
        with pytest.raises(SourceError, match=r"bad\.pdf crashed"):
            workers.run("bad.pdf", crash)
        assert other.result() is None
    assert workers.run("next.pdf", abs, -1) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_a_job_that_is_kept_from_the_processor_is_waited_for(monkeypatch):
    worker = psutil.Process(workers.run("warm-up", compute, 0))
    monkeypatch.setattr(workers, "JOB_SECONDS", 0.5)
    threading.Timer(0.05, worker.suspend).start()
    threading.Timer(1.2, worker.resume).start()
    assert workers.run("fine.pdf", compute, 0.25) == worker.pid


@pytest.mark.parametrize(("job", "cause"), [(hang, "no progress"), (compute, "processor's time")])
def test_a_hang_is_stopped_and_its_worker_replaced(monkeypatch, job, cause):
    with monkeypatch.context() as patch:
        workers.run("warm-up", compute, 0)
        patch.setattr(workers, "JOB_SECONDS", 0.6)
        with pytest.raises(SourceError, match=rf"slow\.pdf timed out.*{cause}"):
            workers.run("slow.pdf", job, 600)
    assert workers.run("next.pdf", abs, -1) == 1


def test_an_unexpected_error_names_the_file():
    with pytest.raises(SourceError, match=r"odd\.pdf could not be read \(ValueError"):
        workers.run("odd.pdf", int, "x")


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize(("ending", "seconds"), [("SIGINT", "600"), ("SIGKILL", "1")])
def test_a_stuck_worker_does_not_outlive_its_parent(tmp_path, ending, seconds):
    script, marker = tmp_path / "script.py", tmp_path / "pid"
    script.write_text(SCRIPT, encoding="utf-8")
    with subprocess.Popen([sys.executable, script, marker, seconds], stderr=subprocess.DEVNULL) as parent:
        try:
            eventually(lambda: marker.exists() and marker.stat().st_size)
            parent.send_signal(getattr(signal, ending))
            eventually(lambda: parent.poll() is not None and is_gone(int(marker.read_bytes())))
        finally:
            parent.kill()
