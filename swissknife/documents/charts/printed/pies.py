"""Pies and rings, whose slices' areas bear out their numbers."""

import math
from itertools import pairwise
from statistics import mode

from swissknife.documents.boxes import Box, extent
from swissknife.documents.charts.geometry import chains
from swissknife.documents.charts.labels import Label
from swissknife.documents.charts.printed import words
from swissknife.documents.charts.printed.values import Mark, Named, Pairs, figures, pair
from swissknife.documents.charts.scene import Scene
from swissknife.documents.charts.series import require
from swissknife.documents.charts.shapes import Shape

MOST_SLICES = 100


def find_pies(scene: Scene) -> list[list[Mark]]:
    shapes = [shape for shape in scene.shapes if shape.outline and not shape.is_block]
    require(len(shapes) < MOST_SLICES, "too many slices")
    # A slice has a corner. A disc is a background, or the hole of a ring.
    slices = [Mark(s, Box.around(s.outline), s.area) for s in shapes if not _is_disc(s)]
    pies = []
    for pie in chains(slices, lambda a, b: a.box.gap(b.box) < 1):
        whole, area = extent(pie), sum(piece.size for piece in pie)
        if len(pie) > 1 and area and abs(whole.width - whole.height) < 0.15 * whole.width:
            pies.append([Mark(p.shape, p.box, p.size / area * math.pi * whole.width) for p in pie])
    return pies


def _is_disc(shape: Shape) -> bool:
    box = Box.around(shape.outline)
    return all(
        abs(math.dist(point, box.centre) - box.width / 2) < 0.03 * box.width for point in shape.outline
    )


def _away(piece: Mark, label: Label) -> float:
    """Nothing if the label is inside. Names and numbers outside stand further off than beside a bar."""
    outline, (x, y) = piece.shape.outline, label.box.centre
    sides = pairwise((*outline, outline[0]))
    crossed = sum(x < a + (y - b) * (c - a) / (d - b) for (a, b), (c, d) in sides if (b > y) != (d > y))
    return 0 if crossed % 2 else 0.5 + min(label.box.distance(Box(*p, *p)) for p in outline) / label.size / 2


def confirmed(scene: Scene) -> Pairs:
    numbers = figures(scene.labels)
    return {s: n for pie in find_pies(scene) for s, n in pair(pie, numbers, _away, from_zero=True).items()}


def read(scene: Scene, keys: dict[Shape, Label]) -> list[Named]:
    pairs, pies = confirmed(scene), find_pies(scene)
    require(pairs, "there are no slices with numbers")
    free = [label for label in scene.labels if label not in pairs.values()]
    texts = words.blocks(words.worded(free))
    spare = [label for label in free if label not in words.worded(free)]
    found = []
    for pie in pies:
        bare = [piece for piece in pie if piece not in pairs]
        require(len(bare) < len(pie) / 2, "a slice has no number")
        require(not any(_away(piece, n) < 3 for piece in bare for n in spare), "a number fits no slice")
        names = {piece: words.key_name(piece.shape, keys) for piece in pie if piece in pairs}
        if not all(names.values()):
            names = _written_names(pie, pairs, texts)
        rest = [text for text in texts if text.text not in names.values()]
        title = words.title_over(extent(pie), list(map(extent, pies)), rest) if len(pies) > 1 else ""
        found += [Named(title, name, pairs[piece]) for piece, name in names.items()]
    return found


def _written_names(pie: list[Mark], pairs: Pairs, texts: list[Label]) -> dict[Mark, str]:
    """The words next to each slice's number, or else those that are nearest to the slice."""
    numbered = [piece for piece in pie if piece in pairs]
    own: dict[Mark, list[Label]] = {piece: [] for piece in pie}
    touching: dict[Mark, list[Label]] = {piece: [] for piece in pie}
    for text in texts:
        beside = [piece for piece in numbered if pairs[piece].box.distance(text.box) < 0.9 * text.size]
        # Of two numbers that a name touches, its own was written right after or before it.
        beside = [piece for piece in beside if pairs[piece].order == text.order] or beside
        nearest = min(pie, key=lambda piece: _away(piece, text))
        if beside:
            require(len(beside) == 1, "a name stands between two numbers")
            touching[beside[0]].append(text)
        elif _away(nearest, text) < 2 and text.box.width < extent(pie).width:
            own[nearest].append(text)
    usual = mode([round(text.size) for near in own.values() for text in near] or [0])  # unlike a title's
    names = {p: touching[p] or [text for text in own[p] if round(text.size) == usual] for p in numbered}
    require(all(len(name) == 1 for name in names.values()), "a slice has no name of its own")
    return {piece: name[0].text for piece, name in names.items()}
