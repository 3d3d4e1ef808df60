"""The one plot area in a scene, with its one or two value axes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from swissknife.documents.boxes import Box, union
from swissknife.documents.charts import axes, bars
from swissknife.documents.charts.axes import Axis
from swissknife.documents.charts.geometry import Colour, clusters
from swissknife.documents.charts.labels import Label
from swissknife.documents.charts.plots import Plot, choose_axis
from swissknife.documents.charts.scale import Scale
from swissknife.documents.charts.scene import Scene
from swissknife.documents.charts.series import require
from swissknife.documents.charts.shapes import Shape


@dataclass(frozen=True)
class Layout:
    frame: Box
    axes: list[Axis]  # from left to right
    titles: list[str]
    inks: list[set[Colour]]  # the colours of each axis's text

    def has_label(self, label: Label) -> bool:
        return any(label.order == own.order for axis in self.axes for own in axis.labels)

    def scales_for(self, plots: Sequence[Plot]) -> list[Scale]:
        left, right = self.axes[0].scale, self.axes[-1].scale
        if all(
            abs(left.value(y) - right.value(y)) <= 8 * left.margin(y) for y in (self.frame.y0, self.frame.y1)
        ):
            return [left] * len(plots)
        sides = [choose_axis(plot.name, plot.colour, self.titles, self.inks) for plot in plots]
        require(set(sides) == {0, 1}, "an axis has no series")
        return [self.axes[side].scale for side in sides]

    def zeroed(self, scale: Scale, standing: Sequence[Shape]) -> Scale:
        """Labels without ticks give the scale only roughly. The foot of the bars shows where zero is."""
        slack = 0.6 * self.axes[0].size
        base = bars.baseline(standing, scale, slack)
        if self.axes[0].ticks or scale.zero is None or abs(base - scale.zero) > slack:
            return scale
        return replace(scale, intercept=scale.intercept + scale.slope * (scale.zero - base))


def find_layout(scene: Scene) -> Layout:
    every = axes.find_axes(scene)
    full = [axis for axis in every if len(axis.labels) > 2]
    inside = [axis for axis in full or every if scene.box.grown(axis.size).meets(axis.box)]
    require(inside, "there is no value axis")
    main = max(inside, key=lambda axis: (bool(axis.ticks), axis.box.height // 20, -axis.box.x))
    frame = axes.find_frame(scene, main)
    require(scene.box.contains(frame.centre) and frame.width > 3 * main.size, "the plot lies outside the box")
    require(main.ticks or frame.height > 10 * main.size, "the axis is too small to read without ticks")
    own = sorted(
        (axis for axis in every if axis is main or _faces(axis, main, frame)), key=lambda axis: axis.box.x
    )
    require(len(own) <= 2, "there are more than two axes")
    others = [axis for axis in inside if axis not in own]
    tall = [axis for axis in others if axis.box.height > frame.height / 2 > 0]
    is_alone = all(frame.contains(axis.box.centre) for axis in tall)
    require(is_alone and not any(axis.ticks for axis in others), "there are several panels")
    ticked = (axis for axis in axes.find_axes(scene.flipped) if len(axis.ticks) > 2)
    across = [axis for axis in ticked if scene.flipped.box.meets(axis.box)]
    require(len(across) <= 1, "there are several axes across")
    _check_complete(scene, own, frame)
    titles = [axes.title(scene, axis, frame) for axis in own]
    return Layout(
        frame,
        [_finished(scene, axis, frame) for axis in own],
        [title.text if title else "" for title in titles],
        [
            {axis.labels[0].colour, (title or axis.labels[0]).colour}
            for axis, title in zip(own, titles, strict=True)
        ],
    )


def _faces(axis: Axis, main: Axis, frame: Box) -> bool:
    """Whether the axis stands on the plot's other side."""
    gap = axis.box.x0 - frame.x1 if main.box.x < frame.x else frame.x0 - axis.box.x1
    return -1 < gap < 3 * axis.size and frame.y0 < axis.box.y < frame.y1


def _finished(scene: Scene, axis: Axis, frame: Box) -> Axis:
    lines = [rule.y for rule, _ in scene.rules if rule.height < 0.05 and rule.meets(frame.grown(1))]
    axis = replace(axis, scale=axes.on_decades(axis.scale, lines))
    return _anchored(replace(axis, scale=axes.with_multiplier(scene, axis, frame)), frame)


def _anchored(axis: Axis, frame: Box) -> Axis:
    """Without ticks, end labels that are equally far off the plot's two edges name those edges."""
    top, bottom = axis.span
    shift = frame.y1 - bottom
    if axis.ticks or abs(frame.y0 - top - shift) > 0.3 or abs(shift) > 0.6 * axis.size:
        return axis
    return replace(axis, scale=replace(axis.scale, intercept=axis.scale.intercept - axis.scale.slope * shift))


def _check_complete(scene: Scene, own: list[Axis], frame: Box) -> None:
    """A number beside the plot that fits no scale tells of a broken axis."""
    known = {label for axis in own for label in axis.labels}
    beside = [
        label
        for label in scene.labels
        if label not in known and label.upright and any(map(str.isdigit, label.text)) and len(label.text) < 12
        if frame.y0 - 1 < label.box.y < frame.y1 + 1
    ]
    for axis in own:
        column = axis.box
        require(not any(column.x0 < label.box.x < column.x1 for label in beside), "the axis is broken")


def check_far_side(scene: Scene, layout: Layout, plots: Sequence[Plot]) -> None:
    """Short labels in a column beyond the plot, other than names of lines, are an axis that was not read."""
    frame, size = layout.frame, layout.axes[0].size
    right = layout.axes[0].box.x < frame.x
    strip = Box(frame.x1, frame.y0, frame.x1 + 2 * size, frame.y1)
    strip = strip if right else Box(frame.x0 - 2 * size, frame.y0, frame.x0, frame.y1)
    ends = [plot.points[-1][1] for plot in plots if plot.points]
    far = [
        label
        for label in scene.labels
        if label.upright
        and len(label.text) < 12
        and label.box.meets(strip)
        and not frame.contains(label.box.centre)
        if not any(label.text == plot.name for plot in plots)
    ]
    columns = clusters(far, lambda label: label.box.x0 if right else label.box.x1, 1)
    for column in columns:
        values = len(column) <= len(ends) and all(
            any(abs(c.box.y - y) < size / 2 for y in ends) for c in column
        )
        spread = union(label.box for label in column).height > frame.height / 4
        require(len(column) < 2 or values or not spread, "a second axis cannot be read")
