"""HTML bytes as a tree that is safe to walk: decoded as a browser would, shallow, and valid as XML."""

import re
from itertools import islice

from lxml import etree
from lxml.html import HtmlElement, HTMLParser
from w3lib.encoding import html_to_unicode

from swissknife.errors import SourceError

MAX_ELEMENTS = 2_000_000
MAX_NESTING = 20_000
# Old editors leave thousands of tags unclosed. Deeper ones are flattened, and tables last of all.
_KEPT_DEPTH = 100
_KEPT_TABLE_DEPTH = 130
_KEPT_ATTRIBUTES = 100  # Storing them takes quadratic time.

_BLOCK_NAMES = """
address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption
figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu nav noframes noscript ol option p
pre section summary table tbody td tfoot th thead tr ul
"""
BLOCKS = frozenset(_BLOCK_NAMES.split())
# ix:header is the machine-readable part of a company filing, and xml is Word's.
_INVISIBLE = frozenset(("template", "ix:header", "xml", "annotation", "annotation-xml", "iframe"))
_KEPT_WHEN_DEEP = frozenset(("table", "tr", "td", "th"))
_NAME = re.compile(r"[a-z][a-z0-9-]*")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def parse(content: bytes, url: str | None, charset: str | None) -> HtmlElement:
    _, text = html_to_unicode(charset and f"text/html; charset={charset}", content, url=url)
    builder = _Builder(url or "The file")
    parser = etree.HTMLParser(target=builder, encoding="utf-8", huge_tree=True)
    # Fed in pieces, so that a refusal stops the parser there and then.
    encoded = text.encode("utf-8") or b" "
    for start in range(0, len(encoded), 2**16):
        parser.feed(encoded[start : start + 2**16])
    return parser.close()


def text_of(element: HtmlElement) -> str:
    return " ".join(" ".join(element.itertext()).split())


class _Builder:
    """Receives the parser's events. lxml's own builder drops what is too deep, or follows </html>."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._tree = etree.TreeBuilder(element_factory=HTMLParser().makeelement)
        self._open: list[str | None] = []
        self._depth = 0
        self._count = 0
        self._hidden_below: int | None = None
        self._tree.start("html", {})
        self._tree.start("head", {})
        self._in_head = True

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._count += 1
        if self._count > MAX_ELEMENTS or len(self._open) > MAX_NESTING:
            raise SourceError(f"{self._name} has too many HTML tags to read. Split it, or print it to PDF.")
        is_kept = self._hidden_below is None and tag not in ("html", "head", "body")
        if self._hidden_below is None and (tag in _INVISIBLE or (tag == "title" and not self._in_head)):
            self._hidden_below = len(self._open)
        if tag == "body" or (is_kept and tag in BLOCKS and tag != "noscript"):
            self._enter_body()
        if is_kept and self._depth >= (_KEPT_TABLE_DEPTH if tag in _KEPT_WHEN_DEEP else _KEPT_DEPTH):
            is_kept = tag in ("script", "style")
            if tag in BLOCKS or tag == "br":
                self._tree.start("br", {})
                self._tree.end("br")
        name = tag if _NAME.fullmatch(tag) else "span"
        self._open.append(name if is_kept else None)
        if is_kept:
            self._depth += 1
            first = islice(attributes.items(), _KEPT_ATTRIBUTES)
            self._tree.start(name, {k: _CONTROL.sub("", v) for k, v in first if _NAME.fullmatch(k)})

    def end(self, tag: str) -> None:
        if self._open and (name := self._open.pop()):
            self._depth -= 1
            self._tree.end(name)
        if self._hidden_below == len(self._open):
            self._hidden_below = None

    def data(self, text: str) -> None:
        if self._hidden_below is None:
            self._tree.data(_CONTROL.sub(" ", text))

    def close(self) -> HtmlElement:
        while self._open:
            self.end("")
        self._enter_body()
        self._tree.end("body")
        self._tree.end("html")
        return self._tree.close()

    def _enter_body(self) -> None:
        if self._in_head and not self._depth:
            self._in_head = False
            self._tree.end("head")
            self._tree.start("body", {})
