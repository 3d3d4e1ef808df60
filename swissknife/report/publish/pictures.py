"""The figures and plots that a report embeds, as files in its own folder."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from swissknife.errors import SourceError
from swissknife.folders import RunFolder
from swissknife.report.draft.citations import Citation
from swissknife.report.ledger.entries import Plot
from swissknife.report.ledger.records import Records
from swissknife.report.markdown.targets import Chart
from swissknife.report.publish.plotting import as_chart, draw

FOLDER = "figures"


@dataclass(frozen=True)
class Saved:
    address: str
    caption: str  # for when the draft gives none
    citation: Citation
    chart: Chart | None


def save_pictures(ids: Iterable[str], records: Records, folder: Path) -> dict[str, Saved]:
    """Those that exist. Pictures that only an earlier draft embedded are removed."""
    saved, own = {}, RunFolder(folder)
    for id in dict.fromkeys(ids):
        plot = records.entries.get(id)
        if isinstance(plot, Plot):
            png, caption, citation, chart = draw(plot), plot.title, Citation(id), as_chart(plot)
        else:
            try:
                figure = records.library.figure(id)
            except SourceError:
                continue
            png, caption, chart = figure.image.read_bytes(), figure.caption, None
            citation = Citation(figure.source, (figure.page,))
        saved[id] = Saved(quote(own.write(f"{FOLDER}/{id}.png", png)), caption, citation, chart)
    for name in own.addresses():
        if name.startswith(f"{FOLDER}/") and Path(name).stem not in saved:
            own.remove(name)
    return saved
