"""swissknife's own functions, with live progress. Interrupting the cell publishes the report so far."""

import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from IPython.display import HTML, display

from swissknife import run
from swissknife.errors import ModelSetupError
from swissknife.events import Event
from swissknife.folders import REPORTS
from swissknife.library.inputs import is_remote
from swissknife.run import Files, Question, Report
from swissknife.run.job import Location, locate
from swissknife.ui import views
from swissknife.ui.history import SavedRun, keep_summary, saved_runs
from swissknife.ui.notebook import keys, outputs
from swissknife.ui.notebook.kernel import ADVICE, plain_errors, someone_is_there
from swissknife.ui.notebook.outputs import AnyRun, reopen
from swissknife.ui.story import Story
from swissknife.ui.uploads import trays

_REDRAW_SECONDS = 0.2


def research(question: str, files: Files = None, **options: Any) -> Report:
    return _watched(partial(run.research, question, files), options)


def check_draft(draft: Location, sources: Files = None, **options: Any) -> Report:
    return _watched(partial(run.check_draft, draft, sources), options)


def tabulate(columns: Mapping[str, str], sources: Files, **options: Any) -> Report:
    return _watched(partial(run.tabulate, columns, sources), options)


def resume(report: AnyRun = None, **options: Any) -> Report:
    """By default, the newest run under reports/."""
    report = report or next(iter(saved_runs(REPORTS)), None)
    return _watched(partial(run.resume, reopen(report).folder), options)


@plain_errors()
def follow_up(report: AnyRun, question: Question = None, files: Files = None, **options: Any) -> Report:
    """It also reads what the earlier run left unread, and if that run was on uploads, any newer ones."""
    earlier, documents = reopen(report), trays(Path.cwd())["documents"]
    given = [path for path in map(Path, earlier.job.files) if path.exists()]
    uploaded = documents.files if any(path.parent == documents.folder for path in given) else []
    wanted = dict.fromkeys([*locate(given), *locate(uploaded), *locate(files)])
    if all(is_remote(file) or file in earlier.job.files for file in wanted):
        options.setdefault("web", earlier.job.web)  # only a file that is new turns it off
    go_on = report.follow_up if isinstance(report, Report) else partial(run.follow_up, earlier.folder)
    return _watched(partial(go_on, question, wanted), options)


@plain_errors()
def _watched(job: Callable[..., Report], options: dict[str, Any]) -> Report:
    story, drawn = Story(ADVICE), 0.0
    box = display(HTML(views.progress_view(story)), display_id=True)

    def draw(view: str) -> None:
        if box:  # None outside a kernel
            box.update(HTML(view))

    def on_event(event: Event) -> None:
        nonlocal drawn
        story.follow(event)
        is_midway = event.kind == "reading" and event.data.get("done") != event.data.get("total")
        if not is_midway or time.monotonic() > drawn + _REDRAW_SECONDS:
            drawn = time.monotonic()
            draw(views.progress_view(story))

    outputs.last_run_failed = True
    try:
        report = job(**{"on_event": on_event, "ask": _ask if someone_is_there() else None} | options)
    except ModelSetupError:
        keys.replaceable.add(keys.KEY)
        raise
    finally:
        draw("")
    outputs.last_run_failed = False
    keep_summary(report, "set WEB = True")
    advice = views.panel(["To go on, set RESUME = True in the last cell and run it."]) * bool(
        report.cut_short
    )
    draw(views.summary_view(SavedRun.open(report.folder), ADVICE) + advice)
    return report


def _ask(question: str) -> str:
    return input(f"{question} (press Enter to let it assume) ")
