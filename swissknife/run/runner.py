"""One run: open the library, let a workflow leave a draft, and publish whatever there is, once."""

import logging
import threading
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from swissknife.agent.context import Context
from swissknife.errors import ModelSetupError, SourceError, StoppedError, SwissknifeError, UsageError
from swissknife.events import Event
from swissknife.folders import DRAFT, RunFolder
from swissknife.library import saved
from swissknife.library.library import Library
from swissknife.models.budget import Budget
from swissknife.models.choice import HOW_TO_ADD_A_MODEL
from swissknife.models.client import Client, usage_of
from swissknife.report.digest import is_digest
from swissknife.report.phrases import DIGEST_OPENING, DIGEST_TITLE
from swissknife.report.publish import About
from swissknife.report.review.judges import best_judge
from swissknife.run.job import Job
from swissknife.run.options import Options
from swissknife.run.outcome import Outcome
from swissknife.run.revising import changes
from swissknife.run.workflows import Digest, Research
from swissknife.toolset.workspace import Addresses, Workspace
from swissknife.trace import Trace
from swissknife.web.search import WebSearch
from swissknife.web.urls import without_logins

_log = logging.getLogger("swissknife")

_INTERRUPTED = "It was interrupted."
# Raised to the caller while nothing has been paid for. Later they cut the run short, like any other error.
_REFUSALS = (UsageError, SourceError, ModelSetupError)


class Run:
    def __init__(self, job: Job, options: Options, before: Job | None = None) -> None:
        """Refuses wrong options before any file is written. `before` is the run that this one continues."""
        self._started = time.monotonic()
        self._options = options
        self._settings = settings = options.settings_after(before, job.question)
        self._backends = backends = None if job.judge else options.backends_after(before, settings)
        if job.workflow.is_check and not backends:  # search by meaning is for a chat model to read
            self._settings = settings.model_copy(update={"rerank": False})
        self._budget = Budget(settings, options.stop)
        for backend in (backends.main, backends.small) if backends else ():
            self._budget.require_price(backend)
        self._addresses = Addresses()
        self._addresses.give(job.question)
        self._job = replace(job, question=without_logins(job.question)).using(backends, settings)
        self._workflow = job.workflow if backends else job.workflow.without_model()
        self._earlier_draft = ""
        self._calls_before = 0
        self._has_read = False

    def start(self, out: Path, origin: Path | None = None, origin_events: Sequence[Event] = ()) -> Outcome:
        """`origin` is the folder of the run that this one follows up."""
        self._folder = RunFolder.claim(out)
        self._trace = Trace(self._folder.path, listener=self._options.on_event)
        try:
            return self._run(origin, origin_events)
        except _REFUSALS:
            if not self._budget.usage.calls:
                self._folder.give_back()
            raise

    def resume(self, folder: Path, events: list[Event]) -> Outcome:
        if not (self._job.model or self._job.judge) and any(event.kind == "model" for event in events):
            raise UsageError(f"That run used a model, and none is configured now. {HOW_TO_ADD_A_MODEL}")
        self._folder = RunFolder(folder)
        self._trace = Trace(folder, events, self._options.on_event)
        for event in events:
            if event.kind == "model":
                self._budget.charge(usage_of(event.data))
            elif event.kind == "finished" and not is_digest(event.data["draft"]):
                self._earlier_draft = event.data["draft"]
        self._calls_before = self._budget.usage.calls
        return self._run(folder, events)

    def recheck(self, folder: Path, events: list[Event]) -> Outcome:
        """In the run's own folder, with a budget of its own."""
        self._folder = RunFolder(folder)
        self._trace = Trace(folder, events, self._options.on_event)
        return self._run(folder, events)

    def _run(self, origin: Path | None, origin_events: Sequence[Event]) -> Outcome:
        with closing(self._trace), closing(self._budget):
            context = self._open(origin_events)
            cut_short = self._work(context, origin)
            is_written = bool(context.workspace.draft or self._earlier_draft)
            model = self._job.model if is_written else None
            try:
                return self._publish(context, model, cut_short)
            except KeyboardInterrupt:  # only a second one gives up the report
                self._budget.close()
                return self._publish(context, model, cut_short or _INTERRUPTED)

    def _open(self, origin_events: Sequence[Event]) -> Context:
        job, options, settings, backends = self._job, self._options, self._settings, self._backends
        budget, trace = self._budget, self._trace
        library = Library(password=options.password, on_event=trace, settings=settings)
        small = Client(backends.small, budget, trace, trace.recorded) if backends else None
        search = WebSearch(settings, options.search, trace) if job.web else None
        for event in origin_events:
            if event.data.get("tool") in ("search_web", "search_papers", "search_filings"):
                self._addresses.find(result["url"] for result in event.data.get("result", ()))
        judge = None if job.judge == "rules" else best_judge(small)
        workspace = Workspace(library, small, judge, search, self._addresses, self._folder.path, job.question)
        workspace.earlier_draft = job.earlier.draft if job.earlier else ""
        return Context(
            job.question,
            job.earlier,
            workspace,
            settings,
            backends,
            budget,
            trace,
            trace.recorded,
            options.ask,
            options.password,
        )

    def _work(self, context: Context, origin: Path | None) -> str | None:
        """Returns why the work was cut short, if it was."""
        try:
            self._trace(self._job.as_event(self._folder.path))
            self._read(context.workspace, origin)
            return self._workflow.work(context)
        except (KeyboardInterrupt, StoppedError):
            self._budget.close()
            self._trace(Event("notice", "Stopping, and saving what there is."))
            return _INTERRUPTED
        except SwissknifeError as error:
            if isinstance(error, _REFUSALS) and self._budget.usage.calls == self._calls_before:
                raise
            return str(error)
        except Exception as error:
            _log.exception("The run failed; publishing what it has.")
            return f"It met an unexpected {type(error).__name__}."

    def _read(self, workspace: Workspace, origin: Path | None) -> None:
        library = workspace.library
        with self._budget.paused():
            if origin and RunFolder(origin).file("sources.json").exists():
                library.restore(origin)
                workspace.ledger.restore(origin)
                workspace.survey.restore(origin)
                if workspace.judge:
                    workspace.judge.restore(origin)
                lost = [f.cause for f in library.failures if f not in saved.read(origin)[1]]
                if lost and origin == self._folder.path:
                    raise SourceError(" ".join(lost[:5]))
            if not self._calls_before:  # a run that got as far as a model call has read them all
                with library.until(self._options.stop):
                    library.add_all(self._job.files)
        self._has_read = True
        if not library.sources and not self._job.web:
            causes = " ".join(failure.cause for failure in library.failures[:5])
            raise SourceError(causes or "No documents were found there. Check the folder.")
        workspace.save()

    def _publish(self, context: Context, model: str | None, cut_short: str | None) -> Outcome:
        job, workspace = self._job, context.workspace
        if not workspace.draft:
            try:
                with workspace.library.until(self._stop_for_digest()):
                    workspace.write_draft(self._earlier_draft or self._workflow.last_resort(context))
            except StoppedError:
                workspace.write_draft(f"# {DIGEST_TITLE}\n\n{DIGEST_OPENING}\n")
                cut_short = _INTERRUPTED
        self._keep_what_was_published()
        self._save_draft(workspace.draft)
        about = About(
            job.question, model, cut_short, tuple(context.notes), self._settings.about, self._settings.style
        )
        template = Path(job.template) if job.template else None
        document = self._workflow.publish(context, self._folder.path, about, template)
        workspace.save()
        outcome = Outcome(
            job.question,
            self._folder.path,
            document,
            self._budget.usage,
            cut_short,
            model,
            job.web,
            workspace.library.sources,
            list(workspace.library.failures),
            time.monotonic() - self._started,
            self._workflow.cells(context),
            self._workflow.is_check,
        )
        counts = {"claims": len(outcome.claims), "flagged": len(outcome.flagged), "seconds": outcome.seconds}
        data = {"draft": workspace.draft, "cut_short": cut_short, **counts, **vars(outcome.usage)}
        with suppress(KeyboardInterrupt):
            self._trace(Event("finished", f"Wrote {outcome.docx}", data))
        return outcome

    def _stop_for_digest(self) -> threading.Event | None:
        """A stop that ended a model's research asks for the digest. Any other ends that too."""
        stop, workflow = self._options.stop, self._workflow
        is_unspent = isinstance(workflow, Research) and stop and not stop.is_set()
        return stop if is_unspent or isinstance(workflow, Digest) or not self._has_read else None

    def _save_draft(self, draft: str) -> None:
        if not (self._workflow.is_check and self._folder.is_edited(DRAFT)):  # then it is what was checked
            self._folder.write(DRAFT, draft)
        if self._job.earlier and not is_digest(draft):
            counts, listing = changes(self._job.earlier.draft, draft)
            self._trace(Event("notice", f"{counts} See {self._folder.write('changes.md', listing)}."))

    def _keep_what_was_published(self) -> None:
        self._folder.keep_earlier_report()
        for name in ("report.md", "report.docx"):
            if self._folder.is_edited(name):
                notice = f"{self._folder.file(name)} has been edited, so the new report goes beside it."
                self._trace(Event("notice", notice))
