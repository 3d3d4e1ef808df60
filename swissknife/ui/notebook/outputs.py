"""Running with live progress, and showing and downloading the result."""

import time
from base64 import b64encode
from collections.abc import Callable
from html import escape
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from IPython.display import HTML, display

from swissknife import run
from swissknife.errors import SwissknifeError
from swissknife.events import Event
from swissknife.run import Files, Report
from swissknife.ui import views
from swissknife.ui.notebook.inputs import ask_user, in_colab, someone_is_there
from swissknife.ui.progress import Progress

_REDRAW_SECONDS = 0.2
_LINKED_BYTES = 20 * 2**20  # a link's data is saved with the notebook


def research(question: str, files: Files = None, **options: Any) -> Report:
    """swissknife.research, with live progress. Interrupting the cell publishes the report so far."""
    return _watched(lambda watching: run.research(question, files, **watching | options))


def follow_up(report: Report, question: str, files: Files = None, **options: Any) -> Report:
    return _watched(lambda watching: report.follow_up(question, files, **watching | options))


def show(report: Report) -> None:
    """The report, with its figures and the quote behind each citation."""
    display(HTML(views.report_view(report)))


def show_trace(report: Report) -> None:
    """Each step, with its time and tokens."""
    display(HTML(views.trace_view(report)))


def download(report: Report) -> None:
    """report.docx, and the whole folder as a zip."""
    archive = Path(mkdtemp()) / f"{report.folder.name}.zip"
    archive.write_bytes(views.zipped(report.folder))
    if in_colab():
        from google.colab import files

        files.download(str(report.docx))
        files.download(str(archive))  # returns before the browser fetches, so the file must stay
    else:
        display(
            HTML(views.framed(_link(report.docx, "report.docx") + _link(archive, "the whole folder (zip)")))
        )


def _link(path: Path, label: str) -> str:
    if path.stat().st_size > _LINKED_BYTES:
        return f"<p>{views.text(f'Too large for a link: {label} is at {path}')}</p>"
    address = f"data:application/octet-stream;base64,{b64encode(path.read_bytes()).decode()}"
    return f'<a class="button" download="{escape(path.name)}" href="{address}">Download {label}</a>'


def _watched(start: Callable[[dict[str, Any]], Report]) -> Report:
    progress, log, drawn = Progress(), list[str](), 0.0
    box = display(HTML(views.progress_view(progress.status, log)), display_id=True)

    def draw(view: str) -> None:
        if box:  # None outside a kernel
            box.update(HTML(view))

    def on_event(event: Event) -> None:
        nonlocal drawn
        if line := progress.follow(event):
            log.append(line)
        if event.kind != "reading" or time.monotonic() - drawn > _REDRAW_SECONDS:
            drawn = time.monotonic()
            draw(views.progress_view(progress.status, log))

    try:
        report = start({"on_event": on_event, "ask": ask_user if someone_is_there() else None})
    except SwissknifeError as error:
        draw(views.panel([str(error)], warning=True))
        # IPython shows this instead of a traceback through our code.
        error._render_traceback_ = lambda message=str(error): [message]  # type: ignore[attr-defined]
        raise
    draw(views.summary_view(report, "set WEB = True"))
    return report
