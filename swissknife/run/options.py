"""What a caller brings to a run that cannot be stored with it."""

import threading
from dataclasses import dataclass, field
from typing import Any

from swissknife.agent.context import Ask
from swissknife.errors import UsageError
from swissknife.events import Listener
from swissknife.models.choice import Backends, ModelChoice, choose_backends
from swissknife.report.publish.styles import style_asked_in
from swissknife.run.job import Job
from swissknife.settings import Settings, load_settings
from swissknife.web.search import SearchFunction


@dataclass(frozen=True)
class Options:
    model: ModelChoice = None
    ask: Ask | None = None
    password: str | None = field(default=None, repr=False)
    on_event: Listener | None = None
    search: SearchFunction | None = None
    stop: threading.Event | None = None
    settings: dict[str, Any] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, **given: Any) -> "Options":
        """Any name that is not an option is a setting."""
        own = {
            name: given.pop(name) for name in cls.__dataclass_fields__.keys() & given.keys() - {"settings"}
        }
        return cls(**own, settings={name: value for name, value in given.items() if value is not None})

    def carried_over(self) -> dict[str, Any]:
        """The arguments that a follow-up in the same process inherits."""
        return {name: getattr(self, name) for name in ("model", "ask", "password", "on_event", "search")} | {
            name: value for name, value in self.settings.items() if name != "style"
        }  # its question may ask

    def settings_after(self, before: Job | None, question: str = "") -> Settings:
        """The caller's choices, then a new question's, the environment's, and those of the run before."""
        style = None if before and before.question == question else style_asked_in(question)
        given = {"style": style} | self.settings
        chosen = load_settings(**given).model_fields_set
        stored = before.settings or {} if before else {}
        return load_settings(**given | {k: v for k, v in stored.items() if k not in chosen})

    def backends_after(self, before: Job | None, settings: Settings) -> Backends | None:
        """The chosen model, or else that of the run that this one continues."""
        model = self.model or settings.model
        if before and not model and before.model_home == ("server" if settings.own_server else "openai"):
            model = before.model
        backends = choose_backends(model, settings)
        home = backends.main.home if backends else None
        if before and before.model_home in ("server", "object") and home == "openai" and not self.model:
            raise UsageError(
                "That run used your own model, and this one would send its documents to OpenAI. "
                "Set OPENAI_BASE_URL again, or choose a model with model= or --model."
            )
        return backends
