"""The evidence digest: what the sources say on a question, word for word, with no model."""

from typing import TYPE_CHECKING

from swissknife.report import wording
from swissknife.report.markdown import escape

if TYPE_CHECKING:
    from swissknife.library.library import Library


def digest(question: str, library: "Library", notice: str = "") -> str:
    quotes = [f"> {escape(p.text)} [@{p.source}, p. {p.page}]" for p in library.search(question)]
    opening = f"{wording.DIGEST_OPENING} {escape(notice)}"
    return "\n\n".join([f"# {wording.DIGEST_TITLE}", opening, *(quotes or [wording.DIGEST_NO_MATCH])])
