"""What a caller brings to a run that cannot be stored with it."""

import threading
from dataclasses import dataclass, field
from typing import Any

from swissknife.agent.context import Ask
from swissknife.events import Listener
from swissknife.models.choice import ModelChoice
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
