"""Office documents, spreadsheets, web pages and text: converted to Markdown and cut into parts."""

import re

from swissknife.documents import parts
from swissknife.documents.characters import clean
from swissknife.documents.document import MAX_PAGES, Document, RoughPage
from swissknife.documents.formats import Format
from swissknife.documents.office.sheets import tidy_tables
from swissknife.errors import SourceError


def read_pageless(
    name: str, content: bytes, format: Format, url: str | None, charset: str | None
) -> Document:
    document = Document(0, [])
    links: tuple[str, ...] = ()
    if format == "html":
        from swissknife.documents.html import read_html

        try:
            article = read_html(content, url, charset)
        except SourceError as error:
            raise SourceError(str(error) if name in str(error) else f"{name}: {error}") from None
        markdown, links = article.markdown, article.links
        document = Document(0, [], article.title or "", article.author or "", article.date or "")
    elif format in ("office", "csv"):
        markdown = tidy_tables(_convert(name, content, format))
    else:
        markdown = _decode(name, content)

    texts = parts.split(clean(re.sub(r"\r\n?|[\f\v\x85]", "\n", markdown)))
    if not texts[0]:
        raise SourceError(f"{name} holds no text. If it holds pictures of text, save it as a PDF.")
    if len(texts) > MAX_PAGES:
        raise SourceError(f"{name} makes {len(texts):,} pages, and the limit is {MAX_PAGES:,}. Split it.")
    document.page_count, document.page_name = len(texts), "part"
    document.pages = [RoughPage(text) for text in texts]
    document.pages[0].links = list(links)
    document.outline = parts.headings(texts) if format != "text" else []
    if not document.title and document.outline and texts[0].startswith("# "):
        document.title = document.outline[0][1]
    return document


def _convert(name: str, content: bytes, format: Format) -> str:
    import anydoc

    try:
        if format == "csv":
            return anydoc.to_markdown_bytes(_decode(name, content).encode(), "csv")
        return anydoc.to_markdown_bytes(content)
    except anydoc.EncryptedError:
        raise SourceError(f"{name} is protected by a password. Save a copy without one.") from None
    except anydoc.ResourceLimitError as error:
        raise SourceError(f"{name} is too large to convert ({error}). Split it.") from None
    except anydoc.ConvertError as error:
        raise SourceError(
            f"{name} is damaged, truncated or not a document ({error}). Save it again, or unpack it if it "
            "is an archive."
        ) from None


def _decode(name: str, content: bytes) -> str:
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    encoding = chardet.detect(content, encoding_era=era, prefer_superset=True, max_bytes=len(content))[
        "encoding"
    ]
    if encoding is None:
        raise SourceError(f"{name} is not text in any known encoding. Save it as UTF-8.")
    return content.decode(encoding, "replace")
