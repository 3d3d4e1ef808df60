"""One PDF page as Markdown, in reading order, with its tables, and with nothing lost."""

from __future__ import annotations

import re
from collections import Counter
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING

from swissknife.documents.characters import clean
from swissknife.documents.document import RoughPage
from swissknife.documents.pdf import forms, tables
from swissknife.text.markup import read_markdown
from swissknife.text.page import Page

if TYPE_CHECKING:
    import pymupdf

_MARKUP = re.compile(r"</?(?:u|mark|sup|sub)>|[*_`~]")
_NOISE = re.compile(r"</?(?:u|mark)>|<!-- (?:Start|End) of picture text -->")
_WORD = re.compile(r"[^\W_]+")
_DISTINCTIVE = 8  # letters: a shorter line can turn up inside other words by chance


def faithful_page(document: pymupdf.Document, index: int, rough: RoughPage) -> Page:
    """The page laid out, followed by what OCR read on it."""
    laid_out = page_markdown(document, index) if rough.text != rough.scanned else ""
    return read_markdown(f"{laid_out}\n\n{scan_markdown(rough.scanned)}")


def page_markdown(document: pymupdf.Document, index: int) -> str:
    import pymupdf
    from pymupdf4llm.helpers.document_layout import parse_document  # type: ignore[import-untyped]

    page = document[index]
    plain = clean(page.get_text(flags=pymupdf.TEXT_MEDIABOX_CLIP))
    typed = clean(forms.entries(page)).replace("\n", "\n\n")
    page.set_rotation(_upright_rotation(page))
    parsed = parse_document(document, pages=[index], use_ocr=False, force_text=True)
    found = [box.table for box in parsed.pages[0].boxes if box.table and box.table["cells"]]
    runs = tables.phrases(document[index]) if found else []
    for table in found:
        table["markdown"] = tables.to_markdown(tables.fill(table["cells"], runs))
    markdown = clean(_NOISE.sub("", str(parsed.to_markdown()))).replace("<br>", "\n")
    markdown = re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in markdown.split("\n")))
    return "\n\n".join(filter(None, [with_lost_text(markdown, plain), typed]))


@cache
def load_model() -> None:
    """Lays out a line of text, so that the first real page need not wait for the model."""
    import pymupdf

    with pymupdf.open() as document:
        document.new_page().insert_text((72, 72), "Ready")
        page_markdown(document, 0)


def _upright_rotation(page: pymupdf.Page) -> int:
    """The turn at which most of the text reads left to right, whatever turn the file asks for."""
    import pymupdf

    turns: Counter[int] = Counter({page.rotation: 0})
    for block in page.get_text("dict", flags=pymupdf.TEXT_MEDIABOX_CLIP)["blocks"]:
        for line in block["lines"]:
            x, y = line["dir"]
            turn = (0 if x > 0 else 180) if abs(x) >= abs(y) else (270 if y > 0 else 90)
            turns[turn] += sum(len(span["text"]) for span in line["spans"])
    return turns.most_common(1)[0][0]


def with_lost_text(markdown: str, plain: str) -> str:
    """Layout drops slanted text, stamps and more. Add those lines, or give up on it if they are many."""
    kept = Counter(_words(markdown))
    letters = "".join(_words(markdown))
    missing = Counter(_words(plain)) - kept
    lost = []
    for line in plain.split("\n"):
        words = _words(line)
        joined = "".join(words)
        if len(joined) < _DISTINCTIVE:
            gone = any(word not in kept for word in words) and (joined.isdigit() or joined not in letters)
        else:
            gone = any(word in missing for word in words) and joined not in letters
        if gone:
            lost.append(line.strip())
    if not letters or sum(map(len, lost)) > len(plain) / 2:
        return plain
    return "\n\n".join([markdown, "[Also on this page]", "\n".join(lost)]) if lost else markdown


def _words(text: str) -> list[str]:
    return _WORD.findall(_MARKUP.sub("", text))


def scan_markdown(text: str) -> str:
    """OCR's text, in which runs of lines with equally many cells become tables."""
    blocks = []
    for tabs, group in groupby(text.split("\n"), lambda line: line.count("\t")):
        lines = list(group)
        if tabs and len(lines) > 1:
            blocks.append(tables.to_markdown([line.split("\t") for line in lines]))
        else:
            blocks.append("\n".join(lines).strip())
    return "\n\n".join(filter(None, blocks))
