"""The figures and page images of a library's sources, made on first use and kept in the cache."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from swissknife.documents.charts import Series, read_chart
from swissknife.documents.charts.pixels import picture_scene
from swissknife.documents.charts.printed import own_labels
from swissknife.documents.charts.printed.values import figures
from swissknife.documents.charts.scene import Scene, read_scene
from swissknife.documents.charts.series import UnsureError
from swissknife.documents.figures import Found, extract, extract_embedded, whole_page
from swissknife.errors import SourceError
from swissknife.files import write_atomically
from swissknife.library import workers
from swissknife.library.original import Original
from swissknife.library.source import Figure, Source

if TYPE_CHECKING:
    import pymupdf

Result = TypeVar("Result")

FOLDER = "figures-2"  # a new number whenever the same page would give other figures
PAGES_PER_JOB = 20  # few enough that a job ends well inside the worker's time limit
_FIGURE_ID = re.compile(r"(.+)-p(\d{1,6})-f\d+")


class Shelf(Protocol):
    """What the gallery needs from a library."""

    def source(self, id: str, /) -> Source: ...
    def text(self, id: str, page: int, /) -> str: ...
    def original(self, source: Source, /) -> Original: ...
    def folder_for(self, source: Source, /) -> Path: ...
    def run_on_pdf(self, source: Source, function: Callable[..., Result], /, *args: Any) -> Result: ...


class Gallery:
    def __init__(self, library: Shelf) -> None:
        self._library = library

    def figures(self, id: str, page: int | None = None) -> list[Figure]:
        source = self._library.source(id)
        pages = range(1, source.page_count + 1) if page is None else [_checked(source, page)]
        if source.kind == "text" and self._library.original(source).format != "office":
            return []
        known = {number: self._load(source, number) for number in pages}
        missing = [number for number, figures in known.items() if figures is None]
        step = source.page_count if source.kind == "text" else PAGES_PER_JOB
        for start in range(0, len(missing), step):
            for number, found in self._extract(source, missing[start : start + step]).items():
                self._store(source, number, found)
        known |= {number: self._load(source, number) for number in missing}
        return [figure for figures in known.values() for figure in figures or ()]

    def figure(self, figure_id: str) -> Figure:
        match = _FIGURE_ID.fullmatch(str(figure_id))
        if not match:
            raise SourceError(
                f"{figure_id!r} is not a figure id, which looks like 'report-p3-f1'. "
                "List the source's figures to get theirs."
            )
        figures = {figure.id: figure for figure in self.figures(match[1], int(match[2]))}
        if figure_id not in figures:
            advice = f"That page has {', '.join(figures)}." if figures else "That page has none: try another."
            raise SourceError(f"There is no figure {figure_id}. {advice}")
        return figures[figure_id]

    def page_image(self, id: str, page: int) -> Path:
        source = self._library.source(id)
        if source.kind == "text":
            raise SourceError(f"{source.name} is text, so it has no page images. Read its pages instead.")
        path = self._path(source, f"p{_checked(source, page)}.png")
        if not path.exists():
            write_atomically(path, self._library.run_on_pdf(source, whole_page, page)[1])
        return path

    def chart_data(self, figure_id: str) -> list[Series]:
        figure = self.figure(figure_id)
        source = self._library.source(figure.source)
        return (
            self._library.run_on_pdf(source, _read_chart, figure.page, figure.box)
            if source.kind == "pdf"
            else []
        )

    def scene(self, figure_id: str) -> Scene:
        """What a figure draws and says. OCR reads one whose numbers are not text."""
        figure = self.figure(figure_id)
        source = self._library.source(figure.source)
        drawn = source.kind == "pdf" and self._library.run_on_pdf(
            source, _drawn_scene, figure.page, figure.box
        )
        scene: Scene = drawn or workers.run(source.name, picture_scene, figure.image)
        return scene

    def _extract(self, source: Source, pages: list[int]) -> dict[int, list[tuple[Found, bytes]]]:
        if source.kind == "text":
            content = self._library.original(source).content()
            embedded = workers.run(source.name, extract_embedded, source.name, content)
            return {page: embedded.get(page, []) for page in range(1, source.page_count + 1)}
        texts = {page: self._library.text(source.id, page) for page in pages}
        if source.kind == "pdf":
            return dict(zip(pages, self._library.run_on_pdf(source, extract, texts), strict=True))
        wholes = {page: self._library.run_on_pdf(source, whole_page, page) for page in pages}
        return {
            page: [(replace(found, caption=source.title, text=texts[page]), png)]
            for page, (found, png) in wholes.items()
        }

    def _store(self, source: Source, page: int, figures: list[tuple[Found, bytes]]) -> None:
        for n, (_, png) in enumerate(figures, 1):
            write_atomically(self._path(source, f"p{page}-f{n}.png"), png)
        write_atomically(self._path(source, f"p{page}.json"), json.dumps([asdict(f) for f, _ in figures]))

    def _load(self, source: Source, page: int) -> list[Figure] | None:
        """None when the page is not in the cache, or a part of it was damaged or removed."""
        try:
            records = json.loads(self._path(source, f"p{page}.json").read_bytes())
        except (OSError, ValueError):
            return None
        figures = [
            Figure(
                id=f"{source.id}-p{page}-f{n}",
                source=source.id,
                page=page,
                image=self._path(source, f"p{page}-f{n}.png"),
                **record | {"box": tuple(round(edge, 2) for edge in record["box"])},
            )
            for n, record in enumerate(records, 1)
        ]
        return figures if all(figure.image.exists() for figure in figures) else None

    def _path(self, source: Source, name: str) -> Path:
        return self._library.folder_for(source) / FOLDER / name


def _checked(source: Source, page: int) -> int:
    if not isinstance(page, int) or not 1 <= page <= source.page_count:
        raise SourceError(f"{source.id} has no page {page!r}. Give a number from 1 to {source.page_count}.")
    return page


def _read_chart(document: pymupdf.Document, page: int, box: Sequence[float]) -> list[Series]:
    return read_chart(document[page - 1], box)


def _drawn_scene(document: pymupdf.Document, page: int, box: Sequence[float]) -> Scene | None:
    with suppress(UnsureError):
        scene = read_scene(document[page - 1], box)
        if len(figures(own_labels(scene))) > 1 and not any(p.holds(scene.box, 20) for p in scene.pictures):
            return scene
    return None
