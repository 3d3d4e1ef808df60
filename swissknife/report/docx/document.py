"""A whole document: body, footnotes and comments."""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from swissknife.report.docx.blocks import Blocks, Place, opening_spans
from swissknife.report.docx.language import detect
from swissknife.report.docx.numbering import Numbering
from swissknife.report.docx.ooxml import fragment, run, text_run, value
from swissknife.report.docx.outline import Outline
from swissknife.report.docx.package import WordFile
from swissknife.report.docx.runs import Runs, Shared
from swissknife.report.markdown.nodes import SMALL, Node, Tree, walk


def build(tree: Tree, name: str, template: str | Path | None) -> bytes:
    """The bytes of a .docx file. `name` is its title if it has no heading."""
    # Small print quotes the sources, in their own language.
    own = walk(block for block in tree.blocks if block.detail != SMALL)
    text = " ".join(node.text for node in own if node.kind == "text" and "://" not in node.text)
    languages = detect(text)
    file = WordFile(template, languages)
    outline = Outline(tree.blocks)
    width, height = file.text_area()
    shared = Shared(file.styles, outline.bookmarks, height)
    numbering = Numbering(file.part("numbering").element)
    writer = Blocks(Runs(file.main, shared), shared, outline, numbering, width, languages.main.right_to_left)

    entries = outline.contents(text)
    # What stands between the title and the first section is its introduction, and stays with it.
    at = tree.blocks.index(entries[0]) if entries else 0
    body = writer.write(_without_last_rule(tree.blocks[:at]), Place())
    if entries:
        body += writer.contents(entries, languages.main.contents)
    body += writer.write(tree.blocks[at:] or [Node("paragraph")], Place())

    if shared.notes:
        part = file.footnotes()
        part.element.extend(fragment(_footnotes(tree, replace(writer, runs=Runs(part, shared)))))
    if shared.comments:
        file.part("comments", _comments(writer))
    numbering.save()
    return file.finish(body, outline.name or name)


def _without_last_rule(blocks: list[Node]) -> list[Node]:
    return blocks[:-1] if blocks and blocks[-1].kind == "rule" else blocks


def _footnotes(tree: Tree, writer: Blocks) -> str:
    """One note for each reference: Word puts the wrong text under a number that is used twice."""
    mark = run("<w:footnoteRef/>", value("rStyle", writer.shared.styles["footnote reference"])) + text_run(
        " "
    )
    notes = []
    for number, label in enumerate(writer.shared.notes, 1):
        spans, rest = opening_spans(tree.notes[label])
        content = writer.text(spans, "footnote text", mark) + writer.write(rest, Place("footnote text"))
        notes.append(f'<w:footnote w:id="{number}">{content}</w:footnote>')
    return "".join(notes)


def _comments(writer: Blocks) -> str:
    mark = run("<w:annotationRef/>", value("rStyle", writer.shared.styles["annotation reference"]))
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    return "".join(
        f'<w:comment w:id="{number}" w:author="swissknife" w:date="{now}" w:initials="sk">'
        f"{writer.text([Node('text', note)], 'annotation text', mark)}</w:comment>"
        for number, note in enumerate(writer.shared.comments)
    )
