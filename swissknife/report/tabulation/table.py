"""The answers as a draft with one cited table, and as its claims."""

from collections import Counter
from collections.abc import Mapping, Sequence

from swissknife.library.library import Library
from swissknife.report.draft import Draft
from swissknife.report.ledger.records import Records
from swissknife.report.markdown import escape
from swissknife.report.phrases import count
from swissknife.report.review import Review
from swissknife.report.review.claims import Claim
from swissknife.report.tabulation.answers import UNCHECKED, Answer

Rows = Sequence[Sequence[Answer]]


def table_draft(columns: Mapping[str, str], rows: Rows, library: Library) -> str:
    names = {source.id: source.name for source in library.sources}
    grid = [["Document", *map(escape, columns)], ["---"] * (len(columns) + 1)]
    grid += [[escape(names.get(row[0].source, row[0].source)), *map(_cell, row)] for row in rows]
    questions = [f"- **{escape(name)}:** {escape(question)}" for name, question in columns.items()]
    title = f"# Answers from {count(len(grid) - 2, 'document')}"
    return "\n".join([title, "", *questions, "", *(f"| {' | '.join(row)} |" for row in grid), ""])


def _cell(answer: Answer) -> str:
    return f"{escape(answer.text)} [@{answer.citation}]" if answer.items else answer.text


def table_review(draft: str, rows: Rows, records: Records) -> Review:
    """Each answer was checked with its whole question, which the table's header only names."""
    parsed = Draft.read(draft, frozenset(records.ids))
    written = (statement for statement in parsed.statements if statement.kind == "row")
    claims = [
        Claim((answer.citation,), answer.verdict or UNCHECKED, cell, answer.page_quotes, row)
        for answers, row in zip(rows, written, strict=True)
        for answer, cell in zip(answers, row.cells[1:], strict=True)
        if answer.items
    ]
    return Review(parsed, claims, records)


def gaps(rows: Rows) -> list[str]:
    """How many cells have no value, for each cause."""
    causes = Counter((answer.kind, answer.cause) for row in rows for answer in row if not answer.items)
    return [
        f"{kind.capitalize()}: {count(n, 'cell')}. {cause}".strip() for (kind, cause), n in causes.items()
    ]
