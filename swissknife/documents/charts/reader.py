"""Puts axes, legend and marks together. Every step raises UnsureError rather than guess."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from swissknife.documents.boxes import Box
from swissknife.documents.charts import bars, printed
from swissknife.documents.charts.geometry import transpose
from swissknife.documents.charts.layout import Layout, check_far_side, find_layout
from swissknife.documents.charts.legend import find_legend, without_legend
from swissknife.documents.charts.marks import find_marks
from swissknife.documents.charts.plots import Plot, find_plots
from swissknife.documents.charts.positions import Row, find_rows, read_positions
from swissknife.documents.charts.printed.values import Figures, figures
from swissknife.documents.charts.scale import Scale, tidy
from swissknife.documents.charts.scene import Scene
from swissknife.documents.charts.series import Series, UnsureError, first_sure, require
from swissknife.documents.charts.shapes import WHITE, Shape

Xs = list[Sequence[str | float]]
Values = list[tuple[float, str]]  # each with its printed form, if it has one


def read(scene: Scene) -> list[Series]:
    """The chart as displayed or, if most of its text runs another way, turned upright."""
    turns = [0, scene.angle] if scene.angle in (90, 180, 270) else [0]
    return first_sure(partial(_read_upright, scene.turned(turn)) for turn in turns)


def _read_upright(scene: Scene) -> list[Series]:
    """What a chart prints goes before what is measured, unless it prints only some of its values."""
    measured = first_sure(
        [*(partial(_measured, scene, flip) for flip in (False, True)), partial(printed.read, scene)]
    )
    if not all(text for series in measured for text in series.printed):
        with suppress(UnsureError):
            shown = printed.read(scene)
            if sum(len(s.points) for s in shown if s.drawn) >= sum(len(s.points) for s in measured):
                return (
                    [replace(shown[0], name=measured[0].name)] if len(shown) == len(measured) == 1 else shown
                )
    return measured


def _bare(upright: Scene, flip: bool) -> Scene:
    """The scene less the names in its legend, because a list of years looks like an axis."""
    entries = find_legend(upright, None)
    names = {entry.label.order for entry in entries if len(entries) > 1}
    scene = upright.flipped if flip else upright
    return replace(scene, labels=[label for label in scene.labels if label.order not in names])


def _measured(upright: Scene, flip: bool) -> list[Series]:
    layout = find_layout(_bare(upright, flip))
    frame = layout.frame
    legend = find_legend(upright, frame.moved(transpose) if flip else frame)
    scene = without_legend(upright, legend)
    scene = scene.flipped if flip else scene
    scene = replace(scene, labels=[label for label in scene.labels if not layout.has_label(label)])
    marks = find_marks(scene, frame)
    require(not flip or (marks.bars and not marks.traces), "there are no horizontal bars")
    plots = find_plots(scene, marks, legend, frame)
    _check_alone(scene, marks.bars + [t.line for t in marks.traces if t.line], frame)
    check_far_side(scene, layout, plots)
    scales = layout.scales_for(plots)
    zero = scales[0].zero
    # With negative values, office programs write the categories along the zero line.
    lines = [frame.y1, zero] if zero is not None and frame.y0 - 1 < zero < frame.y1 - 1 else [frame.y1]
    shortened = zero is None or not frame.y0 - 1 < zero < frame.y1 + 1
    xs = first_sure(
        partial(_positions, scene, row, frame, plots, shortened) for row in find_rows(scene, frame, lines)
    )
    values = [_values(scene, plot, plots, scales, layout) for plot in plots]
    return _series(plots, xs, values, layout.titles[0], flip)


def _check_alone(scene: Scene, marks: list[Shape], frame: Box) -> None:
    """Like marks beside the plot belong to a panel that shares its axis."""
    styles = {
        (mark.paint, mark.pen, mark.square_cornered)
        for mark in marks
        if mark.fill != WHITE and not mark.is_rule
    }
    beside = [
        s
        for s in scene.shapes
        if not s.box.meets(frame) and scene.box.contains(s.box.centre) and not s.is_rule
    ]
    windows = [
        s for s in beside if abs(s.clip.height - frame.height) < 1 or abs(s.clip.width - frame.width) < 1
    ]
    alike = [
        s
        for s in beside
        if (s.paint, s.pen, s.square_cornered) in styles and min(s.box.width, s.box.height) > 2
    ]
    require(not windows and not alike, "there are several panels")


def _positions(scene: Scene, row: Row, frame: Box, plots: list[Plot], shortened: bool) -> Xs:
    every_bar = [bar for plot in plots for bar in plot.bars]
    category = bars.categories(scene, row, frame, every_bar) if every_bar else {}
    found: Xs = []
    for plot in plots:
        places = [x for x, _ in plot.points]
        if plot.bars:
            found.append([category[bar] for bar in plot.bars])
            require(len(set(found[-1])) == len(plot.bars), "a category has several bars of one series")
            whole = len(row.labels) <= max(
                len(plot.bars), len(every_bar) * (len(set(category.values())) == len(every_bar))
            )
            require(whole or not shortened, "a shortened axis may hide a bar")
        else:
            found.append((every_bar and row.names(places)) or read_positions(scene, row, frame, places))
    return found


def _values(scene: Scene, plot: Plot, plots: list[Plot], scales: list[Scale], layout: Layout) -> Values:
    scale = scales[plots.index(plot)]
    if plot.bars:
        on_axis = [
            bar for other, own in zip(plots, scales, strict=True) if own is scale for bar in other.bars
        ]
        scale = layout.zeroed(scale, on_axis)
        measured = bars.measure_bars(on_axis, scale, layout.frame)
        readings = [(*measured[bar], bar.box) for bar in plot.bars]
    else:
        readings = [(scale.value(y), y, Box(x, y, x, y)) for x, y in plot.points]
    margins = [scale.margin(y) for _, y, _ in readings]
    rounded = tidy([value for value, _, _ in readings], margins)
    reach = 0.009 * layout.frame.height
    numbers = figures(scene.labels)
    shown = [
        _agreeing(value, margin, abs(scale.value(y + reach) - scale.value(y)), box, numbers)
        for margin, (value, y, box) in zip(margins, readings, strict=True)
    ]
    return [number or (measured, "") for measured, number in zip(rounded, shown, strict=True)]


def _agreeing(
    value: float, margin: float, most: float, mark: Box, numbers: Figures
) -> tuple[float, str] | None:
    """The number printed at a mark, if the measurement rounds to it and lies within `most` of it."""
    fitting = [
        (number.value, label.text)
        for label, number in numbers.items()
        if label.box.meets(mark.grown(1.5 * label.size))
        if abs(number.value - value) <= min(number.step / 2 + 2 * margin, max(most, margin))
    ]
    return min(fitting, key=lambda printed: abs(printed[0] - value), default=None)


def _series(plots: list[Plot], xs: Xs, values: list[Values], title: str, flip: bool) -> list[Series]:
    """Horizontal bars are listed from the top."""
    step = -1 if flip else 1
    return [
        Series(
            plot.name or title,
            [(x, value) for x, (value, _) in zip(own_xs, own, strict=True)][::step],
            [text for _, text in own][::step],
        )
        for plot, own_xs, own in zip(plots, xs, values, strict=True)
    ]
