"""The ZIP archive of XML parts that every modern Office file is."""

import io
import zipfile
from collections.abc import Mapping
from posixpath import dirname, join, normpath, split
from typing import TypeAlias

from lxml import etree

from swissknife.documents.document import MAX_MEGABYTES
from swissknife.errors import SourceError

Element: TypeAlias = etree._Element


class Package:
    def __init__(self, name: str, content: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(content))
        self.names = self._zip.namelist()
        if sum(part.file_size for part in self._zip.infolist()) > 2 * MAX_MEGABYTES * 2**20:
            raise SourceError(f"{name} unpacks to more than {2 * MAX_MEGABYTES:,} MB. Split it.")

    def read(self, part: str) -> bytes:
        return self._zip.read(part) if part in self._zip.NameToInfo else b""

    def xml(self, part: str) -> Element:
        """An empty element if there is no such part."""
        return parse(self.read(part) or b"<none/>")

    def related(self, part: str, kind: str = "") -> dict[str, str]:
        """The parts of this kind that a part refers to, by their ids. The package itself is ""."""
        folder, name = split(part)
        return {
            link.get("Id"): normpath(join("/", dirname(part), link.get("Target"))).lstrip("/")
            for link in self.xml(join(folder, "_rels", f"{name}.rels"))
            if link.get("Type", "").endswith(kind)
        }

    def first(self, part: str, kind: str) -> str:
        return next(iter(self.related(part, kind).values()), "")

    def with_parts(self, changed: Mapping[str, Element]) -> bytes:
        with zipfile.ZipFile(content := io.BytesIO(), "w") as copy:
            for name in dict.fromkeys(self.names):
                copy.writestr(name, etree.tostring(changed[name]) if name in changed else self.read(name))
        return content.getvalue()


def parse(xml: bytes) -> Element:
    return etree.fromstring(
        xml, etree.XMLParser(resolve_entities=False, huge_tree=True, remove_comments=True)
    )


def local(name: str) -> str:
    return name.rpartition("}")[2]


def attributes(element: Element | None) -> dict[str, str]:
    """Without their namespaces, which differ between versions of one format."""
    return {} if element is None else {local(name): value for name, value in element.items()}


def settings(element: Element | None) -> dict[str, dict[str, str]]:
    """The attributes of each child, by the child's name."""
    children = () if element is None else element.iterchildren("*")
    return {local(child.tag): attributes(child) for child in children}


def is_on(setting: dict[str, str] | None) -> bool:
    return setting is not None and setting.get("val") not in ("0", "false", "off", "none")
