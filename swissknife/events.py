"""What any part can announce. The trace and the displays listen."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Kind = Literal["started", "reading", "notice", "step", "model", "code", "tool", "handoff", "finished"]


@dataclass(frozen=True)
class Event:
    """One thing that happened. `message` is a line of plain text; `data` holds JSON values only."""

    kind: Kind
    message: str
    data: Mapping[str, Any] = field(default_factory=dict)


Listener = Callable[[Event], None]


def ignore(event: Event) -> None:
    """The listener for when nobody is watching."""
