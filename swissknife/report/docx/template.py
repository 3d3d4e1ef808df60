"""The user's own document, reduced to its look: nothing that it said is carried into the report."""

import zlib
from copy import deepcopy
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.oxml.ns import qn
from docx.package import Package
from docx.parts.document import DocumentPart
from lxml import etree

from swissknife.errors import UsageError

LARGEST_UNPACKED = 200 * 2**20

_TEMPLATE_TYPE = CONTENT_TYPE.WML_DOCUMENT_MAIN.replace("document.main", "template.main")
_LOOK = ("styles", "numbering", "settings", "theme", "fontTable")
# Settings that prompt, lock the text, hold the old document's data or refer to parts that are dropped.
_UNWANTED_SETTINGS = (
    "updateFields trackRevisions documentProtection writeProtection attachedTemplate mailMerge docVars "
    "footnotePr endnotePr saveThroughXslt docId rsids"
)


def open_template(path: Path) -> DocumentPart:
    try:
        main = Package.open(_as_document(path)).main_document_part
    except OSError as error:
        raise UsageError(f"Cannot read the template {path}: {error.strerror}. Check its path.") from error
    except (BadZipFile, KeyError, ValueError, RuntimeError, zlib.error, etree.XMLSyntaxError):
        main = None
    if not isinstance(main, DocumentPart) or main.element.find(qn("w:body")) is None:
        raise UsageError(
            f"The template {path} is not a Word document that can be read. "
            "Save it from Word as .docx or .dotx, without a password or macros."
        )
    _empty_body(main)
    _drop_content_parts(main)
    return main


def _as_document(path: Path) -> BytesIO:
    """A .dotx differs from a .docx in one content type."""
    with ZipFile(path) as source, ZipFile(buffer := BytesIO(), "w") as copy:
        if sum(member.file_size for member in source.infolist()) > LARGEST_UNPACKED:
            raise UsageError(f"The template {path} unpacks to over 200 MB. Delete its text and pictures.")
        for name in source.namelist():
            data = source.read(name)
            if name == "[Content_Types].xml":
                data = data.replace(_TEMPLATE_TYPE.encode(), CONTENT_TYPE.WML_DOCUMENT_MAIN.encode())
            copy.writestr(name, data)
    return buffer


def _empty_body(main: DocumentPart) -> None:
    """Keep the last section's page set-up, with the headers and footers that it inherits."""
    body = main.element.body
    last = body.sectPr
    if last is not None:
        references = body.xpath(".//w:sectPr/w:headerReference | .//w:sectPr/w:footerReference")
        latest = {
            (reference.tag, reference.get(qn("w:type"))): deepcopy(reference) for reference in references
        }
        etree.strip_elements(last, "{*}headerReference", "{*}footerReference", "{*}sectPrChange")
        last[:0] = list(latest.values())
    body[:] = [] if last is None else [last]


def _drop_content_parts(main: DocumentPart) -> None:
    used = main.element.body.xpath(".//@r:id")
    for identifier, relation in list(main.rels.items()):
        kind = relation.reltype.rpartition("/")[2]
        if kind not in _LOOK and identifier not in used:
            del main.rels[identifier]
        elif kind == "settings":
            settings = relation.target_part
            etree.strip_elements(settings.element, *(f"{{*}}{name}" for name in _UNWANTED_SETTINGS.split()))
            settings.rels.clear()
    for identifier, relation in list(main.package.rels.items()):
        if relation.reltype != RELATIONSHIP_TYPE.OFFICE_DOCUMENT:
            del main.package.rels[identifier]
