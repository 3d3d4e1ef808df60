"""How soon are files searchable, beside pypdf's text extraction, and how do time and memory grow?

Usage: python benchmarks/ingest.py DATA    (DATA/filings/pdfs holds the filings)
"""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path

import psutil
import pymupdf
import pypdf

import swissknife

THREE = ("3M_2018_10K.pdf", "BOEING_2022_10K.pdf", "MICROSOFT_2023_10K.pdf")
QUESTION = "What was the capital expenditure in 2018?"


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def pypdf_seconds(path: Path) -> float:
    return seconds(lambda: [page.extract_text() for page in pypdf.PdfReader(path).pages])


def searchable(paths: list[Path], cache: Path) -> float:
    """Seconds until the first search has answered."""
    library = swissknife.Library(cache)
    elapsed = seconds(lambda: (library.add_all(paths), library.search(QUESTION)))
    if library.failures:
        sys.exit(library.failures[0].cause)
    return elapsed


def command_seconds(path: Path, scratch: Path) -> float:
    command = [Path(sys.executable).with_name("swissknife"), QUESTION, path, "--out", scratch / "out"]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("OPENAI_")}
    environment["SWISSKNIFE_CACHE"] = str(scratch / "command")
    return seconds(lambda: subprocess.run(command, env=environment, check=True, capture_output=True))


def repeated(path: Path, times: int, scratch: Path) -> Path:
    with pymupdf.open() as long:
        for _ in range(times):
            long.insert_pdf(pymupdf.open(path), links=False)
        long.save(scratch / f"{times}.pdf")
    return scratch / f"{times}.pdf"


def peak_megabytes(work: Callable[[], object]) -> float:
    """The most that this process and its workers hold at one time."""
    thread, us, peak = threading.Thread(target=work), psutil.Process(), 0
    thread.start()
    while thread.is_alive():
        peak = max(peak, sum(process.memory_info().rss for process in (us, *us.children())))
        thread.join(0.05)
    return peak / 2**20


def main(folder: Path, scratch: Path) -> None:
    three = [folder / name for name in THREE]
    searchable(three[:1], scratch / "warm-up")
    whole_set = []
    memory = peak_megabytes(lambda: whole_set.append(searchable([folder], scratch / "all")))
    peer = [pypdf_seconds(path) for path in three]
    rows = [
        ("three filings, cold cache", searchable(three, scratch / "three"), sum(peer)),
        ("three filings, second run", searchable(three, scratch / "three"), sum(peer)),
        ("whole command, one filing", command_seconds(three[0], scratch), peer[0]),
    ]
    print(f"{'':<28}{'swissknife':>11}{'pypdf':>9}{'faster':>8}")
    for name, ours, theirs in rows:
        print(f"{name:<28}{ours:>10.2f}s{theirs:>8.2f}s{theirs / ours:>7.1f}x")
    short, long = (searchable([repeated(three[0], times, scratch)], scratch / "long") for times in (3, 30))
    print(f"ten times the pages: {short:.2f}s to {long:.2f}s, {long / short:.1f} times the time")
    print(f"all filings: {whole_set[0]:.1f}s, at most {memory:,.0f} MB with the workers")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]) / "filings/pdfs", Path(scratch))
