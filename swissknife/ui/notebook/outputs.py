"""Showing, downloading and finding again what runs have made."""

from base64 import b64encode
from html import escape
from pathlib import Path
from urllib.parse import quote

from IPython.display import HTML, display

from swissknife.errors import UsageError
from swissknife.folders import REPORTS, RunFolder
from swissknife.run import Report
from swissknife.run.job import Location
from swissknife.ui import views
from swissknife.ui.history import ARCHIVE, SavedRun, saved_runs
from swissknife.ui.notebook.kernel import in_colab, plain_errors

AnyRun = Report | SavedRun | Location | None  # a folder, or its name under reports/

_DOWNLOADS = REPORTS / "downloads"
_LINKED_BYTES = 5 * 2**20  # a link's data is saved with the notebook
last_run_failed = False


def history() -> None:
    """The runs under reports/, the newest first."""
    display(HTML(views.history_view(saved_runs(REPORTS))))


@plain_errors()
def reopen(report: AnyRun) -> SavedRun:
    if not report:
        raise UsageError("There is no report: the last run failed, or none was made. See the cells above.")
    folder = report.folder if isinstance(report, Report | SavedRun) else Path(report)
    return SavedRun.open(folder if folder.exists() else REPORTS / folder)


def show(report: AnyRun) -> None:
    """The report, with the page behind each citation."""
    run = reopen(report)
    display(HTML(_age_of(run) + views.report_view(run)))


def show_trace(report: AnyRun) -> None:
    """Each step, with its time and tokens."""
    run = reopen(report)
    display(HTML(_age_of(run) + views.trace_view(run)))


def download(report: AnyRun) -> None:
    """Links to the report's files. Colab fetches the Word and Excel files, and the whole folder as a zip."""
    run = reopen(report)
    links = ""
    for name, label in run.downloads().items():
        if not in_colab():
            links += _link(label, *run.download(name))
        elif name in ("report.docx", "tables.xlsx", ARCHIVE):
            from google.colab import files

            files.download(str(_keep(*run.download(name))))  # the browser fetches it later, so it must stay
    display(HTML(_age_of(run) + views.framed(links)))


def _age_of(run: SavedRun) -> str:
    warning = f"The last run failed. This is an earlier report, on: {run.job.question}"
    return views.panel([warning], warning=True) if last_run_failed else ""


def _link(label: str, name: str, content: bytes) -> str:
    if len(content) > _LINKED_BYTES:
        address = quote(_keep(name, content).as_posix())  # Jupyter serves what lies beside the notebook
    else:
        address = f"data:application/octet-stream;base64,{b64encode(content).decode()}"
    return f'<a class="button" download="{escape(name)}" href="{address}">Download {label}</a>'


def _keep(name: str, content: bytes) -> Path:
    return _DOWNLOADS / RunFolder(_DOWNLOADS).write(name, content)
