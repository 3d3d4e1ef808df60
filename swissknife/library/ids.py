"""Source ids that a model can copy and a person can recognise."""

import re
import unicodedata
from collections.abc import Container
from itertools import count
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from swissknife.documents.formats import BY_SUFFIX

_LONGEST = 40
# The ledger's entries, figure ids, and names that Windows keeps for devices.
_RESERVED = re.compile(r"(calc|chart|estimate|plot|query)-\d+|.*-p\d+-f\d+|con|prn|aux|nul|(com|lpt)\d")


def new_id(name: str, url: str | None, taken: Container[str]) -> str:
    base = _slug(_site_and_page(url) if url else stem(name)) or "document"
    candidates = (base if number == 1 else f"{base}-{number}" for number in count(1))
    safe = (f"{candidate}-doc" if _RESERVED.fullmatch(candidate) else candidate for candidate in candidates)
    return next(candidate for candidate in safe if candidate not in taken)


def stem(name: str) -> str:
    path = PurePosixPath(name)
    return path.stem if path.suffix.lower() in BY_SUFFIX else path.name


def _site_and_page(url: str) -> str:
    parts = urlsplit(url)
    labels = (parts.hostname or "").split(".")
    site = "" if labels[-1].isdigit() else max(reversed(labels[-3:-1] or labels), key=len)
    pages = [stem(unquote(segment)) for segment in parts.path.split("/")]
    return (
        f"{site} {next((page for page in reversed(pages) if page not in ('', 'index')), '')}".strip()
        or "page"
    )


def _slug(text: str) -> str:
    """Lower-case words joined by hyphens. Latin letters lose their accents; other scripts are kept."""
    plain = re.sub(r"(?<=[a-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFKD", text).casefold())
    slug = "-".join(re.findall(r"[^\W_]+", _without_marks(unicodedata.normalize("NFC", plain))))
    if len(slug) > _LONGEST:
        slug = slug[: _LONGEST + 1].rpartition("-")[0] or slug[:_LONGEST]
    return slug


def _without_marks(text: str) -> str:
    return "".join(letter for letter in text if not unicodedata.category(letter).startswith("M"))
