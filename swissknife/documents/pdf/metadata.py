"""A PDF's title, author, date and page labels, without the junk that programs leave in those fields."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from swissknife.documents.characters import clean

if TYPE_CHECKING:
    import pymupdf

_JUNK_TITLE = re.compile(
    r"""^microsoft\ \w+\ -\  | ^adobe\ \w+\ pdf$ | ^\S{,2}$
    | \.[a-z]{3,4}$ | ^[a-z]:\\ | ^\S*[_/\\]\S*$ | ^[\W\d_]*$ | ^\S*\d{4}\S*$
    | ^\W*(untitled|unknown|unspecified|no\ title|title|none|(powerpoint\ )?presentation|slide|document|layout
    |book|sheet|print|scan(ned)?|image)(\ document|\ image)?[\W\d]*$""",
    re.I | re.X,
)
_JUNK_AUTHOR = re.compile(
    r"^\W*(unknown|anonymous|admin\w*|owner|author|.*\buser|)\W*$|^\S*[\d_\\]\S*$", re.I
)
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50}
_PRINTED_NUMBER = re.compile(r"(?:page |[-–—] ?)?(\d{1,4}|[ivxl]{1,7})(?: of \d+| ?[-–—])?", re.I)
_LONGEST_TITLE = 200


def describe(document: pymupdf.Document) -> tuple[str, str, str]:
    """Title, author and ISO date; each is empty when the document has no useful one."""
    fields = {key: _one_line(value or "") for key, value in (document.metadata or {}).items()}
    title = fields.get("title", "")
    title = "" if _JUNK_TITLE.search(title) else title
    author = fields.get("author", "")
    date = re.match(r"(?:D:)?((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)", fields.get("creationDate", ""))
    return title, "" if _JUNK_AUTHOR.search(author) else author, "-".join(date.groups()) if date else ""


def _one_line(text: str) -> str:
    return "".join(filter(str.isprintable, " ".join(text.split())))[:_LONGEST_TITLE]


def headline(page: pymupdf.Page) -> str:
    """The largest words on a page, if they stand out and stand together. Lines stay apart."""
    import pymupdf

    lines = [
        (round(max(span["size"] for span in line["spans"])), line["bbox"][1], text)
        for block in page.get_text("dict", flags=pymupdf.TEXT_MEDIABOX_CLIP)["blocks"]
        for line in block["lines"]
        if line["dir"][0] > 0.99 and len(text := _one_line("".join(s["text"] for s in line["spans"]))) > 1
    ]
    sizes = sorted(size for size, _, text in lines for _ in text)
    for size in sorted(set(sizes), reverse=True)[:2]:  # the largest may be a logo, or a journal's name
        chosen = sorted({(round(top), n, text) for n, (own, top, text) in enumerate(lines) if own == size})
        run = [line for n, line in enumerate(chosen) if line[0] - chosen[0][0] <= 2 * size * n]
        title = clean("\n".join(dict.fromkeys(text for _, _, text in run)))
        stands_out = size >= 1.2 * sizes[len(sizes) // 2] or (size >= 14 and len(sizes) < 400)
        # One or two words are more often a logo, a form's number or "Contents" than a title.
        wordy = len(title.split()) >= (2 if len(lines) < 15 else 3) or (
            len(title) >= 6 and max(title) >= "\u3000"
        )
        readable = "\ufffd" not in title and not _JUNK_TITLE.search(title)
        if stands_out and len(run) <= 5 and len(chosen) <= len(run) + 1 and wordy and readable:
            return title
    return ""


def page_label(page: pymupdf.Page) -> str:
    try:
        label = page.get_label()
    except (IndexError, ValueError):  # a label tree that does not start at the first page
        return ""
    # PyMuPDF leaves a UTF-16 prefix as the hexadecimal string that the file holds.
    return _one_line(
        re.sub(r"<(FEFF(?:[0-9A-F]{4})*)>", lambda m: bytes.fromhex(m[1]).decode("utf-16", "ignore"), label)
    )


def printed_numbers(pages: list[str]) -> list[str]:
    """The number in each page's header or footer, where the neighbouring pages count along with it."""
    offsets = [
        {
            _value(match[1]) - index: match[1]
            for line in (*text.split("\n", 2)[:2], *text.rsplit("\n", 2)[-2:])
            if (match := _PRINTED_NUMBER.fullmatch(line.strip()))
        }
        for index, text in enumerate(pages)
    ]
    numbers = []
    for index, candidates in enumerate(offsets):
        near = offsets[max(0, index - 2) : index + 3]
        agreed = (
            number
            for offset, number in candidates.items()
            if offset < 1000 and sum(offset in other for other in near) >= 3  # years count along too
        )
        numbers.append(next(agreed, ""))
    return numbers


def _value(number: str) -> int:
    if number.isdecimal():
        return int(number)
    digits = [_ROMAN.get(letter, 0) for letter in number.lower()]
    return sum(-d if d < following else d for d, following in zip(digits, [*digits[1:], 0], strict=True))
