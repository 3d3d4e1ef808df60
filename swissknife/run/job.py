"""What a run was asked to do. It opens the trace, so that another process can take the run up."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

from swissknife.agent.context import Earlier
from swissknife.events import Event
from swissknife.library import inputs
from swissknife.models.choice import Backends
from swissknife.run.workflows import Research, Workflow
from swissknife.settings import Settings
from swissknife.trace import FORMAT
from swissknife.web.urls import without_login

Location = str | PathLike[str]

# Keys and addresses of servers come from the environment each time, and are never stored.
_STORED_SETTINGS = {
    *("small_model", "context_tokens", "max_steps", "max_tokens", "max_seconds", "max_cost"),
    *("search_region", "search_recency", "search_domains", "style", "about"),
}


@dataclass(frozen=True)
class Job:
    question: str
    files: tuple[str, ...]
    web: bool
    workflow: Workflow
    template: str | None = None
    earlier: Earlier | None = None
    judge: str | None = None  # "local" or "rules", if no chat model may see the documents
    # Filled in once the run has its model.
    model: str | None = None
    model_home: str | None = None
    settings: dict[str, Any] | None = None

    def using(self, backends: Backends | None, settings: Settings) -> Self:
        stored = settings.model_dump(mode="json", include=_STORED_SETTINGS, exclude_defaults=True)
        name, home = (backends.main.name, backends.main.home) if backends else (None, None)
        return replace(self, model=name, model_home=home, settings=stored)

    def as_event(self, folder: Path) -> Event:
        job = {name: value for name, value in vars(self).items() if name != "workflow"}
        job |= {"files": [*map(without_login, self.files)], "earlier": self.earlier and vars(self.earlier)}
        job |= self.workflow.model_dump(mode="json")
        data = {"format": FORMAT, "folder": str(folder), "workflow": self.workflow.name, "job": job}
        return Event("started", self.question, data)

    @classmethod
    def from_events(cls, events: list[Event]) -> Self:
        """The job as it was last started, since a resume may have raised a limit."""
        data = [e.data for e in events if e.kind == "started" and e.data.get("workflow") != "recheck"][-1]
        job, kind = dict(data["job"]), Workflow.named(data.get("workflow", Research.name))
        job["workflow"] = kind(**{name: job.pop(name) for name in kind.model_fields if name in job})
        job["earlier"] = job["earlier"] and Earlier(**job["earlier"])
        job["files"] = tuple(job["files"])
        return cls(**job)


def locate(files: Location | Iterable[Location] | None) -> tuple[str, ...]:
    """Absolute paths and addresses. A mistyped path stops the run here, before anything is spent."""
    given = [files] if isinstance(files, str | PathLike) else files or ()
    return tuple(map(str, inputs.locate_all(given)))
