"""The numbers behind a vector chart, measured from its drawing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from swissknife.documents.charts.reader import read
from swissknife.documents.charts.scene import read_scene
from swissknife.documents.charts.series import Series, UnsureError

if TYPE_CHECKING:
    import pymupdf

__all__ = ["Series", "read_chart"]


def read_chart(page: pymupdf.Page, box: Sequence[float]) -> list[Series]:
    """The series of the one chart inside `box`, or [] when they cannot be read with certainty."""
    try:
        return [series for series in read(read_scene(page, box)) if series.drawn]
    except UnsureError:
        return []
