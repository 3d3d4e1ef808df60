"""What may be headings, in a PDF that has no bookmarks."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pymupdf

_BOLD = 1.0  # what boldness counts for, in points of size
_BOLD_FLAG = 16
_LONGEST = 150


def prominent_lines(document: "pymupdf.Document") -> list[tuple[float, int, str]]:
    """The weight, page and text of each short block that is set in one type."""
    found = []
    for number, page in enumerate(document.pages(), 1):
        for block in page.get_text("dict", flags=0)["blocks"]:
            spans = [span for line in block["lines"] for span in line["spans"] if span["text"].strip()]
            weights = {round(s["size"]) + _BOLD * bool(s["flags"] & _BOLD_FLAG) for s in spans}
            text = " ".join(" ".join(span["text"] for span in spans).split())
            if len(weights) == 1 and len(text) <= _LONGEST:
                found.append((weights.pop(), number, text))
    return found
