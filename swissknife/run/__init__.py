"""Starting, resuming and following up a run."""

import threading
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from swissknife.agent.context import Ask, Earlier
from swissknife.agent.team.roles import Team
from swissknife.errors import UsageError
from swissknife.events import Event, Listener
from swissknife.folders import DRAFT, REPORTS, RunFolder, folder_name, is_run_file
from swissknife.library.inputs import is_remote
from swissknife.models.choice import ModelChoice
from swissknife.report.review.judges import named_judge
from swissknife.run.checking import CheckDraft, Recheck, checked_again
from swissknife.run.job import Job, Location, locate
from swissknife.run.options import Options
from swissknife.run.outcome import Outcome
from swissknife.run.revising import edited_draft, published_draft, unread_edits
from swissknife.run.runner import Run
from swissknife.run.tabulating import Tabulation
from swissknife.run.workflows import Research, Workflow
from swissknife.settings import Style
from swissknife.trace import holds_trace, read_trace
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


def check_draft(
    draft: Location,
    sources: Files = None,
    model: ModelChoice = None,
    out: Location | None = None,
    *,
    web: bool | None = None,
    **options: Any,
) -> Report:
    """Checks a Word, Markdown or PDF draft against `sources`. The report's `docx` is a copy with comments.

    Given a run's folder, it checks the draft.md there again, and pays only for claims that changed.
    `model="local"` or `"rules"` keeps everything on this machine. `web` fetches the draft's links.
    Takes the limits, `password`, the callbacks and the settings of `research`.
    """
    given, located, chosen = locate(draft), locate(sources), Options.of(model=model, **options)
    if len(given) != 1 or is_remote(given[0]):
        raise UsageError("Give one draft at a time, as a file on this machine.")
    path, named = Path(given[0]), model or chosen.settings_after(None).model
    judge = named if isinstance(named, str) and named in ("local", "rules") else None
    named_judge(judge)  # says so now if it is not installed
    is_ours = holds_trace(path.parent) and is_run_file(path) and not (located and path.suffix == ".docx")
    if path.is_dir() or is_ours:
        if out:
            raise UsageError("A run is checked again in its own folder. Leave out `out` or --out.")
        return _recheck(RunFolder(path.parent if is_ours else path), located, judge, web, chosen)
    if not located and not web:
        raise UsageError(f"Give the sources to check {path.name} against, or turn the web on for its links.")
    job = Job(f"Check of {path.name}", located, bool(web), CheckDraft(draft=str(path)), judge=judge)
    return _report(Run(job, chosen).start(Path(out or REPORTS / _name(job.question))), chosen)


def _recheck(
    folder: RunFolder, files: tuple[str, ...], judge: str | None, web: bool | None, options: Options
) -> Report:
    events = read_trace(folder.path)
    before, published = Job.from_events(events), published_draft(folder, events)
    text = edited_draft(folder, published)
    workflow: Workflow = Recheck(text=text, writer=before.model)
    if isinstance(before.workflow, CheckDraft):
        workflow = again = checked_again(folder, before.workflow)
        _tell(options, unread_edits(folder, again.draft))
    elif advice := unread_edits(folder, str(folder.file(DRAFT))):
        if text == published:  # to pass now would vouch for edits that were never read
            folder.write(DRAFT, published)
            raise UsageError(f"{advice} Then check the folder again.")
        _tell(options, advice)
    job = replace(
        before,
        files=files,
        web=before.web if web is None else web,
        workflow=workflow,
        template=before.template if before.template and Path(before.template).exists() else None,
        earlier=Earlier(before.question, published),
        judge=judge or (None if options.model else before.judge),
    )
    return _report(Run(job, options, before).recheck(folder.path, events), options)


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
    own = RunFolder(origin)
    earlier = Earlier(before.question, edited_draft(own, published_draft(own, events)))
    if web is None:
        web = before.web and all(map(is_remote, located))
    if template is None and before.template and Path(before.template).exists():
        template = before.template
    columns = before.workflow.columns if isinstance(before.workflow, Tabulation) else {}
    if isinstance(question, Mapping) or (columns and not question):
        table = Tabulation.of({**columns, **(question or {})})
        job = Job(table.question, located, False, table, _template(template))
    else:
        job = Job(_question(question), located, web, _research(team), _template(template), earlier)
    chosen = Options.of(**options)
    run = Run(job, chosen, before)
    _tell(chosen, unread_edits(own, str(own.file(DRAFT))))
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


def _tell(options: Options, notice: str) -> None:
    if notice and options.on_event:
        options.on_event(Event("notice", notice))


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
