"""Which heading is the title, how deep the others lie, and the table of contents."""

from swissknife.report.docx.language import WIDE
from swissknife.report.markdown.nodes import Node, plain, walk

_LONG_REPORT = 8000  # in Latin letters, which is more than three pages
_FEWEST_ENTRIES = 4
_MOST_ENTRIES = 24


class Outline:
    def __init__(self, blocks: list[Node]) -> None:
        self._headings = [block for block in blocks if block.kind == "heading"]
        self.title = self._find_title()
        self.name = " ".join(plain(self._headings[0].children).split()) if self._headings else ""
        self.bookmarks = {
            node.target: f"_{'Toc' if node.kind == 'heading' else 'Ref'}{900_000_000 + number}"
            for number, node in enumerate(walk(blocks))
            if node.kind == "heading" or (node.kind == "paragraph" and node.target)
        }

    def _find_title(self) -> Node | None:
        """A first # is the title, unless other # headings are its equals, as chapters are."""
        levels = [heading.number for heading in self._headings]
        if levels[:1] != [1]:
            return None
        if 1 in levels[1:] and (levels[1] == 1 or 2 in levels[levels.index(1, 1) :]):
            return None
        return self._headings[0]

    def level(self, heading: Node) -> int:
        return max(1, heading.number - 1) if self.title else heading.number

    def contents(self, text: str) -> list[Node]:
        """The headings to list: none in a short report, and one level where two would fill a page."""
        if len(text) + len(WIDE.findall(text)) < _LONG_REPORT:
            return []
        sections = [heading for heading in self._headings if heading is not self.title and heading.children]
        top = min(map(self.level, sections), default=1)
        first = [heading for heading in sections if self.level(heading) == top]
        both = [heading for heading in sections if self.level(heading) <= top + 1]
        entries = first if len(both) > _MOST_ENTRIES and len(first) >= _FEWEST_ENTRIES else both
        return entries if len(entries) >= _FEWEST_ENTRIES else []
