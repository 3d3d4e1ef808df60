"""What a caller brings to a run that cannot be stored with it."""

import threading
from dataclasses import dataclass, field
from typing import Any

from swissknife.agent.context import Ask
from swissknife.errors import UsageError
from swissknife.events import Listener
from swissknife.models.choice import Backends, ModelChoice, choose_backends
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
        return {
            name: getattr(self, name) for name in ("model", "ask", "password", "on_event", "search")
        } | self.settings

    def settings_after(self, before: Job | None) -> Settings:
        """The caller's choices, then the environment's, then those of the run that this one continues."""
        chosen = load_settings(**self.settings).model_fields_set
        stored = before.settings or {} if before else {}
        return load_settings(**{k: v for k, v in stored.items() if k not in chosen}, **self.settings)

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
