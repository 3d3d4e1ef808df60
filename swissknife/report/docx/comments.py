"""Adding comments to somebody else's Word file. Parts that need no change are copied byte for byte."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Iterator, Sequence
from copy import deepcopy
from datetime import UTC, datetime
from posixpath import split
from typing import NamedTuple

from lxml import etree

from swissknife.documents.office.package import Element, Package, attributes, is_on, local, parse, settings
from swissknife.report.docx.ooxml import run, text_run
from swissknife.text.cutting import shorten

_CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"
_GAPS = ("tab", "br", "cr", "noBreakHyphen", "sym")
_PARTIAL_WORDS = 5


class _Spot(NamedTuple):
    element: Element  # a text, or the run that holds a note or a text box, where Word shows no comments
    offset: int | None


def with_comments(content: bytes, passages: Sequence[tuple[str, str]]) -> bytes:
    """Takes every passage in order, so that equal ones are told apart, each with its comment or ""."""
    package = Package("The draft", content)
    main = package.first("", "/officeDocument")
    document, name = package.xml(main), package.first(main, "/comments")
    space = f'xmlns:w="{etree.QName(document).namespace}"'
    comments = parse(package.read(name) or f"<w:comments {space}/>".encode())
    number = max((int(attributes(each)["id"]) for each in comments), default=-1)
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

    text, edges = _Text(package, main, document), []
    for words, comment in passages:
        first, last, is_exact = text.find(words)
        if comment:
            number += 1
            lines = comment if is_exact else f"On “{shorten(words, 150)}”:\n{comment}"
            paragraphs = "</w:p><w:p>".join(map(text_run, lines.split("\n")))
            signed = f'w:id="{number}" w:author="swissknife" w:date="{now}" w:initials="sk"'
            body = f"<w:p>{run('<w:annotationRef/>')}{paragraphs}</w:p>"
            comments.append(parse(f"<w:comment {space} {signed}>{body}</w:comment>".encode()))
            edges += [(first, False, number), (last, True, number)]
    if not edges:
        return content
    for at, is_end, id in sorted(edges, reverse=True):  # from the end, as a split leaves its head in place
        mark = parse(f'<w:commentRange{"End" if is_end else "Start"} {space} w:id="{id}"/>'.encode())
        _insert(mark, text.spots[at], is_end)
        if is_end:
            # Outside any link or tracked change, whose removal would take the comment with it.
            outermost = next(e for e in (mark, *mark.iterancestors()) if local(e.getparent().tag) == "p")
            outermost.addnext(parse(f'<w:r {space}><w:commentReference w:id="{id}"/></w:r>'.encode()))
    changed = {main: document} | ({name: comments} if name else _new_part(package, main, comments))
    with zipfile.ZipFile(copy := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for part in dict.fromkeys([*package.names, *changed]):
            archive.writestr(part, _written(changed[part]) if part in changed else package.read(part))
    return copy.getvalue()


class _Text:
    """The letters and digits that the document shows, with one space between words, and where each stands."""

    def __init__(self, package: Package, main: str, document: Element) -> None:
        self._notes = {
            (f"{kind}Reference", attributes(note)["id"]): note
            for kind in ("footnote", "endnote")
            for note in package.xml(package.first(main, f"/{kind}s"))
        }
        letters, self.spots = [" "], [_Spot(document, None)]
        for character, spot in self._characters(document, None):
            for letter in _bare(character):
                if letter != " " or letters[-1] != " ":
                    letters.append(letter)
                    self.spots.append(spot)
        self._letters, self._cursor = "".join(letters), 0

    def find(self, words: str) -> tuple[int, int, bool]:
        """The first and last letter of the occurrence nearest to the one before, and whether it is exact."""
        whole = "".join(map(_bare, words)).split()
        for part in (whole, whole[:_PARTIAL_WORDS], whole[-_PARTIAL_WORDS:]):
            sought, cursor = f" {' '.join(part)} ", self._cursor
            ahead, behind = self._letters.find(sought, cursor), self._letters.rfind(sought, 0, cursor + 1)
            if max(ahead, behind) >= 0:
                is_ahead = behind < 0 or 0 <= ahead - cursor <= cursor + 1 - behind - len(sought)
                start = ahead if is_ahead else behind
                self._cursor = start + len(sought) - 1
                is_exact = part is whole and self.spots[start + 1].offset is not None
                return start + 1, self._cursor - 1, is_exact
        return max(self._cursor - 1, 1), max(self._cursor - 1, 1), False

    def _characters(self, parent: Element, host: Element | None) -> Iterator[tuple[str, _Spot]]:
        for paragraph in _within(parent, "p"):
            apart = []
            for each in _within(paragraph, "r"):
                look, holder = settings(each.find("{*}rPr")), each if host is None else host
                if any(is_on(look.get(name)) for name in ("vanish", "strike", "dstrike")):
                    continue
                for child in each:
                    name = local(child.tag)
                    for offset, character in enumerate(child.text or "" if name == "t" else ""):
                        yield character, _Spot(child, offset) if host is None else _Spot(host, None)
                    if name in _GAPS:
                        yield " ", _Spot(holder, None)
                    apart.append((self._notes.get((name, attributes(child).get("id", "")), child), holder))
            yield " ", _Spot(paragraph, None)
            for inner, holder in apart:
                yield from self._characters(inner, holder)


def _within(parent: Element, name: str) -> Iterator[Element]:
    for child in parent.iterchildren("*"):
        if local(child.tag) == name:
            yield child
        elif local(child.tag) not in ("Fallback", "moveFrom", "del", "oMath"):
            yield from _within(child, name)


def _bare(character: str) -> str:
    if unicodedata.category(character) in ("Cf", "Mn"):
        return ""
    return re.sub(r"[\W_]", " ", re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", character)))


def _insert(mark: Element, spot: _Spot, is_end: bool) -> None:
    """Beside the word at `spot`, with the signs that cling to it, splitting the run if it goes on."""
    text, offset = spot
    if offset is None:
        (text.addnext if is_end else text.addprevious)(mark)
        return
    head, words = text.getparent(), text.text
    signs = re.match(r"[^\w\s]*", words[offset + 1 :] if is_end else words[:offset][::-1])
    assert signs
    cut = offset + 1 + signs.end() if is_end else offset - signs.end()
    contents = [child for child in head if local(child.tag) != "rPr"]
    if not cut and text is contents[0]:
        head.addprevious(mark)
        return
    if cut < len(words) or text is not contents[-1]:
        tail = head.makeelement(head.tag, head.attrib)
        tail.extend([*map(deepcopy, head.findall("{*}rPr")), rest := deepcopy(text), *text.itersiblings()])
        text.text, rest.text = words[:cut], words[cut:]
        for piece in (text, rest):
            piece.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
        head.addnext(tail)
    head.addnext(mark)


def _new_part(package: Package, main: str, comments: Element) -> dict[str, Element]:
    folder, file = split(main)
    name, links_name = f"{folder}/comments.xml".lstrip("/"), f"{folder}/_rels/{file}.rels".lstrip("/")
    own, types = package.xml("_rels/.rels"), package.xml("[Content_Types].xml")
    links = (
        package.xml(links_name) if links_name in package.names else own.makeelement(own.tag, nsmap=own.nsmap)
    )
    to_main = next(link for link in own if link.get("Type").endswith("/officeDocument"))
    kind = to_main.get("Type").removesuffix("officeDocument") + "comments"
    etree.SubElement(links, to_main.tag, Id="swissknifeComments", Type=kind, Target="comments.xml")
    if not types.xpath("*[@PartName=$name]", name=f"/{name}"):
        override = types.tag.replace("}Types", "}Override")
        etree.SubElement(types, override, PartName=f"/{name}", ContentType=_CONTENT_TYPE)
    return {name: comments, links_name: links, "[Content_Types].xml": types}


def _written(root: Element) -> bytes:
    return bytes(etree.tostring(root, encoding="UTF-8", xml_declaration=True, standalone=True))
