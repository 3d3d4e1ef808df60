"""Rectangles, and gathering those that lie close together."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

_AT_ONCE = 2000  # boxes, so that a plot of 100,000 dots needs little memory

Point = tuple[float, float]
Move = Callable[[Point], Point]


class Box(NamedTuple):
    """Points from the top left. Unlike pymupdf.Rect, a line with no thickness still counts."""

    x0: float
    y0: float
    x1: float
    y1: float

    @classmethod
    def around(cls, points: Iterable[Point]) -> "Box":
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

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

    @property
    def centre(self) -> Point:
        return self.x, self.y

    @property
    def corners(self) -> tuple[Point, Point]:
        return (self.x0, self.y0), (self.x1, self.y1)

    def gap_x(self, other: "Box") -> float:
        """The space between the two from side to side, negative where they overlap."""
        return max(self.x0 - other.x1, other.x0 - self.x1)

    def gap_y(self, other: "Box") -> float:
        return max(self.y0 - other.y1, other.y0 - self.y1)

    def gap(self, other: "Box") -> float:
        return max(self.gap_x(other), self.gap_y(other))

    def distance(self, other: "Box") -> float:
        return max(0, self.gap(other))

    def meets(self, other: "Box") -> bool:
        return self.gap(other) <= 0

    def near(self, other: "Box", slack: float) -> bool:
        return all(abs(mine - theirs) <= slack for mine, theirs in zip(self, other, strict=True))

    def contains(self, point: Point) -> bool:
        return self.x0 <= point[0] <= self.x1 and self.y0 <= point[1] <= self.y1

    def covers(self, other: "Box") -> bool:
        return all(map(self.contains, other.corners))

    def holds(self, other: "Box", slack: float = 2) -> bool:
        """Like `covers`, but forgiving of edges that stick out a little."""
        return (
            self.x0 - slack <= other.x0
            and self.y0 - slack <= other.y0
            and other.x1 <= self.x1 + slack
            and other.y1 <= self.y1 + slack
        )

    def moved(self, move: Move) -> "Box":
        return Box.around(map(move, self.corners))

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


def overlaps(these: Sequence[Sequence[float]], those: Sequence[Sequence[float]]) -> Iterator[tuple[int, int]]:
    """The positions of each pair of boxes that meet."""
    if not these or not those:
        return
    x0, y0, x1, y1 = np.array(these).T[:, :, None]
    for start in range(0, len(those), _AT_ONCE):
        left, top, right, bottom = np.array(those[start : start + _AT_ONCE]).T
        ones, others = np.nonzero((x0 <= right) & (left <= x1) & (y0 <= bottom) & (top <= y1))
        yield from zip(ones.tolist(), (others + start).tolist(), strict=True)


def clusters(items: Sequence[Item], reach: float) -> list[list[Item]]:
    """Groups whose members are chained by gaps under `reach`; gaps over twice that always part them.

    Items are joined within horizontal bands, so a plot of 100,000 dots is never compared pair by pair.
    """
    parents = list(range(len(items)))

    def root(n: int) -> int:
        while parents[n] != n:
            parents[n] = parents[parents[n]]
            n = parents[n]
        return n

    bands = defaultdict(list)
    for n, item in enumerate(items):
        x0, y0, x1, y1 = item.box
        for band in range(int(y0 // reach), int(y1 // reach) + 2):
            bands[band].append((x0, x1, n))
    for spans in bands.values():
        end, leader = float("-inf"), 0
        for x0, x1, n in sorted(spans):
            if x0 - end <= reach:
                parents[root(n)] = leader
            else:
                leader = root(n)
            end = max(end, x1)
    groups = defaultdict(list)
    for n, item in enumerate(items):
        groups[root(n)].append(item)
    return list(groups.values())
