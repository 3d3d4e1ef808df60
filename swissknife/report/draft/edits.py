"""Replacing text in a draft, only where it is certain which text is meant."""

import re
from collections.abc import Mapping

from swissknife.text.cutting import shorten
from swissknife.text.language import CJK

_MOST_SHOWN = 5
_AROUND = 40  # characters on each side of a match
_SPACED = rf"[^\W_{CJK}]"  # a letter or digit, in a script that parts its words
_INSIDE = rf"(?:(?<={_SPACED}){_SPACED}|(?<=\d)[.,]\d|(?<=\d[.,])\d)"


def edited(text: str, edits: Mapping[str, str]) -> tuple[str, list[str]]:
    """The new text, and why any edit was refused. No edit applies to what another has put in."""
    accepted: list[tuple[int, int, str]] = []
    refusals = []
    for old, new in edits.items():
        pattern = rf"(?!{_INSIDE})(?={re.escape(old)}(?!{_INSIDE}))"
        starts = [match.start() for match in re.finditer(pattern, text)] if old else []
        if not starts:
            refusals.append(f"The draft does not have this text to replace: {shorten(old, 100)}")
        elif len(starts) > 1:
            refusals.append(_ambiguous(text, old, starts))
        elif any(start < starts[0] + len(old) and starts[0] < end for start, end, _ in accepted):
            refusals.append(f"Not replaced, as it overlaps another edit: {shorten(old, 100)}")
        else:
            accepted.append((starts[0], starts[0] + len(old), new))
    for start, end, new in sorted(accepted, reverse=True):
        text = text[:start] + new + text[end:]
    return text, refusals


def _ambiguous(text: str, old: str, starts: list[int]) -> str:
    matches = (text[max(0, start - _AROUND) : start + len(old) + _AROUND] for start in starts[:_MOST_SHOWN])
    return (
        f'Not replaced, as "{shorten(old, 100)}" occurs {len(starts)} times. '
        "Give one edit for each place, with enough words around it to tell them apart:"
    ) + "".join(f"\n- …{match!r}…" for match in matches)
