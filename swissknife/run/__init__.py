"""Starting, resuming and following up a run."""

import threading
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from swissknife.agent.context import Ask, Earlier
from swissknife.agent.team.roles import Team
from swissknife.errors import UsageError
from swissknife.events import Listener
from swissknife.folders import REPORTS, folder_name
from swissknife.library.inputs import is_remote
from swissknife.models.choice import ModelChoice
from swissknife.run.job import Job, Location, locate
from swissknife.run.options import Options
from swissknife.run.outcome import Outcome
from swissknife.run.runner import Run
from swissknife.run.tabulating import Tabulation
from swissknife.run.workflows import Research
from swissknife.settings import Style
from swissknife.trace import read_trace
from swissknife.web.search import SearchFunction
from swissknife.web.urls import without_logins

Files = Location | Iterable[Location] | None
Question = str | Mapping[str, str] | None  # or columns to add to a table, or nothing but more files for it


@dataclass(frozen=True)
class Report(Outcome):
    """A published run."""

    _carried: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)

    def follow_up(self, question: Question = None, files: Files = None, **options: Any) -> "Report":
        """A new report from this one's sources and findings, with the same model and options."""
        return follow_up(self.folder, question, files, **{**self._carried, **options})


def research(
    question: str,
    files: Files = None,
    *,
    web: bool | None = None,
    model: ModelChoice = None,
    out: Location | None = None,
    team: bool | Team = False,
    max_cost: float | None = None,
    max_tokens: int | None = None,
    ask: Ask | None = None,
    password: str | None = None,
    template: Location | None = None,
    style: Style | None = None,
    on_event: Listener | None = None,
    search: SearchFunction | None = None,
    stop: threading.Event | None = None,
    **settings: Any,
) -> Report:
    """Answers `question` from files, folders and addresses, and publishes a checked report in `out`.

    `web` is on by default only when there are no local files, since a query can reveal what they say.
    `ask` answers a clarifying question, and setting `stop` ends the run early. Further keywords are settings.
    """
    located = locate(files)
    web = all(map(is_remote, located)) if web is None else web
    if not located and not web:
        raise UsageError(
            "There is nothing to research. Give files, or turn the web on with web=True or --web."
        )
    job = Job(_question(question), located, web, _research(team), _template(template))
    limits = {"max_cost": max_cost, "max_tokens": max_tokens}
    options = Options.of(
        model=model,
        ask=ask,
        password=password,
        on_event=on_event,
        search=search,
        stop=stop,
        style=style,
        **limits,
        **settings,
    )
    return _report(Run(job, options).start(Path(out or REPORTS / _name(question))), options)


def tabulate(
    columns: Mapping[str, str],
    sources: Files,
    model: ModelChoice = None,
    out: Location | None = None,
    *,
    template: Location | None = None,
    **options: Any,
) -> Report:
    """Asks each of `columns`, a name and its question, of every source alone, and publishes a checked table.

    Takes the limits, `password`, the callbacks and the settings of `research`.
    """
    table, located = Tabulation.of(columns), locate(sources)
    if not located:
        raise UsageError("There is nothing to tabulate. Give files, folders or addresses.")
    job = Job(table.question, located, False, table, _template(template))
    chosen = Options.of(model=model, **options)
    return _report(Run(job, chosen).start(Path(out or REPORTS / _name(job.question))), chosen)


def follow_up(
    folder: Location,
    question: Question = None,
    files: Files = None,
    *,
    web: bool | None = None,
    out: Location | None = None,
    team: bool | Team = False,
    template: Location | None = None,
    **options: Any,
) -> Report:
    """A new report from the sources and findings of the run in `folder`. Takes the options of `research`.

    Given columns in place of a question, or files alone, it extends a table and asks only for the new cells.
    """
    origin, located = Path(folder).expanduser().resolve(), locate(files)
    events = read_trace(origin)
    before = Job.from_events(events)
    finished = [event for event in events if event.kind == "finished"]
    if not finished:
        raise UsageError(
            f"The run in {folder} has not finished. Finish it with: swissknife --resume {folder}"
        )
    if web is None:
        web = before.web and all(map(is_remote, located))
    if template is None and before.template and Path(before.template).exists():
        template = before.template
    earlier = Earlier(before.question, finished[-1].data["draft"])
    columns = before.workflow.columns if isinstance(before.workflow, Tabulation) else {}
    if isinstance(question, Mapping) or (columns and not question):
        table = Tabulation.of({**columns, **(question or {})})
        job = Job(table.question, located, False, table, _template(template))
    else:
        job = Job(_question(question), located, web, _research(team), _template(template), earlier)
    chosen = Options.of(**options)
    run = Run(job, chosen, before)
    return _report(run.start(Path(out or origin.parent / _name(job.question)), origin, events), chosen)


def resume(folder: Location, *, team: Team | None = None, **options: Any) -> Report:
    """Finishes a run that was killed or cut short, without paying again for the calls in its trace.

    Takes `model`, `password`, the callbacks and the settings of `research`, such as a higher `max_tokens`.
    `team` is needed again only if its roles had Model objects.
    """
    home = Path(folder).expanduser().resolve()
    events = read_trace(home)
    before, chosen = Job.from_events(events), Options.of(**options)
    job = replace(before, workflow=_research(team)) if team else before
    return _report(Run(job, chosen, before).resume(home, events), chosen)


def _report(outcome: Outcome, options: Options) -> Report:
    return Report(**vars(outcome), _carried=options.carried_over())


def _question(question: object) -> str:
    if not isinstance(question, str) or not question.strip():
        raise UsageError("The question is empty. Ask something about the sources.")
    return question.strip()


def _name(question: str) -> str:
    return folder_name(without_logins(question))


def _research(team: bool | Team) -> Research:
    return Research(team=team if isinstance(team, Team) else Team() if team else None)


def _template(template: Location | None) -> str | None:
    if template is None:
        return None
    from swissknife.report.docx import check_template

    (located,) = locate(template)
    check_template(Path(located))
    return located
