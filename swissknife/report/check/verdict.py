"""The verdict on one claim."""

from dataclasses import dataclass
from typing import Literal, NamedTuple


@dataclass(frozen=True)
class Verdict:
    status: Literal["found", "weak", "missing", "unchecked"]
    quote: str  # the source's own words on the matter, or "" if it has none
    reason: str
    missing: tuple[str, ...] = ()  # the absent facts, as the claim writes them
    checked_by: str = "rules"
    may_clear: bool = False  # the doubt is about wording or meaning, which a model judges better
    corrections: tuple[tuple[str, str], ...] = ()  # a figure as claimed, and as the source gives it
    unsaid: bool = False  # the source lacks it, and does not say otherwise


class Fault(NamedTuple):
    reason: str
    firm: bool = False  # it rests on figures alone, so no model may overrule it
    unsaid: bool = False
