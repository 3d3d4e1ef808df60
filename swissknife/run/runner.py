"""One run: open the library, let a workflow leave a draft, and publish whatever there is, once."""

import logging
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from swissknife.agent.context import Context
from swissknife.agent.digest import gather_from_web
from swissknife.errors import ModelSetupError, SourceError, StoppedError, SwissknifeError, UsageError
from swissknife.events import Event
from swissknife.folders import RunFolder
from swissknife.library import saved
from swissknife.library.library import Library
from swissknife.library.source import Failure, Source
from swissknife.models.budget import Budget, Usage
from swissknife.models.choice import HOW_TO_ADD_A_MODEL, choose_backends
from swissknife.models.client import Client, usage_of
from swissknife.report.digest import digest, is_digest
from swissknife.report.publish import About, publish
from swissknife.report.review import Claim
from swissknife.run.job import Job
from swissknife.run.options import Options
from swissknife.settings import Settings, load_settings
from swissknife.toolset.workspace import Addresses, Workspace
from swissknife.trace import Trace
from swissknife.web.search import WebSearch
from swissknife.web.urls import without_logins

_log = logging.getLogger("swissknife")

_INTERRUPTED = "It was interrupted."
# Raised to the caller while nothing has been paid for. Later they cut the run short, like any other error.
_REFUSALS = (UsageError, SourceError, ModelSetupError)


@dataclass(frozen=True)
class Outcome:
    question: str
    folder: Path
    claims: list[Claim] = field(repr=False)
    usage: Usage
    cut_short: str | None
    model: str | None  # None for an evidence digest
    web: bool
    sources: list[Source] = field(repr=False)
    failures: list[Failure]
    seconds: float

    @property
    def docx(self) -> Path:
        return RunFolder(self.folder).file("report.docx")

    @property
    def markdown(self) -> Path:
        return RunFolder(self.folder).file("report.md")

    @property
    def flagged(self) -> list[Claim]:
        return [claim for claim in self.claims if claim.verdict.status != "found"]


class Run:
    def __init__(self, job: Job, options: Options, before: Job | None = None) -> None:
        """Refuses wrong options before any file is written. `before` is the run that this one continues."""
        self._started = time.monotonic()
        self._options = options
        self._settings = settings = _settings_after(before, options)
        model = options.model or settings.model
        if before and not model and before.model_home == ("server" if settings.own_server else "openai"):
            model = before.model
        self._backends = backends = choose_backends(model, settings)
        home = backends.main.home if backends else None
        if before and before.model_home in ("server", "object") and home == "openai" and not options.model:
            raise UsageError(
                "That run used your own model, and this one would send its documents to OpenAI. "
                "Set OPENAI_BASE_URL again, or choose a model with model= or --model."
            )
        self._budget = Budget(settings, options.stop)
        for backend in (backends.main, backends.small) if backends else ():
            self._budget.require_price(backend)
        self._addresses = Addresses()
        self._addresses.give(job.question)
        self._job = replace(job, question=without_logins(job.question)).using(backends, settings)
        self._earlier_draft = ""
        self._listener_lock = threading.RLock()
        self._notes: list[str] = []
        self._over = False
        self._calls_before = 0

    def start(self, out: Path, origin: Path | None = None, origin_events: Sequence[Event] = ()) -> Outcome:
        """`origin` is the folder of the run that this one follows up."""
        folder = RunFolder.claim(out)
        self._folder = folder.path
        self._trace = Trace(self._folder)
        try:
            return self._run(origin, origin_events)
        except _REFUSALS:
            if not self._budget.usage.calls:
                folder.give_back()
            raise

    def resume(self, folder: Path, events: list[Event]) -> Outcome:
        if self._job.model is None and any(event.kind == "model" for event in events):
            raise UsageError(f"That run used a model, and none is configured now. {HOW_TO_ADD_A_MODEL}")
        self._folder = folder
        self._trace = Trace(folder, events)
        for event in events:
            if event.kind == "model":
                self._budget.charge(usage_of(event.data))
            elif event.kind == "finished" and not is_digest(event.data["draft"]):
                self._earlier_draft = event.data["draft"]
        self._calls_before = self._budget.usage.calls
        return self._run(folder, events)

    def _emit(self, event: Event) -> None:
        with self._listener_lock:
            if self._over:
                return  # from a thread that an interrupt left behind
            self._trace(event)
            try:
                if self._options.on_event:
                    self._options.on_event(event)
            except Exception:
                _log.exception("on_event failed; the run goes on.")

    def _run(self, origin: Path | None, origin_events: Sequence[Event]) -> Outcome:
        workspace = self._open_workspace(origin_events)
        try:
            self._emit(self._job.as_event(self._folder))
            self._read(workspace, origin)
            cut_short = self._work(workspace)
        except (KeyboardInterrupt, StoppedError):
            self._budget.close()
            cut_short = _INTERRUPTED
        except SwissknifeError as error:
            if isinstance(error, _REFUSALS) and self._budget.usage.calls == self._calls_before:
                raise
            cut_short = str(error)
        except Exception as error:
            _log.exception("The run failed; publishing what it has.")
            cut_short = f"It met an unexpected {type(error).__name__}."
        workspace.draft = workspace.draft or self._earlier_draft  # a resume that got no further
        RunFolder(self._folder).keep_earlier_report()
        try:
            return self._publish(workspace, cut_short)
        except KeyboardInterrupt:  # only a second one gives up the report
            self._budget.close()
            return self._publish(workspace, cut_short or _INTERRUPTED)
        finally:
            self._budget.close()
            self._over = True

    def _open_workspace(self, origin_events: Sequence[Event]) -> Workspace:
        options, settings = self._options, self._settings
        library = Library(password=options.password, on_event=self._emit, settings=settings)
        backends = self._backends
        small = Client(backends.small, self._budget, self._emit, self._trace.recorded) if backends else None
        search = WebSearch(settings, options.search, self._emit) if self._job.web else None
        for event in origin_events:
            if event.data.get("tool") == "search_web":
                self._addresses.find(result["url"] for result in event.data.get("result", ()))
        return Workspace(library, small, search, self._addresses, self._folder)

    def _read(self, workspace: Workspace, origin: Path | None) -> None:
        library = workspace.library
        with self._budget.paused():
            if origin and RunFolder(origin).file("sources.json").exists():
                library.restore(origin)
                workspace.ledger.restore(origin)
                lost = [f.cause for f in library.failures if f not in saved.read(origin)[1]]
                if lost and origin == self._folder:
                    raise SourceError(" ".join(lost[:5]))
            if not self._calls_before:  # a run that got as far as a model call has read them all
                library.add_all(self._job.files)
        if not library.sources and not self._job.web:
            causes = " ".join(failure.cause for failure in library.failures[:5])
            raise SourceError(causes or "No documents were found there. Check the folder.")
        workspace.save()

    def _work(self, workspace: Workspace) -> str | None:
        job = self._job
        if self._backends is None:
            self._emit(
                Event(
                    "notice", f"No model is configured, so this is an evidence digest. {HOW_TO_ADD_A_MODEL}"
                )
            )
            self._notes += gather_from_web(job.question, workspace, self._emit)
            return None
        context = Context(
            job.question,
            job.earlier,
            workspace,
            self._settings,
            self._backends,
            self._budget,
            self._emit,
            self._trace.recorded,
            self._options.ask,
            self._notes,
        )
        # Imported here because smolagents is slow to load, and a digest does not need it.
        from swissknife.agent.solo import research_alone
        from swissknife.agent.team.workflow import research_together

        cut_short = research_together(context, job.team) if job.team else research_alone(context)
        return cut_short or (None if workspace.draft else "The model finished without writing a report.")

    def _publish(self, workspace: Workspace, cut_short: str | None) -> Outcome:
        job, library = self._job, workspace.library
        model = job.model if workspace.draft else None
        notice = "" if job.model else HOW_TO_ADD_A_MODEL
        draft = workspace.draft or digest(job.question, library, notice)
        review = workspace.reviewer.review(draft)
        about = About(job.question, model, cut_short, tuple(self._notes))
        template = Path(job.template) if job.template else None
        publish(draft, review, library, workspace.ledger, self._folder, about, template)
        workspace.save()
        outcome = Outcome(
            job.question,
            self._folder,
            list(review.claims),
            self._budget.usage,
            cut_short,
            model,
            job.web,
            library.sources,
            list(library.failures),
            time.monotonic() - self._started,
        )
        counts = {"claims": len(outcome.claims), "flagged": len(outcome.flagged), "seconds": outcome.seconds}
        data = {"draft": draft, "cut_short": cut_short, **counts, **vars(outcome.usage)}
        with suppress(KeyboardInterrupt):
            self._emit(Event("finished", f"Wrote {outcome.docx}", data))
        return outcome


def _settings_after(before: Job | None, options: Options) -> Settings:
    """The caller's choices, then the environment's, then those of the run that this one continues."""
    chosen = load_settings(**options.settings).model_fields_set
    stored = before.settings or {} if before else {}
    return load_settings(**{k: v for k, v in stored.items() if k not in chosen}, **options.settings)
