"""The report as HTML in which each citation, cell and flag names its card."""

from dataclasses import replace
from html import escape

from markupsafe import Markup

from swissknife.report.docx.tables import holds_amounts
from swissknife.report.markdown.html import HtmlWriter
from swissknife.report.markdown.nodes import Node, Tree, plain
from swissknife.report.publish.document import CheckedReport
from swissknife.report.publish.viewer.pages import figure_address


class LinkedWriter(HtmlWriter):
    """It writes no style attributes, which the page's policy forbids."""

    def __init__(self, report: CheckedReport, flags: dict[int, int]) -> None:
        super().__init__(Tree([], {}))
        self._report, self._flags, self._prefix = report, flags, "r"
        self._flag = 0  # the card of the flagged claim that is being written
        self._numeric: list[bool] = []  # by column, for the table that is being written

    def __call__(self, nodes: list[Node]) -> Markup:
        return Markup(self._all(nodes))

    def _one(self, node: Node) -> str:
        match node.kind:
            case "text":  # marked piece by piece, since a claim may end inside bold type
                words = escape(node.text)
                return f'<mark data-card="{self._flag}">{words}</mark>' if self._flag and words else words
            case "comment_start":
                self._flag = self._flags[node.number]
                return ""
            case "comment_end":
                self._flag, card, why = 0, self._flags[node.number], escape(node.text)
                return f'<a class="flag" href="#flag-{card}" data-card="{card}" title="{why}">!</a>'
            case "note":
                note = self._report.note(node)
                link = f'<a class="cite" href="#r-note.{note.number}" data-card="{node.text}">'
                marker = escape(plain(note.marker).strip())
                return f" {link}{marker}</a>" if marker else f"<sup>{link}{note.number}</a></sup>"
            case "image" if picture := node.picture:
                source = figure_address(picture)
                return f'<img src="{source}" alt="{escape(plain([node]))}" width="{picture.width * 96:.0f}">'
            case "figure":
                image = "" if self._is_locked(node) else self._one(replace(node, kind="image"))
                return f"<figure>{image}<figcaption>{self._all(node.children)}</figcaption></figure>\n"
            case "table":
                columns = zip(*(row.children for row in node.children[1:]), strict=False)
                self._numeric = [holds_amounts([plain([cell]) for cell in column]) for column in columns]
                return f'<div class="wide">{super()._one(node)}</div>'
        return super()._one(node)

    def _row(self, row: Node, name: str) -> str:
        cells = []
        for column, cell in enumerate(row.children):
            spans, link = cell.children, ""
            if spans and spans[-1].kind == "note":
                spans, link = spans[:-1], f' data-card="{spans[-1].text}" tabindex="0"'
            align = cell.detail or ("figures" if column and any(self._numeric[column : column + 1]) else "")
            cells.append(f'<{name} class="{align}"{link}>{self._all(spans)}</{name}>')
        return f"<tr>{''.join(cells)}</tr>\n"

    def _is_locked(self, figure: Node) -> bool:
        records = self._report.records
        notes = [self._report.note(node) for node in figure.children if node.kind == "note"]
        ids = {note.citations[0].source for note in notes if note.citations} & records.ids
        return any(records.library.password(records.library.source(id)) for id in ids)
