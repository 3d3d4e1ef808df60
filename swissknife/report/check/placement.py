"""Whether a number that is on the page stands in the row, column, year and clause that the claim means."""

import re
from collections.abc import Iterable, Mapping
from itertools import pairwise

from swissknife.report.check.clauses import BASELINE, LISTED, Clause
from swissknife.report.check.spans import Place, Reading
from swissknife.report.check.verdict import Fault
from swissknife.text.cutting import shorten
from swissknife.text.dates import year_in
from swissknife.text.finance import QUALIFIERS

_ASIDE = re.compile(r"\([^()]*\)")
_NAMED_AFTER = re.compile(r" ?(?:of|in|on|for)\b")
_NEGATED = re.compile(r"\b(?:not?|neither|none)\b", re.IGNORECASE)
_GOES_ON = re.compile(r"[\W\d]*(?:in [\d\s]+)?(?:to|or|-|\()\s*")
_SHORTENED = re.compile(r"[A-Z][a-z]{2,3}(?= ?[./])")
_MOSTLY = 0.66


def wrong_year(clause: Clause, place: Place) -> Fault | None:
    if not clause.year or place.year in (None, clause.year):
        return None
    text, cell, reading = clause.fact.text, place.cell, place.span.reading
    if not cell:
        # A writer may date a figure otherwise than its sentence does, unless that year has its own.
        taken = any(other.year == clause.year for other in reading.places if _is_alike(other, place))
        is_named = taken or str(clause.year) in place.text
        return Fault(f"The source gives {text} for {place.year}, not {clause.year}.") if is_named else None
    if not year_in(cell.column_header):
        return Fault(f"{text} is in the row for {place.year}, not {clause.year}.", firm=True)
    has_column = any(other.cell and other.year == clause.year for other in reading.places)
    reason = f'{text} is in the {place.year} column of "{cell.row_header}", not {clause.year}.'
    return Fault(reason, firm=has_column)


def wrong_column(clause: Clause, place: Place) -> Fault | None:
    cell, reading = place.cell, place.span.reading
    if not cell or not cell.column_header:
        return None
    said = reading.terms(clause.subject) - reading.terms(cell.row_header)
    named = [other.column_header for other in place.span.cells[1:] if other.text != cell.text]
    named = [name for name in named if reading.terms(name) <= said and cell.column_header not in name]
    rival = _better_label(reading, said, cell.column_header, "", named)
    reason = f'{clause.fact.text} is in the column "{cell.column_header}", not "{rival}".'
    return Fault(reason) if rival else None


def wrong_row(clause: Clause, place: Place) -> Fault | None:
    cell, reading = place.cell, place.span.reading
    if not cell or not (own := reading.terms(cell.row_header)):
        return None
    after = reading.terms(clause.after)
    is_band = any(term[0].isdigit() for term in own - after)
    if _NAMED_AFTER.match(clause.after) and len(own & after) * 2 >= len(own) and not is_band:
        return None  # "$5 million of depreciation" is named by what follows it
    named = reading.terms(clause.subject) | _abbreviated(reading, clause.subject)
    said = named - reading.terms(cell.column_header)
    labels = [label for label in reading.rows if reading.terms(label) & said]
    rival = _better_label(reading, said, cell.row_header, cell.section, labels) or _other_key(said, place)
    # A claim that names the column must not put some unknown name in the row's place.
    is_unnamed = own - reading.terms(QUALIFIERS) and not own & said and said != named
    if is_unnamed and not rival and not year_in(cell.column_header):
        names = re.findall(r"\b[A-Z]\w+", clause.subject)
        rival = next((name for name in names if reading.terms(name) & said and not reading.knows(name)), "")
    if not rival or (place.number and place.number.magnitude in reading.rows.get(rival, ())):
        return None
    return Fault(f'{clause.fact.text} is in the row "{cell.row_header}", not "{rival}".')


def wrong_clause(clause: Clause, place: Place) -> Fault | None:
    """Whether the claim's words are those of another number, and none are its own."""
    own, reading = place.clause, place.span.reading
    # "To 5" and "or 5" go on about the same thing, and a baseline is the same thing at another time.
    if not own or _GOES_ON.fullmatch(own.before) or BASELINE.search(own.before + own.after):
        return None
    said, mine = reading.terms(clause.subject), reading.terms(own.subject)
    lacking, foreign = said - reading.terms(place.text), reading.terms(own.before) - said
    elsewhere = [span for span in reading.spans if said <= reading.terms(span.text)] if lacking else []
    for other in (other for span in [place.span, *elsewhere] for other in span.places):
        if other.clause and other.clause is not own and _is_alike(other, place):
            theirs = reading.terms(other.clause.subject)
            if other.span is place.span:
                named = len(said & (theirs - mine))
                is_theirs = bool(named) and named * 2 >= min(len(said - mine), len(theirs - mine))
            else:  # a sentence of the same form about something else
                is_theirs = said <= theirs and bool(foreign - theirs) and len(lacking) == 1 < len(said)
            if is_theirs and mine - theirs and not said & (mine - theirs):
                words = shorten(f"{own.before}{own.fact.text}{own.after}".strip(" ,;:."), 120)
                return Fault(f'The source has {clause.fact.text} for something else: "{words}".')
    return None


def swapped_in_list(amounts: list[Clause], found: Mapping[Clause, list[Place]]) -> Fault | None:
    """In "A and B had 3 and 5, respectively", the names and the numbers stand in the same order."""
    for pair in pairwise(amounts):
        places = [place for clause in pair for place in found[clause][:1]]
        if len(places) == 2 and places[0].span is places[1].span and LISTED.search(places[0].text):
            terms, words = places[0].span.reading.terms, places[0].text.split()
            first, second = (terms(clause.subject) for clause in pair)
            named = [
                next((at for at, word in enumerate(words) if terms(word) & own and word[0].isalpha()), None)
                for own in (first - second, second - first)
            ]
            starts = [place.number.start for place in places if place.number]
            if named[0] is None or named[1] is None or len(set(starts)) < 2:
                continue
            if (named[0] < named[1]) != (starts[0] < starts[1]):
                return Fault(
                    f"The source has {pair[0].fact.text} and {pair[1].fact.text} the other way round."
                )
    return None


def wrong_source(clause: Clause, place: Place, readings: list[Reading]) -> Fault | None:
    """Whether the claim gives one cited source's number to another, which it names."""
    own = place.span.reading
    said, mine = own.terms(clause.subject), own.terms(own.identity.text)
    for other in readings:
        theirs = own.terms(other.identity.text)
        names = {term for term in said & (theirs - mine) if not own.spans_with(term)}
        if mine and names and not said & (mine - theirs):
            return Fault(f"{clause.fact.text} is in {own.identity.text}, not in {other.identity.text}.")
    return None


def likely_place(clause: Clause, readings: list[Reading], claimed: set[float]) -> Place | None:
    """Where the source gives the value that the claim means, if one place fits its words and year best."""
    number, ranked = clause.fact.number, []
    for reading in readings if number else ():
        said = reading.terms(clause.subject)
        rows = (span for span in reading.spans if span.cells)
        for span in {*rows, *(span for span, _ in reading.relevance(clause.subject).most_common(3))}:
            for place in span.places:
                if _may_replace(clause, place) and (fit := _fit(said, place)):
                    ranked.append(((*fit, bool(clause.year and place.year)), place))
    best = max((fit for fit, _ in ranked), default=None)
    tied = {place.number.magnitude: place for fit, place in ranked if fit == best and place.number}
    free = [place for value, place in tied.items() if value not in claimed]
    return free[0] if len(free) == 1 else None


def _may_replace(clause: Clause, place: Place) -> bool:
    number, other = clause.fact.number, place.number
    assert number and other
    if clause.fact.kind == "year" or (clause.year and place.year not in (None, clause.year)):
        return False
    if place.cell:
        return (number.is_share or clause.units.percent) == other.is_share or number.is_share
    is_near = number.magnitude / 10 <= other.magnitude <= number.magnitude * 10
    return is_near and bool(place.clause) and (number.unit, number.measure) == (other.unit, other.measure)


def _fit(said: frozenset[str], place: Place) -> tuple[int, float] | None:
    """How many of the words name the place, and what share of its name they are."""
    reading, cell = place.span.reading, place.cell
    if cell:
        names = (cell.row_header, place.span.cells[0].text)
        share = max(_share(reading, name, said) for name in names) if reading.terms(cell.row_header) else 1
        hits = len(said & reading.terms(f"{cell.row_header} {cell.column_header}"))
        return (hits, share) if hits and share >= _MOSTLY else None
    hits = len(said & reading.terms(place.clause.subject if place.clause else ""))
    return (hits, 0.0) if hits and hits >= _MOSTLY * len(said) else None


def _abbreviated(reading: Reading, subject: str) -> frozenset[str]:
    """The words of a row that shortens one of the names, as "Rep/Lean Rep" does "Republicans"."""
    names = re.findall(r"\b[A-Z][a-z]{6,}", subject)
    shortened = ((label, short[0]) for label in reading.rows if (short := _SHORTENED.match(label)))
    labels = [label for label, short in shortened if any(name.startswith(short) for name in names)]
    return reading.terms(" ".join(labels))


def _other_key(said: frozenset[str], place: Place) -> str:
    """Where several cells name a row, the one of another row that is said in place of this row's."""
    terms = place.span.reading.terms
    keys = [cell for cell in place.span.cells if terms(cell.text) and not re.search(r"\d", cell.text)]
    unsaid = {(cell.column, cell.column_header) for cell in keys if not terms(cell.text) & said}
    others = (cell for span in place.span.reading.spans if keys[1:] for cell in span.cells)
    named = (
        cell for cell in others if terms(cell.text) and terms(cell.text) <= said - terms(place.span.text)
    )
    return next((cell.text for cell in named if (cell.column, cell.column_header) in unsaid), "")


def _is_alike(first: Place, second: Place) -> bool:
    a, b = first.number, second.number
    return bool(a and b and (a.unit, a.measure, a.is_year) == (b.unit, b.measure, b.is_year))


def _better_label(
    reading: Reading, said: frozenset[str], own: str, section: str, labels: Iterable[str]
) -> str:
    """The label that the words fit clearly better than they fit the number's own."""
    terms, optional = reading.terms, reading.terms(QUALIFIERS)
    own_hits, own_share = terms(own) & said, _share(reading, own, said)
    # Under the heading "Revenues", the rows "Total" and "Defense" are revenues too.
    implied = terms(section) if own_hits or terms(own) <= optional else frozenset()
    # Leaving out the start of a label changes its meaning: "Cost of sales", "Total current assets".
    opening = next((terms(word) for word in own.split() if terms(word) - optional), frozenset())
    best, best_fit = "", (0, 0.0)
    for label in labels:
        hits, share = terms(label) & said, _share(reading, label, said)
        # Long labels can differ in one word alone, such as "basic" and "diluted".
        theirs, mine = terms(label) - terms(own), terms(own) - terms(label)
        if len(theirs) == len(mine) == 1 and own_hits and theirs <= said - optional and not mine & said:
            return label
        says_more = len(hits) > len(own_hits) and hits - own_hits - implied
        is_exact = hits == own_hits and share == 1 and opening - said - optional
        fits_better = hits - optional and share >= _MOSTLY and share > own_share
        if (says_more or is_exact) and fits_better and (len(hits), share) > best_fit:
            best, best_fit = label, (len(hits), share)
    return best


def _share(reading: Reading, label: str, said: frozenset[str]) -> float:
    """How much of a label is said. Its asides and words such as "total" count only in its favour."""
    hits = reading.terms(label) & said
    needed = (reading.terms(_ASIDE.sub(" ", label)) - reading.terms(QUALIFIERS)) | hits
    # "Did not borrow" shares its only stem with its opposite.
    return len(hits) / len(needed) if needed and not _NEGATED.search(label) else 0.0
