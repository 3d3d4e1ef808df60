"""Charts that print their values. Each number is tied to a mark whose size agrees, and each mark to names."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from types import ModuleType

from swissknife.documents.boxes import extent
from swissknife.documents.charts.geometry import chains, grouped, transpose
from swissknife.documents.charts.labels import Label, joined
from swissknife.documents.charts.printed import bars, pies, points, words
from swissknife.documents.charts.printed.values import Mark, Named, Pairs, figures
from swissknife.documents.charts.scene import Scene
from swissknife.documents.charts.series import Series, UnsureError, first_sure, require
from swissknife.documents.charts.shapes import Shape

KINDS = ((bars, False), (bars, True), (points, True), (points, False), (pies, False))  # and whether flipped
MOST_SAMPLES = 600
LEGEND_REACH = 40.0  # points beyond the figure's box
_NAME_AND_SHARE = re.compile(
    r"(.+)[,:;] (\D?[\d.,]+ ?%?)|(.*[^\W\d].*?) \(?([\d.,]+ ?%)\)?|([\d.,]+ ?%) (\D.*)"
)


@dataclass(frozen=True, eq=False)
class Shown:
    mark: Mark
    label: Label
    key: str  # the legend's name for the mark's colour
    beside: list[str]  # the texts in its row or column


def read(scene: Scene) -> list[Series]:
    """Raises UnsureError unless the marks of one kind account for all the numbers that marks bear out."""
    require(scene.angle not in (90, 180, 270), "the chart lies on its side")

    def attempt(kind: ModuleType, view: Scene, keys: dict[Shape, Label]) -> list[Series]:
        values: list[Named] = kind.read(view, keys)
        sure = {shown.label.order for shown in shown_values(scene)}
        require(sure <= {value.label.order for value in values}, "there are marks of several kinds")
        return as_series(values[::-1] if view.transposed else values)

    return first_sure(partial(attempt, *each) for each in _views(scene))


def shown_values(scene: Scene) -> list[Shown]:
    """The numbers that their marks' sizes bear out, whatever they are called."""
    found: list[Shown] = []
    for kind, view, keys in _views(scene):
        taken = {shown.label.order for shown in found}
        free = [label for label in view.labels if label.order not in taken]
        with suppress(UnsureError):
            pairs: Pairs = kind.confirmed(replace(view, labels=free))
            texts = [] if kind is pies else [*free, *words.blocks(words.worded(free))]
            found += [
                Shown(mark, label, words.key_name(mark.shape, keys), words.beside(mark.box, texts))
                for mark, label in pairs.items()
            ]
    return found


def as_series(values: Sequence[Named]) -> list[Series]:
    require(len({(v.series, v.category) for v in values}) == len(values), "values share their names")
    require(not any("\ufffd" in f"{v.series}{v.category}" for v in values), "a name cannot be decoded")
    numbers = figures(value.label for value in values)
    return [
        Series(
            own[0].series,
            [(value.category, numbers[value.label].value) for value in own],
            [value.label.text for value in own],
            own[0].drawn,
        )
        for own in grouped(values, lambda value: value.series)
    ]


def own_labels(scene: Scene) -> list[Label]:
    """Those in the figure. Words set apart are joined, and "Asia 23%" on a pie is a name and a number."""
    inside = [label for label in scene.labels if scene.box.grown(2).contains(label.box.centre)]
    numbers, has_slices = figures(inside), any(shape.outline for shape in scene.shapes)
    labels: list[Label] = []
    for label in inside:
        last = labels[-1] if labels else label
        follows = 0 < label.box.x0 - last.box.x1 < 0.45 * label.size and abs(label.box.y - last.box.y) < 1
        if follows and not (label in numbers or last in numbers):
            labels[-1] = replace(joined([last, label]), end=label.end)
        elif has_slices and (both := _NAME_AND_SHARE.fullmatch(label.text)):
            labels += [replace(label, text=text) for text in filter(None, both.groups())]
        else:
            labels.append(label)
    return labels


def _views(scene: Scene) -> Iterator[tuple[ModuleType, Scene, dict[Shape, Label]]]:
    """The figure without its legends, as each kind of mark is read from it."""
    small = [shape for shape in scene.shapes if shape.box.height < 25 and shape.box.width < 60]
    small.sort(key=lambda shape: shape.box.distance(scene.box))
    lines = words.find_keys(small[:MOST_SAMPLES], scene.labels)
    named = {label for name in lines.values() for label in name}
    shapes = [shape for shape in scene.shapes if scene.box.holds(shape.box, 4) and shape not in lines]
    view = replace(scene, shapes=shapes, labels=[label for label in own_labels(scene) if label not in named])
    keys = _own_legend(view, {shape: joined(name) for shape, name in lines.items()})
    for kind, flip in KINDS:
        if flip:
            yield kind, view.flipped, {shape: name.moved(transpose) for shape, name in keys.items()}
        else:
            yield kind, view, keys


def _own_legend(figure: Scene, keys: dict[Shape, Label]) -> dict[Shape, Label]:
    """The legends in the figure. One that stands outside must be near, and have just the figure's colours."""
    if inside := {key: name for key, name in keys.items() if figure.box.meets(key.box)}:
        return inside
    colours = {shape.colour for shape in figure.shapes}
    legends = chains(keys, lambda a, b: keys[a].box.gap_y(keys[b].box) < 2 * keys[a].size)
    return {
        key: keys[key]
        for legend in legends
        if len(legend) > 1 and extent(keys[key] for key in legend).distance(figure.box) < LEGEND_REACH
        if all(key.colour in colours for key in legend)
        for key in legend
    }
