"""The structure of a source that has no outline of its own."""

from collections import Counter
from contextlib import suppress

from swissknife.documents.pdf.prominent import prominent_lines
from swissknife.errors import SourceError
from swissknife.library.library import Library
from swissknife.library.source import Heading, Source

_TOP_LINES = 5


def likely_headings(library: Library, source: Source, most: int) -> tuple[Heading, ...]:
    """Of each stretch of pages, the line in the largest type, or else the first. Running heads repeat."""
    texts = {page: library.text(source.id, page) for page in range(1, source.page_count + 1)}
    lines = [(0.0, page, line) for page, text in texts.items() for line in text.splitlines()[:_TOP_LINES]]
    with suppress(SourceError):
        lines += library.run_on_pdf(source, prominent_lines) if source.kind == "pdf" else []
    seen = Counter(line for _, line in {(page, line.strip("0123456789 ")) for _, page, line in lines})
    best: dict[int, Heading] = {}
    for _, page, line in sorted(lines, key=lambda found: -found[0]):
        # What the page's text lacks is hidden on it.
        is_shown = "".join(line.split()) in "".join(texts[page].split())
        if is_shown and sum(map(str.isalpha, line)) > 4 and seen[line.strip("0123456789 ")] < 3:
            best.setdefault((page - 1) * most // source.page_count, Heading(1, line, page))
    return tuple(best[stretch] for stretch in sorted(best))
