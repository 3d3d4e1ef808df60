"""Somebody's draft, in any format that the library reads, as Markdown to check and as Word to comment on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from swissknife.documents.office.flow import Flow
from swissknife.documents.plain import decode
from swissknife.errors import SourceError
from swissknife.library.library import Library
from swissknife.library.source import Source
from swissknife.report.docx import docx_content
from swissknife.report.markdown.nodes import link
from swissknife.report.markdown.text import escape
from swissknife.report.markdown.tree import read
from swissknife.text.folding import RAISED_DIGITS
from swissknife.text.page import Block
from swissknife.text.raised import raised

_NOTE = re.compile(rf"([{RAISED_DIGITS}]+|\d{{1,3}}(?= )) ?(.+)", re.DOTALL)
_LIST_LABEL = re.compile(r"\A(?:\(?\d+(?:\.\d+)*[.)]|\d+(?:\.\d+)+(?= [A-Z])) ")
_PAGE_NUMBER = re.compile(r"(?:page )?[-– ]*\d+(?: ?(?:of|/) ?\d+)?[-– ]*", re.IGNORECASE)
_MARKDOWN = (".md", ".markdown", ".txt")


@dataclass(frozen=True)
class Manuscript:
    source: Source
    markdown: str
    word: bytes
    links: tuple[str, ...]

    @classmethod
    def read(cls, path: Path, reader: Library) -> "Manuscript":
        """`reader` is a library of its own, or the draft would vouch for itself."""
        source, content = reader.add(path), path.read_bytes()
        is_word = path.suffix.lower() == ".docx" and content.startswith(b"PK")
        if path.suffix.lower() in _MARKDOWN:
            markdown = decode(path.name, content)
        else:
            markdown = _as_markdown(list(_blocks(reader, source)))
        if not re.search(r"\w", markdown):
            raise SourceError(f"{path.name} has no text to check. Give the draft as Word, Markdown or PDF.")
        if is_word and reader.links():
            markdown = _with_links(markdown, content)
        word = content if is_word else docx_content(read(markdown, path.parent), path, None)
        return cls(source, markdown.replace("\xa0", " "), word, tuple(sorted(reader.links())))


def _blocks(reader: Library, source: Source) -> Iterator[Block]:
    """Without reviewers' comments, page numbers, and the headers that each page repeats."""
    openings: set[Block] = set()
    for page in reader.pages(source.id, range(1, source.page_count + 1)):
        blocks = [b for b in page.evidence if b.aside != "Comment" and not _PAGE_NUMBER.fullmatch(b.text)]
        yield from (block for block in blocks[:2] if block not in openings)
        yield from blocks[2:]
        openings.update(blocks[:2])


def _as_markdown(blocks: list[Block]) -> str:
    parts: list[str] = []
    notes: list[str] = []
    for block in blocks:
        note, words = _NOTE.fullmatch(block.text), escape(_LIST_LABEL.sub("", block.text))
        if note and _refer(parts, raised(note[1]), f"[^{len(notes) + 1}]"):
            notes.append(f"[^{len(notes) + 1}]: {escape(note[2])}")
        elif table := block.table:
            header, *body = (f"|{'|'.join(map(escape, row))}|" for row in (table.column_headers, *table.body))
            grid = "\n".join([header, "|" + "---|" * len(table.column_headers), *body])
            parts += filter(None, [escape(table.title), escape(table.unit), grid])
        elif block.kind == "heading":
            parts.append(f"{'#' * min(block.level, 6)} {words}")
        elif block.kind == "item":
            parts.append(f"- {words}")
        elif block.box and parts and words[:1].islower() and re.search(r"[\w,]\Z", parts[-1]):
            parts[-1] += f" {words}"  # a sentence that runs on over the end of a page
        else:
            parts.append(words)
    return "\n\n".join(parts + notes) + "\n"


def _refer(parts: list[str], mark: str, reference: str) -> bool:
    """Turns the last raised mark before a note into a reference to it, if there is one."""
    for at in reversed(range(len(parts))):
        before, found, after = parts[at].rpartition(mark)
        if found:
            parts[at] = f"{before}{reference}{after}"
            return True
    return False


def _with_links(markdown: str, content: bytes) -> str:
    """A page lists its links, but not which words carry them."""
    flow, done = Flow(content), []
    flow.blocks()
    for words, address in flow.linked_words:
        before, found, after = markdown.partition(escape(words) or "\0")
        if found:
            done.append(f"{before}[{found}]({link(words, address).target})")
            markdown = after
    return "".join(done) + markdown
