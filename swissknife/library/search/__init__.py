"""Finding the right page."""

import re
import sqlite3
import threading

from swissknife.events import Listener, ignore
from swissknife.library.source import Passage, Source
from swissknife.settings import Settings

PASSAGE = re.compile(r"\S.{0,999}(?:\n|\Z)|\S.{0,999}", re.DOTALL)


class Index:
    def __init__(self, settings: Settings, on_event: Listener = ignore) -> None:
        self._lock = threading.Lock()
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        self._db.execute(
            "create virtual table passages using fts5(source unindexed, page unindexed, text, tokenize=porter)"
        )

    def add(self, source: Source, pages: list[str]) -> None:
        rows = [(source.id, n, text) for n, page in enumerate(pages, 1) for text in PASSAGE.findall(page)]
        with self._lock:
            self._db.executemany("insert into passages values (?, ?, ?)", rows)

    def search(self, query: str, k: int, source_id: str | None = None) -> list[Passage]:
        match = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query)) or '""'
        with self._lock:
            rows = self._db.execute(
                "select * from passages(?1) where ?2 is null or source = ?2 order by rank limit ?3",
                (match, source_id, k),
            )
            return [Passage(*row) for row in rows]

    def warm_up(self) -> None:
        """Start loading the model in the background."""
