"""The statements of a draft, each with the citations that a reader would take to cover it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from swissknife.report.check import numbers_in
from swissknife.report.draft.statements import Statement, quotation, rows, sentences, whole
from swissknife.report.markdown.nodes import Node
from swissknife.report.phrases import BIBLIOGRAPHY_HEADINGS

_CREDIT = re.compile(r"\W*(?:\w+ ){0,2}\w+\W{0,3}[:：]|\W{0,2}[—–―-]")
_ENTRY = re.compile(r"\[\d+\] |[^()]{3,300}\. \((?:\d{4}|n\.d\.)[^)]{0,20}\)\.")
_LABEL_WORDS = 20


def read_statements(blocks: list[Node], draft: str) -> list[Statement]:
    found = list(_groups(blocks, draft))
    kinds, groups = [kind for kind, _ in found], [group for _, group in found]
    credited = {
        index
        for index, (kind, following) in enumerate(pairwise(kinds))
        if kind in ("table", "item", "quote") and following == "paragraph" and _is_credit(groups[index + 1])
    }
    statements: list[Statement] = []
    heading: list[Statement] = []
    for index, (kind, group) in enumerate(found):
        follows_prose = index and kinds[index - 1] == "paragraph" and index - 2 not in credited
        lead_in = groups[index - 1][-1:] if follows_prose else []
        credit = groups[index + 1] if index in credited else []
        if kind == "heading":
            heading = group[-1:]
        elif kind == "table":
            around = lead_in + credit + heading + group[:1]
            body = [_cover_cells(_covered(row, around, always=True)) for row in group[1:]]
            group = [_cover_header(group[0], body), *body]
        elif heading and _is_bibliography(heading[0]) and _are_entries(kind, group):
            items = dict.fromkeys(s.block for s in group)
            group = [whole("figure" if item.kind == "figure" else "reference", item, draft) for item in items]
        elif kind == "paragraph":
            group = [_covered(_as_label(s) if index - 1 in credited else s, heading) for s in group]
        else:
            group = _cover_list(group, [s for s in lead_in if s.kind == "label"] + credit + heading)
        statements += group
    return statements


def _groups(blocks: list[Node], draft: str) -> Iterator[tuple[str, list[Statement]]]:
    """A heading or a paragraph, or a whole list, quotation or table."""
    for block in blocks:
        for _, run in groupby(_split(block, "paragraph", draft), lambda part: part[0] == "table" and part):
            parts = list(run)
            yield parts[0][0], [statement for _, statements in parts for statement in statements]


def _split(block: Node, place: str, draft: str) -> Iterator[tuple[str, list[Statement]]]:
    match block.kind:
        case "table":
            yield "table", rows(block, draft)
        case "heading":
            yield "heading", [whole("heading", block, draft)]
        case "figure":
            yield place, [whole("figure", block, draft)]
        case "paragraph":
            yield place, quotation(block, draft) if place == "quote" else sentences(block, draft)
        case _:
            inside = "quote" if block.kind == "blockquote" or place == "quote" else "item"
            yield from (part for child in block.children for part in _split(child, inside, draft))


def _as_label(statement: Statement) -> Statement:
    """Not "Conclusion: it broke the covenant", which only looks like a source line."""
    opening, _, rest = statement.prose.casefold().replace("：", ":").rpartition(":")
    names_source = any(word[:5] in opening for word in (*BIBLIOGRAPHY_HEADINGS, "data", "table", "figure"))
    is_label = names_source or len(rest.split()) < 4 or not statement.prose[:1].isalnum()
    return replace(statement, kind="label") if is_label and statement.kind == "sentence" else statement


def _are_entries(kind: str, group: list[Statement]) -> bool:
    """A bibliography is a list, or in the APA and numbered styles a run of paragraphs."""
    if kind == "paragraph" and _ENTRY.match(" ".join(s.words for s in group)):
        return not any(citation.pages for s in group for citation in s.citations)
    return kind == "item" and not _cites_pages(group)


def _cites_pages(group: list[Statement]) -> bool:
    """Findings under a heading such as "Sources" (of pollution, of revenue) are not a bibliography."""
    has_amount = any(numbers_in(s.prose) for s in group if s.citations)
    return has_amount or all(
        s.citations and all(c.pages for c in s.citations) and len(s.prose.split()) > 8 for s in group
    )


def _is_bibliography(heading: Statement) -> bool:
    return heading.words.casefold().strip("0123456789.:： ") in BIBLIOGRAPHY_HEADINGS


def _is_credit(paragraph: list[Statement]) -> bool:
    """As in "Source: ...", "— the chairman", or a citation by itself."""
    if not paragraph or paragraph[0].kind == "figure":
        return False
    words = paragraph[0].prose
    introduces = words.endswith((":", "：")) and not paragraph[0].markers
    is_labelled = len(words.split()) <= _LABEL_WORDS and bool(_CREDIT.match(words)) and not introduces
    return is_labelled or not re.search(r"\w", words)


def _cover_list(group: list[Statement], around: list[Statement]) -> list[Statement]:
    """An item that ends in a colon covers those after it, and a quotation's last citation all of it."""
    if len(group) > 1 and group[0].kind == "quote" and _is_credit(group[-1:]):
        group = [*group[:-1], replace(group[-1], kind="label")]
    if group and group[0].kind == "quote":
        around = [*around, replace(group[-1], words="")]
    covered: list[Statement] = []
    opener: list[Statement] = []
    for statement in group:
        covered.append(_covered(statement, around + opener))
        if statement.kind == "label":
            opener = [statement]
    return covered


def _cover_header(header: Statement, body: list[Statement]) -> Statement:
    return replace(header, covered_by=tuple(dict.fromkeys(c for row in body for c in row.citations)))


def _cover_cells(row: Statement) -> Statement:
    """A citation in the label or in a cell by itself covers every cell, and any other the uncited ones."""
    shared = tuple(c for n, cell in enumerate(row.cells) if not (n and cell.words) for c in cell.own)
    cells = (
        replace(cell, covered_by=row.covered_by + (shared if cell.own else row.own), context=row.context)
        for cell in row.cells
    )
    return replace(row, cells=tuple(cells))


def _covered(statement: Statement, around: list[Statement], *, always: bool = False) -> Statement:
    cited = tuple(c for other in around for c in other.own) if always or not statement.own else ()
    context = " ".join(other.words for other in around if other.kind != "figure")
    return replace(statement, covered_by=statement.covered_by + cited, context=context)
