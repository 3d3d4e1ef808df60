"""Whether a number that is on the page stands in the row and column that the claim means."""

import re

from swissknife.report.check.matching import Place
from swissknife.report.check.statement import Clause, Statement
from swissknife.report.check.tables import Row, year_in
from swissknife.report.check.text import terms
from swissknife.report.check.vocabulary import QUALIFIERS

_ASIDE = re.compile(r"\([^()]*\)")
_NAMED_AFTER = re.compile(r" ?(?:of|in|on|for)\b")
_MOSTLY = 0.66
_NEGATED = re.compile(r"\bnot?\b", re.IGNORECASE)
_QUALIFIERS = terms(QUALIFIERS)


def wrong_column(clause: Clause, place: Place) -> str:
    row, column = place.span.row, place.column
    if not row or column is None:
        return ""
    columns = list(dict.fromkeys(heading for _, heading in row.cells))
    year = year_in(column)
    if clause.year and year and year != clause.year and clause.year in map(year_in, columns):
        return f'{clause.fact.text} is in the {year} column of "{row.label}", not {clause.year}{_instead(place, clause.year)}.'
    year = year_in(row.label) if not row.terms - terms("FY fiscal year") else None
    if clause.year and year and year != clause.year and not year_in(column):
        return f"{clause.fact.text} is in the row for {year}, not {clause.year}."
    rival = _better_label(clause.terms - row.terms, column, "", columns) if column else None
    return f'{clause.fact.text} is in the column "{column}", not "{rival}".' if rival else ""


def wrong_row(statement: Statement, clause: Clause, place: Place) -> str:
    row = place.span.row
    if not row or place.column is None or not row.terms:
        return ""
    if _NAMED_AFTER.match(clause.after) and len(row.terms & terms(clause.after)) * 2 >= len(row.terms):
        return ""  # "$5 million of depreciation" is named by what follows it
    rows = {
        other.label: other
        for other in reversed(place.span.page.rows)
        if not other.terms.isdisjoint(clause.terms)
    }
    rival = _better_label(clause.terms - terms(place.column), row.label, row.section, list(rows))
    if rival is None or _repeats(rows[rival], row, place):
        return ""
    return f'{clause.fact.text} is in the row "{row.label}", not "{rival}".'


def _better_label(said: frozenset[str], own: str, section: str, labels: list[str]) -> str | None:
    """The label that the words fit clearly better than they fit the number's own."""
    own_stems = terms(own)
    own_hits, own_share = len(own_stems & said), _share(own, said)
    best, best_fit = None, (0, 0.0)
    for label in labels:
        hits, share = terms(label) & said, _share(label, said)
        distinct = (
            hits - own_stems - (terms(section) if own_hits or not own_stems - _QUALIFIERS else frozenset())
        )
        is_better = share > own_share and len(hits) >= own_hits
        if (
            distinct
            and hits - _QUALIFIERS
            and share >= _MOSTLY
            and is_better
            and (len(hits), share) > best_fit
        ):
            best, best_fit = label, (len(hits), share)
    return best


def _share(label: str, said: frozenset[str]) -> float:
    """How much of a label is said. Its asides and words such as "total" count only in its favour."""
    every = terms(label)
    needed = (terms(_ASIDE.sub(" ", label)) - _QUALIFIERS) | (every & said)
    if _NEGATED.search(label):  # "Did not borrow" shares its only stem with its opposite
        return 0.0
    return len(every & said) / len(needed) if needed else 0.0


def _repeats(rival: Row, row: Row, place: Place) -> bool:
    return rival is row or any(
        place.number and cell.readings == place.number.readings for cell, _ in rival.cells
    )


def _instead(place: Place, year: int) -> str:
    assert place.span.row
    cells = [cell for cell, column in place.span.row.cells if year_in(column) == year]
    if len(cells) != 1:
        return ""
    return f", which has {' '.join(place.span.page.text[cells[0].start : cells[0].end].split())}"
