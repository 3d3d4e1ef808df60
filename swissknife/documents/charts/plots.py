"""Gathers marks into named series, which are still in page coordinates."""

from dataclasses import dataclass, field

from swissknife.documents.boxes import Box, Point
from swissknife.documents.charts.geometry import Colour, grouped
from swissknife.documents.charts.labels import Label, unwrapped
from swissknife.documents.charts.legend import Entry
from swissknife.documents.charts.marks import Marks, Trace
from swissknife.documents.charts.names import bar_entry, direct_label, trace_entry
from swissknife.documents.charts.numbers import is_number
from swissknife.documents.charts.scene import Scene
from swissknife.documents.charts.series import require
from swissknife.documents.charts.shapes import Shape


@dataclass
class Plot:
    name: str
    colour: Colour | None
    bars: list[Shape] = field(default_factory=list)
    points: list[Point] = field(default_factory=list)


def find_plots(scene: Scene, marks: Marks, legend: list[Entry], frame: Box) -> list[Plot]:
    """Several series must all have names, and every name in a legend must be accounted for."""
    plots = _bar_plots(scene, marks.bars, legend)
    for trace in marks.traces:
        entry = trace_entry(trace, legend)
        name = entry.label.text if entry else direct_label(trace, scene.labels, frame) or ""
        if name or not (_is_trend(trace) and any(other.marker for other in marks.traces)):
            style = trace.line or trace.marker
            plots.append(Plot(name, (style.fill or style.stroke) if style else None, points=trace.points))
    names = [plot.name for plot in plots]
    require(plots, "there are no marks")
    require(
        len(set(names)) == len(names) and (all(names) or len(names) == 1), "a series has no name of its own"
    )
    require(not any("\ufffd" in name for name in names), "a name cannot be decoded")
    guides = {colour for guide in marks.guides for colour in (guide.fill, guide.stroke) if colour}
    for entry in legend:
        is_guide = all((sample.fill or sample.stroke) in guides for sample in entry.samples)
        require(entry.label.text in names or is_guide, "the legend names a series that was not found")
    return plots


def _is_trend(trace: Trace) -> bool:
    (x0, y0), (x1, y1) = trace.points[0], trace.points[-1]
    straight = all(
        abs((y - y0) * (x1 - x0) - (y1 - y0) * (x - x0)) < 0.1 * (x1 - x0) for x, y in trace.points
    )
    return straight and not trace.marker


def _bar_plots(scene: Scene, bars: list[Shape], legend: list[Entry]) -> list[Plot]:
    bars = sorted(bars, key=lambda bar: bar.box.x)
    kinds = grouped(bars, lambda bar: bar.paint)
    entries = [bar_entry(alike[0], legend) for alike in kinds]
    if any(entries):
        order = {entry.label.text: index for index, entry in enumerate(legend)}
        plots = [
            Plot(entry.label.text if entry else "", alike[0].fill, alike)
            for entry, alike in zip(entries, kinds, strict=True)
        ]
        return sorted(plots, key=lambda plot: order.get(plot.name, 0))
    if scene.transposed and (headings := _headings(scene, kinds)):
        return [Plot(name, alike[0].fill, alike) for name, alike in zip(headings, kinds, strict=True)]
    # Colours that nothing explains are decoration, as long as each category has one bar.
    return [Plot("", bars[0].fill, bars)] if bars else []


def _headings(scene: Scene, kinds: list[list[Shape]]) -> list[str]:
    """The names written over the top row of stacked horizontal bars, which is the rightmost when flipped."""
    tops = [alike[-1].box for alike in kinds]
    if len(tops) < 2 or any(abs(top.x - tops[0].x) > 1 for top in tops):
        return []
    edge = tops[0].x1
    words = [label for label in scene.labels if label.box.x0 > edge and not is_number(label.text)]
    over = [label for label in unwrapped(words) if label.box.x0 < edge + 2.5 * label.size]

    def heading(top: Box) -> list[Label]:
        return [label for label in over if top.y0 - 1 < label.box.y < top.y1 + 1]

    found = [heading(top) for top in tops]
    return [labels[0].text for labels in found] if all(len(labels) == 1 for labels in found) else []
