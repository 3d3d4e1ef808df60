"""Whether a claim has a change, or a sign, the wrong way round."""

import re
from collections import Counter
from itertools import pairwise

from swissknife.report.check import vocabulary as known
from swissknife.report.check.matching import Place
from swissknife.report.check.numbers import Number
from swissknife.report.check.page import Page
from swissknife.report.check.statement import Clause, Statement
from swissknife.report.check.tables import year_in
from swissknife.report.check.text import stems

MOVE = re.compile(
    rf"(?P<up>\b(?:{known.RISING})\b|{known.RISING_HAN})|\b(?:{known.FALLING})\b|{known.FALLING_HAN}",
    re.IGNORECASE,
)
_LOSING = re.compile(known.LOSING, re.IGNORECASE)
_EARNING = re.compile(known.EARNING, re.IGNORECASE)
_CHARGE = re.compile(r"tax|expense|cost|charge|per share", re.IGNORECASE)
_FROM = re.compile(r"(?:\b(?:from|von|de|desde)|从|由)\s?(?:\w+ )?\Z", re.IGNORECASE)
_TO = re.compile(r"(?:\b(?:to|auf|a|à|hasta)|至|到)\s?(?:\w+ )?\Z", re.IGNORECASE)
_ANOTHER_CLAUSE = re.compile(
    r"[;:]|\b(?:but|while|whereas|although|though|despite|with|after|when|which|and|as(?! a))\b"
)
_CONTRAST = re.compile(r";|\b(?:but|while|whereas|offset by|due to)\b")
_REACH = 80
_WORDS = {1: "a rise", -1: "a fall"}


def moves(text: str) -> list[int]:
    """1 for each word of rising and -1 for each word of falling, in order."""
    return [1 if match["up"] else -1 for match in MOVE.finditer(text)]


def reversed_at(statement: Statement, clause: Clause, place: Place) -> str:
    """What the source says at this place, if it is the opposite of the claim."""
    if not place.number or not clause.fact.number:
        return ""
    claimed = 0 if statement.is_row else _move_at(statement.prose, clause.fact.start, clause.fact.end)
    if place.column is None:
        span = place.span
        stated = _move_at(span.text, place.number.start - span.start, place.number.end - span.start)
        # A level can be reached by a rise and left by a fall, so the roles must agree too.
        comparable = _role(clause.before) == _role(span.text[: place.number.start - span.start])
        stated = stated if comparable or claimed not in moves(span.text) else 0
    else:
        stated = _move_in_row(clause, place, place.number)
    if claimed * stated < 0:
        return f"The source shows {_WORDS[stated]} at {clause.fact.text}, not {_WORDS[claimed]}."
    return _wrong_sign(clause, clause.fact.number, place, place.number)


def claimed_change(statement: Statement, clause: Clause) -> int:
    """The direction of "fell by 3%", and 0 for a level, as in "fell to 3%"."""
    if statement.is_row or _role(clause.before):
        return 0
    return _move_at(statement.prose, clause.fact.start, clause.fact.end) if moves(clause.subject) else 0


def reversed_nearby(statement: Statement, clause: Clause, cells: list[Place], places: list[Place]) -> str:
    """A table's "Change" cell has no verb, so the sentence that repeats it decides."""
    if any(cell.column is None or not cell.span.row for cell in cells):
        return ""
    label = stems(cells[0].span.row.label if cells[0].span.row else "")
    sentences = [place for place in places if label and not place.span.row and label <= place.span.stems]
    return next(filter(None, (reversed_at(statement, clause, place) for place in sentences)), "")


def reversed_pair(statement: Statement, found: dict[Clause, list[Place]]) -> str:
    """Checks "rose from A to B" against A and B themselves, and against the years of their columns."""
    amounts = [clause for clause in statement.clauses if clause.fact.kind == "number"]
    for first, second in pairwise(amounts):
        roles = (_role(first.before), _role(second.before))
        old, new = (first, second) if roles == ("from", "to") else (second, first)
        a, b = old.fact.number, new.fact.number
        if (
            "from" not in roles
            or roles not in (("from", "to"), ("to", "from"), ("", "from"))
            or not a
            or not b
        ):
            continue
        between = statement.prose[first.fact.end : second.fact.start]
        if a.is_share != b.is_share or len(between) > _REACH // 2 or _ANOTHER_CLAUSE.search(between):
            continue
        claimed = (
            _move_at(statement.prose, second.fact.start, second.fact.end) if moves(between) or roles[0] else 0
        )
        claimed = claimed or (_move_at(statement.prose, first.fact.start, first.fact.end) if roles[0] else 0)
        # "Fell to a loss of 5" turns a sign, while "the loss narrowed to 5" speaks of its size.
        after_verb = MOVE.split(first.before)[-1] + second.before
        if claimed and _changes(a, b) == {-claimed} and not _LOSING.search(after_verb):
            return f"From {old.fact.text} to {new.fact.text} is {_WORDS[-claimed]}, not {_WORDS[claimed]}."
        years = {
            (year_in(start.column or ""), year_in(end.column or ""))
            for start in found[old][:10]
            for end in found[new][:10]
            if start.span is end.span
        }
        roles_swapped = _roles(found[old]) == {"to"} and _roles(found[new]) == {"from"}
        if roles_swapped or (
            claimed and years and all(start and end and start > end for start, end in years)
        ):
            return f"In the source {new.fact.text} comes before {old.fact.text} in time, not after it."
    return ""


def reversed_wording(statement: Statement, pages: list[Page]) -> str:
    """For a claim with no amounts: the sentences that match it best all move the other way."""
    claimed, wanted = set(moves(statement.prose)), stems(MOVE.sub(" ", statement.prose))
    if len(claimed) != 1 or not wanted or any(fact.kind == "number" for fact in statement.facts):
        return ""
    hits = Counter(span for page in pages for each in wanted for span in page.spans_with(each))
    most = max(hits.values(), default=0)
    stated = {
        move for span, count in hits.items() if count == most for move in _moves_about(span.text, wanted)
    }
    if most * 3 < len(wanted) * 2 or not stated or claimed & stated:
        return ""
    return f"The source describes {_WORDS[stated.pop()]} here, not {_WORDS[claimed.pop()]}."


def _moves_about(sentence: str, wanted: frozenset[str]) -> list[int]:
    """The directions in the parts of a sentence that have most of these words."""
    parts = [(len(stems(part) & wanted), moves(part)) for part in _CONTRAST.split(sentence)]
    most = max(count for count, _ in parts)
    return [move for count, found in parts if count == most for move in found]


def _role(before: str) -> str:
    return "from" if _FROM.search(before[-30:]) else "to" if _TO.search(before[-30:]) else ""


def _roles(places: list[Place]) -> set[str]:
    return {
        _role(place.span.page.folded[max(place.position - 30, 0) : place.position]) for place in places
    } - {""}


def _move_at(text: str, start: int, end: int) -> int:
    """The direction that goes with the number at this span: "a 3% rise", or else "rose by 3%"."""
    following = MOVE.search(text, end, end + 25)
    if following and not text[end : following.start()].strip():
        return 1 if following["up"] else -1
    lead = _ANOTHER_CLAUSE.split(text[max(start - _REACH, 0) : start])[-1]
    return (moves(lead) or [0])[-1]


def _changes(old: Number, new: Number, *, brackets: bool = False) -> set[int]:
    """The directions that a change may be given: a loss that grows is also a result that falls."""
    signed = [-n.magnitude if n.minus or (brackets and n.bracketed) else n.magnitude for n in (old, new)]
    return {(b > a) - (b < a) for a, b in (signed, (old.magnitude, new.magnitude))}


def _move_in_row(clause: Clause, place: Place, number: Number) -> int:
    """For "fell to 5": the direction in which the row reaches this cell, if every earlier year agrees."""
    year = year_in(place.column or "")
    if not place.span.row or not year or _role(clause.before) != "to":
        return 0
    earlier = [
        cell
        for cell, column in place.span.row.cells
        if (year_in(column) or year) < year and cell.is_share == number.is_share
    ]
    previous = [cell for cell, column in place.span.row.cells if year_in(column) == year - 1]
    changes = {change for cell in earlier for change in _changes(cell, number, brackets=True)}
    if len(earlier) <= 2 and len(previous) == 1 and "from" not in clause.after and clause.year:
        changes = _changes(previous[0], number, brackets=True)
    return changes.pop() if len(changes) == 1 else 0


def _wrong_sign(clause: Clause, claimed: Number, place: Place, number: Number) -> str:
    row = place.span.row if place.column is not None else None
    source = f"{row.label} {place.column}" if row else place.span.text
    negative = number.minus or (number.bracketed and row is not None)
    if claimed.minus:
        # Accounts print costs without a sign, and a writer may give them one.
        may_be_negative = negative or number.bracketed or _says_less(source) or (row and not number.is_share)
        return "" if may_be_negative else f"The source gives {clause.fact.text} as a positive number."
    if claimed.bracketed:
        return ""
    # Brackets round money may only mark an outflow, which prose gives without a sign.
    if negative and number.minus and claimed.unit != "points" and (number.is_share or not row):
        return (
            "" if _says_less(clause.subject) else f"The source gives {clause.fact.text} as a negative number."
        )
    said = _outcome(clause.before[-40:] or clause.subject)
    if row:
        stated = "loss" if negative and _LOSING.search(f"{row.section} {row.label}") else ""
    else:
        stated = _outcome(_ANOTHER_CLAUSE.split(place.span.text[: number.start - place.span.start][-40:])[-1])
    if (
        said
        and stated
        and said != stated
        and not moves(clause.subject)
        and not _CHARGE.search(clause.subject)
    ):
        return f"The source gives {clause.fact.text} as a {stated}, not a {said}."
    return ""


def _says_less(text: str) -> bool:
    return bool(_LOSING.search(text)) or -1 in moves(text)


def _outcome(text: str) -> str:
    losing, earning = _LOSING.search(text), _EARNING.search(text)
    return "loss" if losing and not earning else "profit" if earning and not losing else ""
