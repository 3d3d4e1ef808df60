"""The figures and plots that a report embeds, as files in its own folder."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from swissknife.errors import SourceError
from swissknife.files import write_atomically
from swissknife.report.draft.blocks import SAVED_FIGURE
from swissknife.report.draft.citations import Citation
from swissknife.report.ledger.entries import Plot
from swissknife.report.ledger.records import Records
from swissknife.report.publish.plotting import draw

FOLDER = "figures"


@dataclass(frozen=True)
class Saved:
    address: str
    caption: str  # for when the draft gives none
    citation: Citation


def save_pictures(ids: Iterable[str], records: Records, folder: Path) -> dict[str, Saved]:
    """Those that exist. Pictures that only an earlier draft embedded are removed."""
    saved = {}
    for id in dict.fromkeys(ids):
        plot = records.entries.get(id)
        if isinstance(plot, Plot):
            png, caption, citation = draw(plot), plot.title, Citation(id)
        else:
            try:
                figure = records.library.figure(id)
            except SourceError:
                continue
            png, caption = figure.image.read_bytes(), figure.caption
            citation = Citation(figure.source, (figure.page,))
        write_atomically(folder / FOLDER / f"{id}.png", png)
        saved[id] = Saved(f"{FOLDER}/{quote(id)}.png", caption, citation)
    for path in (folder / FOLDER).glob("*.png"):
        if SAVED_FIGURE.fullmatch(path.name) and path.stem not in saved:
            path.unlink()
    return saved
