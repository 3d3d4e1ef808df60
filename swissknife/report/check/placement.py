"""Whether a number that is on the page stands in the row and column that the claim means."""

import re
from collections import Counter

from swissknife.report.check.matching import Place
from swissknife.report.check.numbers import Number
from swissknife.report.check.statement import Clause, Statement
from swissknife.report.check.tables import Row, year_in
from swissknife.report.check.text import stems, terms
from swissknife.report.check.vocabulary import QUALIFIERS

_ASIDE = re.compile(r"\([^()]*\)")
_NAMED_AFTER = re.compile(r" ?(?:of|in|on|for)\b")
_IN_YEAR = re.compile(
    r"(?:\s(?!from|than|over|of|to|and)[a-z]+){0,2}\sin\s((?:19|20)\d\d)\b(?!,?\s(?:and\s)?\d{4}|-|\sdollars)"
)
_MOSTLY = 0.66
_NEGATED = re.compile(r"\bnot?\b", re.IGNORECASE)
_QUALIFIERS = terms(QUALIFIERS)


def wrong_column(clause: Clause, place: Place) -> str:
    row, column = place.span.row, place.column
    if not row or column is None:
        return ""
    columns = list(dict.fromkeys(heading for _, heading in row.cells))
    year = year_in(column)
    # The row's own cell for that year may be empty.
    headings = (heading for other in place.span.page.rows for _, heading in other.cells)
    if clause.year and year and year != clause.year and clause.year in map(year_in, headings):
        instead = _instead(place, clause.year)
        return f'{clause.fact.text} is in the {year} column of "{row.label}", not {clause.year}{instead}.'
    year = year_in(row.label) if not row.terms - terms("FY fiscal year") else None
    if clause.year and year and year != clause.year and not year_in(column):
        return f"{clause.fact.text} is in the row for {year}, not {clause.year}."
    said = clause.terms - row.terms
    rival = (
        _better_label(said, column, "", [name for name in columns if terms(name) <= said]) if column else None
    )
    return f'{clause.fact.text} is in the column "{column}", not "{rival}".' if rival else ""


def wrong_year(clause: Clause, place: Place) -> str:
    """Whether the sentence gives this number to one year, and also speaks of the year that is claimed."""
    span, number = place.span, place.number
    dated = _IN_YEAR.match(span.page.folded, number.end, span.end) if number and not span.row else None
    if not dated or not clause.year or int(dated[1]) == clause.year or str(clause.year) not in span.text:
        return ""
    return f"The source gives {clause.fact.text} for {dated[1]}, not {clause.year}."


def wrong_row(clause: Clause, place: Place) -> str:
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


def wrong_sentence(statement: Statement, clause: Clause, found: dict[Clause, list[Place]]) -> str:
    """Whether the number occurs only away from the sentence that the claim follows, which has another."""
    number, own_spans = clause.fact.number, {place.span for place in found[clause]}
    if not number or clause.fact.kind == "count" or any(span.row for span in own_spans):
        return ""
    # Beside an amount, a year is the writer's label for the period, and may come from anywhere on the page.
    if number.is_year and any(fact.number and fact.number.unit for fact in statement.facts):
        return ""
    relevance = Counter(
        span
        for page in dict.fromkeys(place.span.page for place in found[clause])
        for each in sorted(stems(statement.prose))
        for span in page.spans_with(each)
    )
    if any(
        place.span in own_spans
        for other, at in found.items()
        if other is not clause and other.fact.kind in ("number", "year")
        for place in at
    ):
        return ""
    own = max(relevance[span] for span in own_spans)
    stated = {fact.number.magnitude for fact in statement.facts if fact.number}
    stated |= {fact.date.year for fact in statement.facts if fact.date and fact.date.year}
    for span, count in relevance.most_common(2):
        if count < max(own * 1.5, own + 2) or span.row:
            break
        for rival in span.page.numbers_in(span):
            if _sort_of(rival) == _sort_of(number) and rival.magnitude not in stated:
                written = span.page.written(rival)
                return (
                    f"{clause.fact.text} is only elsewhere in the source; "
                    f"the matching sentence has {written}."
                )
    return ""


def _sort_of(number: Number) -> tuple[bool, str, bool] | None:
    is_mere_word = number.spelled and number.magnitude < 3  # "one", "first", "both"
    return None if is_mere_word else (number.is_year, number.unit, number.bare or number.spelled)


def _better_label(said: frozenset[str], own: str, section: str, labels: list[str]) -> str | None:
    """The label that the words fit clearly better than they fit the number's own."""
    own_terms = terms(own)
    own_hits, own_share = own_terms & said, _share(own, said)
    # Under the heading "Revenues", the rows "Total" and "Defense" are revenues too.
    implied = terms(section) if own_hits or own_terms <= _QUALIFIERS else frozenset()
    # Leaving out the start of a label changes its meaning: "Cost of sales", "Total current assets".
    opening = next((terms(word) for word in own.split() if terms(word) - _QUALIFIERS), frozenset())
    start_unsaid = bool(opening - said - _QUALIFIERS)
    best, best_fit = None, (0, 0.0)
    for label in labels:
        label_terms = terms(label)
        hits, share = label_terms & said, _share(label, said)
        says_more = len(hits) > len(own_hits) and hits - own_hits - implied
        is_exact = hits == own_hits and share == 1 and start_unsaid
        fit = (len(hits), share)
        # Long labels can differ in one word alone, such as "basic" and "diluted".
        theirs, mine = label_terms - own_terms, own_terms - label_terms
        if (
            len(theirs) == len(mine) == 1
            and len(own_hits) > 1
            and theirs <= said - _QUALIFIERS
            and not mine & said
        ):
            return label
        if (
            (says_more or is_exact)
            and hits - _QUALIFIERS
            and share >= _MOSTLY
            and share > own_share
            and fit > best_fit
        ):
            best, best_fit = label, fit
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
    return f", which has {place.span.page.written(cells[0])}"
