"""Telling which reader a file needs, from its first bytes and its name."""

import re
from typing import Literal

from swissknife.errors import SourceError

Format = Literal["pdf", "image", "office", "csv", "html", "markdown", "text", "mail"]

HEAD_BYTES = 2048

_SUFFIXES: dict[Format, str] = {
    "pdf": "pdf",
    "image": "png jpg jpeg gif webp tif tiff bmp",
    "office": "doc docx docm dotx odt rtf epub ppt pptx pptm ppsx odp xls xlsx xlsm xlsb ods",
    "csv": "csv tsv",
    "html": "html htm xhtml",
    "markdown": "md markdown",
    "mail": "eml",
    "text": "txt text rst tex log json jsonl xml",
}
BY_SUFFIX = {f".{suffix}": format for format, names in _SUFFIXES.items() for suffix in names.split()}
_BY_MEDIA_TYPE: dict[str, Format] = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "text/csv": "csv",
    "text/tab-separated-values": "csv",
    "text/markdown": "markdown",
    "message/rfc822": "mail",
}
_SIGNATURES: dict[Format, re.Pattern[bytes]] = {
    "pdf": re.compile(rb"(\xef\xbb\xbf)?\s*%PDF-"),
    "image": re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|BM....\0\0\0\0", re.S),
    "office": re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0|\{\\rtf"),
    "html": re.compile(rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body|table)\b", re.I),
}
_CALLED: dict[Format | None, str] = {
    "image": "a picture",
    "office": "an Office document or an archive",
    "html": "a web page, which is what a failed download often leaves",
}


def detect(name: str, head: bytes, suffix: str, media_type: str = "") -> Format:
    """The content decides where it has a signature, then a server's media type, then the suffix."""
    if not head:
        raise SourceError(f"{name} is empty. Save or download it again.")
    signed = next((format for format, pattern in _SIGNATURES.items() if pattern.match(head)), None)
    named = _BY_MEDIA_TYPE.get(media_type) or BY_SUFFIX.get(suffix.lower())
    if named == "pdf" or media_type == "application/pdf":
        if signed == "pdf" or b"%PDF-" in head:
            return "pdf"
        if not (signed and media_type):
            actual = f"it is {_CALLED[signed]}" if signed else "it has no PDF header"
            raise SourceError(f"{name} is not a PDF: {actual}. Download it again, or correct its extension.")
    if signed and not (signed == "html" and named == "markdown"):
        return signed
    if named == "image":
        raise SourceError(f"{name} is not the picture that its name says. Save it again as PNG or JPEG.")
    if suffix.lower() == ".xls" and b"\t" in head:  # what many programs export "for Excel"
        return "csv"
    if named:
        return named
    if b"\0" in head and not head.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise SourceError(f"{name} is not a kind of file that swissknife reads. Save it as PDF or text.")
    return "text"
