"""Plain text, separated values and mail."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from email import message_from_bytes, policy
from itertools import islice

from swissknife.documents.characters import clean
from swissknife.documents.document import Document
from swissknife.documents.grids import SAMPLE_ROWS, header_rows
from swissknife.errors import SourceError
from swissknife.text.page import Block
from swissknife.text.plain import read_text

_COLOUR_CODE = re.compile(rb"\x1b\[[0-9;?]*[A-Za-z]")
_MAY_HAVE_SHAPE = re.compile(r"[|\t]|~~| [^\s\w]*\d\S*$", re.MULTILINE)
_SEPARATORS = "\t;|,"
_DECIMAL_COMMA = re.compile(r"\W{0,3}\d[\d. ]*,\d+\D{0,4}")
_LONGEST_TABLE = 500_000  # characters: more is a log, in which tables are slow to look for
_SAMPLE_LINES = 200
_MOST_LINES_IN_FIELD = 1_000


def decode(name: str, content: bytes) -> str:
    import chardet

    content = _COLOUR_CODE.sub(b"", content)
    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(content, encoding_era=era, prefer_superset=True, max_bytes=len(content))
    if found["encoding"] is None:
        raise SourceError(f"{name} is not text in any known encoding. Save it as UTF-8.")
    return re.sub(r"\r\n?|[\f\v\x85]", "\n", content.decode(found["encoding"], "replace"))


def text_blocks(text: str) -> Iterator[Block]:
    """Paragraphs stay as they were typed, unless they hold a table or struck-out words."""
    for paragraph in re.split(r"\n\s*\n", text):
        paragraph = clean(f".{paragraph}")[1:].strip("\n")  # an indent may place a table's header
        may_have_shape = len(paragraph) <= _LONGEST_TABLE and _MAY_HAVE_SHAPE.search(paragraph)
        blocks = read_text(paragraph).blocks if may_have_shape else ()
        is_shaped = any(block.kind in ("table", "struck") for block in blocks)
        yield from map(_headed, blocks) if is_shaped else [Block("paragraph", paragraph.strip())]


def _headed(block: Block) -> Block:
    """A log's first line is no header."""
    if block.table and not header_rows(block.table.rows[:SAMPLE_ROWS]):
        return replace(block, table=replace(block.table, header_rows=0))
    return block


def separated_rows(text: str) -> list[list[str]]:
    lines = text.split("\n")
    if hint := re.fullmatch(r'"?sep=(.)"?\W*', lines[0]):  # Excel's own first line
        return list(_rows(lines[1:], hint[1]))
    sample = list(islice(filter(str.strip, lines), _SAMPLE_LINES))
    figures = [line for line in sample if "," in line and line[0] != '"']
    has_heading = len(figures) < len(sample) or all(re.search(r",\d\d\b", line) for line in figures)
    if figures and has_heading and all(map(_DECIMAL_COMMA.fullmatch, figures)):
        return list(_rows(lines, ";"))  # one column of values such as 1,50
    return list(_rows(lines, max(_SEPARATORS, key=lambda separator: _agreement(sample, separator))))


def _agreement(sample: list[str], separator: str) -> int:
    """How many lines the separator cuts into the same number of fields."""
    widths = Counter(len(row) for row in _rows(sample, separator) if len(row) > 1)
    return max(widths.values(), default=0)


def _rows(lines: list[str], separator: str) -> Iterator[list[str]]:
    """A quotation mark that stands alone, or never closes, is text: it does not swallow the rows after it."""
    ditto = re.compile(rf'(?<![^{re.escape(separator)}])"(?![^{re.escape(separator)}])')
    number = width = 0
    while number < len(lines):
        line, used = lines[number], 1
        row = line.split(separator)
        if '"' in line:
            alone = _record([ditto.sub('""""', line)], separator)[0]
            row = alone or row
            if not alone or (ditto.search(line) and width not in (0, len(alone))):
                ahead = range(number, min(len(lines), number + _MOST_LINES_IN_FIELD))
                record, count = _record((lines[n] + "\n" for n in ahead), separator)
                row, used = (record, count) if record else (row, 1)
        number, width = number + used, max(width, len(row))
        yield row


def _record(lines: Iterable[str], separator: str) -> tuple[list[str], int]:
    """The first record and how many lines it takes, or nothing if its quotation marks do not pair up."""
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True)
    try:
        return next(reader), reader.line_num
    except csv.Error:
        return [], 0


def read_mail(content: bytes) -> tuple[Document, list[Block]]:
    """The message itself. Its attachments are named, and are sources of their own."""
    from w3lib.encoding import html_to_unicode

    from swissknife.documents.html import read_html

    mail = message_from_bytes(content, policy=policy.default)
    fields = {name: clean(str(mail[name])) for name in ("Subject", "From", "To", "Cc", "Date") if mail[name]}
    blocks = [Block("paragraph", "\n".join(f"{name}: {value}" for name, value in fields.items()))]
    if body := mail.get_body(("html", "plain")):
        payload, charset = body.get_payload(decode=True), body.get_content_charset()
        if isinstance(payload, bytes) and body.get_content_subtype() == "html":
            with suppress(SourceError):  # a message may be empty
                blocks += read_html(payload, charset=charset).blocks
        elif isinstance(payload, bytes):
            blocks += text_blocks(
                html_to_unicode(f"text/plain; charset={charset}", payload)[1].replace("\r", "")
            )
    if names := [clean(name) for part in mail.walk() if (name := part.get_filename())]:
        blocks.append(Block("notice", f"Attached: {', '.join(names)}"))
    sent = getattr(mail["Date"], "datetime", None)
    return Document(
        0, [], fields.get("Subject", ""), fields.get("From", ""), str(sent.date()) if sent else ""
    ), blocks
