"""Confirms a model's reading of a chart: each value must be printed at a mark whose size and place agree."""

from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

from swissknife.documents.charts.geometry import grouped
from swissknife.documents.charts.numbers import parse_all
from swissknife.documents.charts.printed import Shown, as_series, own_labels, shown_values
from swissknife.documents.charts.printed.values import Named
from swissknife.documents.charts.printed.words import blocks, worded
from swissknife.documents.charts.scene import Scene
from swissknife.documents.charts.series import Series


class Claim(NamedTuple):
    series: str
    category: str
    value: str


def confirm(scene: Scene, claims: Sequence[Claim]) -> tuple[list[Series], list[Claim]]:
    """The claims that the chart bears out, as series, and the others."""
    shown = shown_values(scene)
    categories = {_plain(claim.category.split("|")[-1]) for claim in claims} - {""}
    single = [own[0] for own in grouped(claims, lambda claim: claim[:2]) if len(set(own)) == 1]
    options = {c: [one for one in shown if _same(c, one) and _fits(c, one, categories)] for c in single}
    # Colours are shared out among the series, unless they change from row to row or from panel to panel.
    paints = {(claim.series, own[0].mark.shape.colour) for claim, own in options.items() if len(own) == 1}
    if len(paints) > max(len(dict(paints)), len({colour for _, colour in paints})):
        return [], list(claims)
    found: dict[Claim, Shown] = {}
    for claim in sorted(options, key=lambda claim: len(options[claim])):
        if free := [one for one in options[claim] if one not in found.values()]:
            found[claim] = free[0]
    crossed = _crossed(scene, found)
    found = {claim: one for claim, one in found.items() if claim not in crossed}
    named = [Named(claim.series, claim.category, found[claim].label) for claim in single if claim in found]
    return as_series(named), [claim for claim in claims if claim not in found]


def _crossed(scene: Scene, found: dict[Claim, Shown]) -> set[Claim]:
    """Claims of one series whose numbers are each far nearer to the other's category."""
    labels = own_labels(scene)
    texts = grouped(blocks(worded(labels)), lambda text: _plain(text.text))
    names = {_plain(own[0].text): own[0].box for own in texts if len(own) == 1}
    places = {label.order: label.box for label in labels}
    placed = [c for c in found if _plain(c.category) in names and not found[c].key]

    def prefers(one: Claim, other: Claim) -> bool:
        own, others = (places[found[claim].label.order] for claim in (one, other))
        return names[_plain(one.category)].distance(others) < names[_plain(one.category)].distance(own) / 2

    return {a for a, b in permutations(placed, 2) if a.series == b.series and prefers(a, b) and prefers(b, a)}


def _plain(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _same(claim: Claim, shown: Shown) -> bool:
    both = parse_all([claim.value.strip(), shown.label.text])
    return bool(both and both[0].value == both[1].value)


def _fits(claim: Claim, shown: Shown, categories: set[str]) -> bool:
    """Neither the legend nor the row that the mark stands in may say otherwise."""
    said = _plain(claim.series + claim.category)
    rows = categories.intersection(map(_plain, shown.beside))
    return _plain(shown.key) in said and (not rows or _plain(claim.category.split("|")[-1]) in rows)
