"""Whether a claim has a change, a bound or a sign the wrong way round."""

import re
from itertools import pairwise

from swissknife.report.check import vocabulary as known
from swissknife.report.check.clauses import Clause
from swissknife.report.check.facts import hedge_of
from swissknife.report.check.spans import Place
from swissknife.report.check.verdict import Fault
from swissknife.text.finance import LOSS, OUTGOING, PROFIT
from swissknife.text.numbers import Number

MOVE = re.compile(
    rf"(?P<up>\b(?:{known.RISING})\b|{known.RISING_HAN})|\b(?:{known.FALLING})\b|{known.FALLING_HAN}",
    re.IGNORECASE,
)
MOVE_NAMES = {1: "a rise", -1: "a fall"}
_FROM = re.compile(r"(?:\b(?:from|von|de|desde)|从|由)\s?(?:\w+ )?\Z", re.IGNORECASE)
_TO = re.compile(r"(?:\b(?:to|auf|a|à|hasta)|至|到)\s?(?:\w+ )?\Z", re.IGNORECASE)
_ANOTHER_CLAUSE = re.compile(
    r"[;:]|\b(?:but|while|whereas|although|though|despite|with|after|when|which|and|as(?! a))\b"
)
_REACH = 80


def moves(text: str) -> list[int]:
    """1 for each word of rising and -1 for each word of falling, in order."""
    return [1 if match["up"] else -1 for match in MOVE.finditer(text)]


def claimed_change(clause: Clause) -> int:
    """The direction of "fell by 3%", and 0 for a level, as in "fell to 3%"."""
    return _claimed(clause) if moves(f"{clause.before} {clause.subject}") and not _role(clause.before) else 0


def wrong_direction(clause: Clause, place: Place) -> Fault | None:
    number, claimed = place.number, _claimed(clause)
    if not number or not claimed:
        return None
    if place.cell:
        stated = _move_in_row(clause, place, number)
    else:
        # A level can be reached by a rise and left by a fall, so the roles must agree too.
        comparable = _role(clause.before) == _role(place.text[: number.start]) or claimed not in moves(
            place.text
        )
        stated = _move_at(place.text, number.start, number.end) * comparable
        stated = stated or _move_in_row(clause, place, number)
    if stated != -claimed:
        return None
    return Fault(f"The source shows {MOVE_NAMES[stated]} at {clause.fact.text}, not {MOVE_NAMES[claimed]}.")


def wrong_bound(clause: Clause, place: Place) -> Fault | None:
    stated = hedge_of(place.text[: place.number.start]) if place.number else ""
    if {stated, clause.fact.hedge} != {"over", "under"}:
        return None
    same = place.number and clause.fact.number and place.number.magnitude == clause.fact.number.magnitude
    reason = f"The source says {stated} {place.written}, not {clause.fact.hedge}."
    return Fault(reason, firm=True) if same else None


def wrong_sign(clause: Clause, place: Place) -> Fault | None:
    claimed, number, cell, text = clause.fact.number, place.number, place.cell, clause.fact.text
    if not claimed or not number or (claimed.bracketed and not claimed.minus):
        return None
    source = f"{cell.section} {cell.row_header} {cell.column_header}" if cell else place.text
    # Accounts print outgoings with or without a sign, and so may a writer.
    is_outgoing = not number.is_share and OUTGOING.search(
        f"{cell.row_header if cell else ''} {clause.subject}"
    )
    if claimed.minus:
        may_be_negative = number.minus or number.bracketed or _says_less(source) or is_outgoing
        return None if may_be_negative else Fault(f"The source gives {text} as a positive number.", firm=True)
    is_negative = number.minus or bool(cell and number.bracketed)
    said = _outcome(clause.before[-40:] or clause.subject)
    lead = _ANOTHER_CLAUSE.split(place.text[: number.start][-40:])[-1]
    stated = "loss" if is_negative else "" if cell else _outcome(lead)
    if said and stated and said != stated and not moves(clause.subject) and not is_outgoing:
        return Fault(f"The source gives {text} as a {stated}, not a {said}.", firm=number.minus)
    others = [
        other.number for other in place.span.places if other.cell and other.number and other is not place
    ]
    by_custom = not number.minus and others and all(other.bracketed for other in others)
    if is_negative and not (
        is_outgoing
        or by_custom
        or claimed.unit == "points"
        or _says_less(clause.subject + clause.sentence[: clause.fact.start])
    ):
        return Fault(f"The source gives {text} as a negative number.", firm=number.minus)
    return None


def reversed_pair(amounts: list[Clause], found: dict[Clause, list[Place]]) -> Fault | None:
    """Checks "rose from A to B" against A and B themselves, and against their order in the source."""
    for first, second in pairwise(amounts):
        roles = (_role(first.before), _role(second.before))
        old, new = (first, second) if roles == ("from", "to") else (second, first)
        a, b, between = old.fact.number, new.fact.number, first.sentence[first.fact.end : second.fact.start]
        if not a or not b or roles not in (("from", "to"), ("to", "from"), ("", "from")):
            continue
        if a.is_share != b.is_share or len(between) > _REACH // 2 or _ANOTHER_CLAUSE.search(between):
            continue
        claimed = (
            (_claimed(second) or _claimed(first)) if roles[0] else _claimed(second) * bool(moves(between))
        )
        # "Fell to a loss of 5" turns a sign, while "the loss narrowed to 5" speaks of its size.
        turns = LOSS.search(MOVE.split(first.before)[-1] + second.before)
        if claimed and _changes(a, b) == {-claimed} and not turns:
            names = f"{MOVE_NAMES[-claimed]}, not {MOVE_NAMES[claimed]}"
            return Fault(f"From {old.fact.text} to {new.fact.text} is {names}.")
        backwards = [
            (start.year or 0) > (end.year or 9999)
            if start.cell
            else _role_at(start) + _role_at(end) == "tofrom"
            for start in found[old][:10]
            for end in found[new][:10]
            if start.span is end.span and (claimed or not start.cell)
        ]
        if backwards and all(backwards):
            return Fault(f"In the source {new.fact.text} comes before {old.fact.text} in time, not after it.")
    return None


def _role(before: str) -> str:
    return "from" if _FROM.search(before[-30:]) else "to" if _TO.search(before[-30:]) else ""


def _role_at(place: Place) -> str:
    return _role(place.text[: place.number.start]) if place.number else ""


def _claimed(clause: Clause) -> int:
    return _move_at(clause.sentence, clause.fact.start, clause.fact.end)


def _move_at(text: str, start: int, end: int) -> int:
    """The direction that goes with the number at this span: "a 3% rise", or else "rose by 3%"."""
    following = MOVE.search(text, end, end + 25)
    if following and not text[end : following.start()].strip():
        return 1 if following["up"] else -1
    lead = _ANOTHER_CLAUSE.split(text[max(start - _REACH, 0) : start])[-1]
    return (moves(re.sub(r"(?:higher|lower) than\s*$", "", lead)) or [0])[-1]


def _changes(old: Number, new: Number) -> set[int]:
    """The directions that a change may be given: a loss that grows is also a result that falls."""
    signed = [-n.magnitude if n.minus or n.bracketed else n.magnitude for n in (old, new)]
    return {(b > a) - (b < a) for a, b in (signed, (old.magnitude, new.magnitude))}


def _move_in_row(clause: Clause, place: Place, number: Number) -> int:
    """For "fell to 5": the direction in which the row reaches this cell, if the earlier years agree."""
    if not place.year or _role(clause.before) != "to":
        return 0
    earlier = [
        (other.year, other.number)
        for other in place.span.places
        if other.number and other.number.is_share == number.is_share
        if (
            other.cell
            if place.cell
            else other.clause and place.clause and other.clause.subject == place.clause.subject
        )
        if (other.year or place.year) < place.year
    ]
    if len(earlier) <= 2 and clause.year and "from" not in clause.sentence:
        earlier = [pair for pair in earlier if pair[0] == place.year - 1]
    changes = {change for _, old in earlier for change in _changes(old, number)}
    if (
        place.cell
        and OUTGOING.search(label := place.cell.row_header)
        and not LOSS.search(label)
        and all(old.bracketed for _, old in earlier)
    ):
        sizes = [old.magnitude for _, old in earlier if number.bracketed]  # a cost in brackets is no loss
        changes = {(number.magnitude > size) - (number.magnitude < size) for size in sizes}
    return changes.pop() if len(changes) == 1 else 0


def _says_less(text: str) -> bool:
    return bool(LOSS.search(text)) or -1 in moves(text)


def _outcome(text: str) -> str:
    losing, earning = LOSS.search(text), PROFIT.search(text)
    return "loss" if losing and not earning else "profit" if earning and not losing else ""
