"""What reading a chart gives."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Series:
    """In each point, x is the category or position and y the value, also for horizontal bars."""

    name: str
    points: list[tuple[str | float, float]]
    # For each point, its value as the chart prints it, or "" if it was measured.
    printed: list[str] = field(default_factory=list, compare=False)
    drawn: bool = field(default=True, compare=False, repr=False)  # unlike a column of totals beside bars


class UnsureError(Exception):
    """The drawing allows more than one reading, or none. The message says why."""


def require(condition: object, doubt: str) -> None:
    if not condition:
        raise UnsureError(doubt)


def first_sure(attempts: Iterable[Callable[[], T]]) -> T:
    doubts = []
    for attempt in attempts:
        try:
            return attempt()
        except UnsureError as doubt:
            doubts.append(str(doubt))
    raise UnsureError("; ".join(dict.fromkeys(doubts)) or "there are no labels along the bottom")
