"""A web page or an HTML file as Markdown."""

from dataclasses import dataclass

from swissknife.errors import SourceError


@dataclass(frozen=True)
class Article:
    markdown: str
    title: str
    author: str
    date: str
    links: tuple[str, ...]


def read_html(content: bytes, url: str | None = None, charset: str | None = None) -> Article:
    import trafilatura

    markdown = trafilatura.extract(content, url=url, output_format="markdown", include_comments=False)
    if not markdown:
        raise SourceError(f"{url or 'The file'} has no text. Use another source.")
    about = trafilatura.extract_metadata(content, url, extensive=False)
    return Article(markdown, about.title or "", about.author or "", about.date or "", ())
