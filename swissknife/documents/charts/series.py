"""What reading a chart gives."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Series:
    """In each point, x is the category or position and y the value, also for horizontal bars."""

    name: str
    points: list[tuple[str | float, float]]


class UnsureError(Exception):
    """The drawing allows more than one reading, or none. The message says why."""


def require(condition: object, doubt: str) -> None:
    if not condition:
        raise UnsureError(doubt)
