"""Points and boxes, in PDF points from the top left."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

T = TypeVar("T")
Point = tuple[float, float]
Move = Callable[[Point], Point]
Colour = tuple[float, ...]


class Box(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float

    @classmethod
    def around(cls, points: Iterable[Point]) -> "Box":
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

    @classmethod
    def union(cls, boxes: Iterable["Box"]) -> "Box":
        return cls.around(corner for box in boxes for corner in box.corners)

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def height(self) -> float:
        return self.y1 - self.y0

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

    def padded(self, by: float) -> "Box":
        return Box(self.x0 - by, self.y0 - by, self.x1 + by, self.y1 + by)

    def moved(self, move: Move) -> "Box":
        return Box.around(map(move, self.corners))

    def holds(self, point: Point) -> bool:
        return self.x0 <= point[0] <= self.x1 and self.y0 <= point[1] <= self.y1

    def covers(self, other: "Box") -> bool:
        return all(map(self.holds, other.corners))

    def meets(self, other: "Box") -> bool:
        return self.x0 <= other.x1 and other.x0 <= self.x1 and self.y0 <= other.y1 and other.y0 <= self.y1

    def distance(self, other: "Box") -> float:
        return max(0, self.x0 - other.x1, other.x0 - self.x1, self.y0 - other.y1, other.y0 - self.y1)

    def near(self, other: "Box", slack: float) -> bool:
        return all(abs(mine - theirs) <= slack for mine, theirs in zip(self, other, strict=True))

    def within(self, other: "Box") -> "Box":
        return Box(
            max(self.x0, other.x0), max(self.y0, other.y0), min(self.x1, other.x1), min(self.y1, other.y1)
        )


def transpose(point: Point) -> Point:
    """Swaps the bottom and left sides, so that horizontal bars stand up. It is its own inverse."""
    return -point[1], -point[0]


def clusters(items: Iterable[T], key: Callable[[T], float], slack: float) -> list[list[T]]:
    """Groups of items whose keys lie within `slack` of the group's first, in ascending order."""
    groups: list[list[T]] = []
    for item in sorted(items, key=key):
        if groups and key(item) - key(groups[-1][0]) <= slack:
            groups[-1].append(item)
        else:
            groups.append([item])
    return groups


def grouped(items: Iterable[T], key: Callable[[T], object]) -> list[list[T]]:
    """Groups of items with equal keys, in order of first appearance."""
    groups: dict[object, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())
