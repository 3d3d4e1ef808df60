"""trace.jsonl: each event of a run, written as it happens, and read back to resume or follow up."""

import json
import logging
import threading
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from swissknife.errors import UsageError
from swissknife.events import Event, Listener

TRACE = "trace.jsonl"
FORMAT = 1

# What a run has already done, by the `key` in each event's data.
Recorded = Mapping[str, Mapping[str, Any]]


class Trace:
    """Appends events to a folder's trace, and passes them to the user's listener one at a time.

    An event whose key is there already is a replay, and is not written again.
    """

    def __init__(self, folder: Path, earlier: Iterable[Event] = (), listener: Listener | None = None) -> None:
        self._path = folder / TRACE
        self._listener = listener
        self._lock = threading.RLock()
        self._is_closed = False
        self.recorded: Recorded = {event.data["key"]: event.data for event in earlier if "key" in event.data}
        if self._path.read_bytes()[-1:] not in (b"", b"\n"):
            self._append("")  # ends the line that a killed run left half written

    def __call__(self, event: Event) -> None:
        with self._lock:
            if self._is_closed:
                return  # from a thread that an interrupt left behind
            if event.data.get("key") not in self.recorded:
                time = datetime.now(UTC).isoformat(timespec="milliseconds")
                line = {"time": time, "kind": event.kind, "message": event.message, "data": dict(event.data)}
                self._append(json.dumps(line, ensure_ascii=False))
            try:
                if self._listener:
                    self._listener(event)
            except Exception:
                logging.getLogger("swissknife").exception("on_event failed; the run goes on.")

    def close(self) -> None:
        self._is_closed = True

    def _append(self, line: str) -> None:
        # backslashreplace writes a lone surrogate as the escape that JSON has for it.
        with self._path.open("a", encoding="utf-8", errors="backslashreplace") as file:
            file.write(line + "\n")


def holds_trace(folder: Path) -> bool:
    """Whether the folder has our trace, and not another file of that name."""
    with suppress(OSError), (folder / TRACE).open("rb") as file:
        opening = file.read(100)
        # Format 1 left it empty beside the report of a tool set, and in earlier/.
        is_marker = not opening and all((folder / f"report.{kind}").exists() for kind in ("md", "docx"))
        return is_marker or (opening.startswith(b'{"time": "') and b'"kind": "started"' in opening)
    return False


def read_trace(folder: Path) -> list[Event]:
    """The events of the run in `folder`, starting with its "started" event."""
    events = []
    with suppress(FileNotFoundError, NotADirectoryError), (folder / TRACE).open("rb") as file:
        for line in file:
            with suppress(ValueError):  # a kill can cut a line short
                entry = json.loads(line)
                events.append(Event(entry["kind"], entry["message"], entry["data"]))
    if not events or events[0].kind != "started":
        raise UsageError(f"{folder} holds no run. Give the folder that has the run's {TRACE}.")
    if events[0].data["format"] > FORMAT:
        raise UsageError(f"{folder} was written by a newer swissknife. Upgrade to open it.")
    return events
