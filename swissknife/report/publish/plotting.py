"""Drawing a plot from the ledger."""

import math
import textwrap
from io import BytesIO
from itertools import pairwise
from typing import Any

from swissknife.report.ledger.entries import Plot, format_number
from swissknife.report.markdown.targets import SERIES_COLOURS, Chart
from swissknife.report.markdown.text import printable
from swissknife.text.cutting import shorten

_COLOURS = [f"#{colour}" for colour in SERIES_COLOURS]
_MARKERS = "osD^vP*X"
_BACKING = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 0.5}
_WIDTH = 6.5  # inches
_LABEL_ROOM = 80  # characters that fit side by side under the axis
_MOST_SLOTS = 30  # bars that are further apart in time would be too thin, so they stand side by side
_MOST_PRINTED = 16  # values printed on upright bars or on lines
_MOST_ROWS = 1000  # of a chart's workbook, most of which may only take up time


def as_chart(plot: Plot) -> Chart:
    """For Word, which draws it."""
    places = _places(plot)
    rows = {int(place + 0.501): category for category, place in places.items()}
    if max(rows) > _MOST_ROWS or len(rows) < len(places):
        rows = dict(enumerate(places))
    slots = [rows.get(row) for row in range(max(rows) + 1)]
    given = [value for values in plot.series.values() for value in values.values()]
    printed = (format_number(value, 3) for value in given if value is not None)
    return Chart(
        plot.kind,
        _words(plot.title, 160),
        _words(plot.unit, 50),
        tuple(_words(slot or "", 60) for slot in slots),
        tuple(
            (_words(name, 40), tuple(None if slot is None else values.get(slot) for slot in slots))
            for name, values in plot.series.items()
        ),
        has_gaps=None in given,
        sideways=_is_sideways(plot),
        prints_values=_prints_values(plot),
        decimals=max((len(number.partition(".")[2]) for number in printed), default=0),
    )


def _is_sideways(plot: Plot) -> bool:
    longest = max(len(_words(category, 60)) for category in plot.categories)
    return plot.kind == "bar" and len(plot.categories) * (longest + 2) > 1.5 * _LABEL_ROOM


def _prints_values(plot: Plot) -> bool:
    return len(plot.categories) * len(plot.series) <= _MOST_PRINTED * (2 if _is_sideways(plot) else 1)


def draw(plot: Plot) -> bytes:
    """A PNG. No pyplot and no rcParams, so it is safe in threads and leaves a notebook's style alone."""
    from matplotlib.figure import Figure
    from matplotlib.text import Text

    categories = [_words(category, 60) for category in plot.categories]
    longest, sideways = max(map(len, categories)), _is_sideways(plot)
    height = min(8.5, 1.4 + 0.25 * len(categories) * len(plot.series)) if sideways else 3.4
    figure = Figure(figsize=(_WIDTH, height), layout="constrained")
    axes = figure.add_subplot()
    places = _places(plot)
    drawn = [_draw_series(axes, plot, places, index, sideways) for index in range(len(plot.series))]

    category_axis, value_axis = (axes.yaxis, axes.xaxis) if sideways else (axes.xaxis, axes.yaxis)
    slots = max(places.values()) + 1
    step = 1 if plot.kind == "bar" else math.ceil(slots * (min(longest, 12) + 2) / _LABEL_ROOM)
    room = 30 if sideways else max(6, int(_LABEL_ROOM * step / slots) - 2)
    ticks: dict[float, str] = {}
    for place, category in zip(places.values(), categories, strict=True):
        if not ticks or place - max(ticks) > step - 0.01:
            ticks[place] = textwrap.fill(category, room)
    category_axis.set_ticks(list(ticks), list(ticks.values()))
    value_axis.set_major_formatter(lambda value, _: format_number(round(value, 12), 8))
    value_axis.set_label_text(_words(plot.unit, 50), fontsize=9)
    value_axis.grid(color="#E3E3E3", linewidth=0.7)
    if sideways:
        axes.invert_yaxis()
    (axes.set_xmargin if sideways else axes.set_ymargin)(0.12)
    axes.set_axisbelow(True)
    axes.tick_params(length=0, labelsize=9)
    axes.spines[["top", "right", "bottom" if sideways else "left"]].set_visible(False)
    figure.suptitle(textwrap.fill(_words(plot.title, 160), 70), x=0.01, ha="left", fontsize=11, weight="bold")
    if len(drawn) > 1:
        names = [_words(name, 40) for name in plot.series]
        columns = max(1, _LABEL_ROOM // (max(map(len, names)) + 8))
        figure.legend(drawn, names, loc="outside lower center", ncols=columns, frameon=False, fontsize=9)

    families = _fonts_for("".join([plot.title, plot.unit, *plot.series, *categories]))
    for text in figure.findobj(Text):
        text.set(parse_math=False, usetex=False, fontfamily=families)
    figure.savefig(png := BytesIO(), format="png", dpi=200)
    return png.getvalue()


def _words(text: str, limit: int) -> str:
    return shorten(printable(text), limit)


def _places(plot: Plot) -> dict[str, float]:
    """Each category's place on the axis, where the two closest are 1 apart."""
    times = plot.times
    if len(times) > 1:
        first, closest = min(times.values()), min(b - a for a, b in pairwise(times.values()))
        spaced = {category: (time - first) / closest for category, time in times.items()}
        if plot.kind == "line" or max(spaced.values()) < _MOST_SLOTS:
            return spaced
    return {category: place for place, category in enumerate(plot.categories)}


def _draw_series(axes: Any, plot: Plot, at: dict[str, float], index: int, sideways: bool) -> Any:
    values = list(plot.series.values())[index]
    places = [place for category, place in at.items() if category in values]
    given = [values[category] for category in at if category in values]
    heights = [math.nan if value is None else value for value in given]
    labels = ["" if value is None else format_number(value, 3) for value in given]
    is_roomy = _prints_values(plot)
    if plot.kind == "line":
        (line,) = axes.plot(places, heights, color=_COLOURS[index], marker=_MARKERS[index], markersize=4)
        for place, height, label in zip(places, heights, labels, strict=True) if is_roomy else ():
            axes.annotate(
                label,
                (place, height),
                (0, 5),
                textcoords="offset points",
                ha="center",
                fontsize=8,
                bbox=_BACKING,
            )
        return line
    width = 0.7 / len(plot.series)
    centres = [place - 0.35 + width * (index + 0.5) for place in places]
    bars = (axes.barh if sideways else axes.bar)(centres, heights, width, color=_COLOURS[index])
    if is_roomy:
        axes.bar_label(bars, labels, padding=2, fontsize=8)
    return bars


def _fonts_for(text: str) -> list[str]:
    """Matplotlib's own font, then installed ones that have the letters it lacks."""
    from matplotlib import font_manager

    families: list[str] = []
    lacking = {ord(letter) for letter in text if letter.isalnum()}
    fonts = [font for font in font_manager.fontManager.ttflist if not font.name.startswith("Last Resort")]
    for font in sorted(
        fonts, key=lambda font: (font.name != "DejaVu Sans", font.style != "normal", font.name)
    ):
        if not lacking:
            break
        if font.name not in families and (
            covered := lacking & font_manager.get_font(font.fname).get_charmap().keys()
        ):
            families.append(font.name)
            lacking -= covered
    return families or ["DejaVu Sans"]
