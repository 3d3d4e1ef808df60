"""Rectangles, and gathering those that lie close together."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple, Protocol, TypeVar


class Box(NamedTuple):
    """Points from the top left. Unlike pymupdf.Rect, a line with no thickness still counts."""

    x0: float
    y0: float
    x1: float
    y1: float

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def height(self) -> float:
        return self.y1 - self.y0

    @property
    def area(self) -> float:
        return max(self.width, 0) * max(self.height, 0)

    @property
    def x(self) -> float:
        return (self.x0 + self.x1) / 2

    @property
    def y(self) -> float:
        return (self.y0 + self.y1) / 2

    def gap_x(self, other: "Box") -> float:
        """The space between the two from side to side, negative where they overlap."""
        return max(self.x0 - other.x1, other.x0 - self.x1)

    def gap_y(self, other: "Box") -> float:
        return max(self.y0 - other.y1, other.y0 - self.y1)

    def gap(self, other: "Box") -> float:
        return max(self.gap_x(other), self.gap_y(other))

    def holds(self, other: "Box", slack: float = 2) -> bool:
        return (
            self.x0 - slack <= other.x0
            and self.y0 - slack <= other.y0
            and other.x1 <= self.x1 + slack
            and other.y1 <= self.y1 + slack
        )

    def grown(self, by: float) -> "Box":
        return Box(self.x0 - by, self.y0 - by, self.x1 + by, self.y1 + by)

    def cut_to(self, other: "Box") -> "Box":
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))


class Placed(Protocol):
    @property
    def box(self) -> Box: ...


Item = TypeVar("Item", bound=Placed)


def union(boxes: Iterable[Box]) -> Box:
    x0, y0, x1, y1 = zip(*boxes, strict=True)
    return Box(min(x0), min(y0), max(x1), max(y1))


def extent(items: Iterable[Placed]) -> Box:
    return union(item.box for item in items)


def clusters(items: Sequence[Item], reach: float) -> list[list[Item]]:
    """Groups whose members are chained by gaps under `reach`; gaps over twice that always part them.

    Items are joined through the cells of a grid, so a plot of 100,000 dots takes linear time.
    """
    parents = list(range(len(items)))

    def root(n: int) -> int:
        while parents[n] != n:
            parents[n] = parents[parents[n]]
            n = parents[n]
        return n

    owners: dict[tuple[int, int], int] = {}
    seen: dict[tuple[int, ...], int] = {}
    for n, item in enumerate(items):
        x0, y0, x1, y1 = cells = tuple(int(edge // reach) for edge in item.box.grown(reach / 2))
        if seen.setdefault(cells, n) != n:
            parents[n] = seen[cells]
            continue
        for other in {owners.setdefault(cell, n) for cell in product(range(x0, x1 + 1), range(y0, y1 + 1))}:
            parents[root(n)] = root(other)
    groups = defaultdict(list)
    for n, item in enumerate(items):
        groups[root(n)].append(item)
    return list(groups.values())
