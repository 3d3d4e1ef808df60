"""Turning points, and grouping what a chart draws."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from swissknife.documents.boxes import Point

T = TypeVar("T")
Colour = tuple[float, ...]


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


def chains(items: Iterable[T], linked: Callable[[T, T], bool]) -> list[list[T]]:
    """Groups whose members are linked, directly or through others."""
    groups: list[list[T]] = []
    for item in items:
        near = [group for group in groups if any(linked(item, other) for other in group)]
        groups = [group for group in groups if not any(group is own for own in near)]
        groups.append([*(other for group in near for other in group), item])
    return groups
