"""Search queries for sources in another language than the question's."""

from collections import Counter

from pydantic import BaseModel

from swissknife.errors import BudgetError, ModelError, ModelSetupError
from swissknife.models.messages import Message
from swissknife.models.structured import ask_for
from swissknife.text.language import language
from swissknife.toolset.workspace import Workspace

_MOST_LANGUAGES = 3
_SAMPLED_SOURCES = 60


class Translations(BaseModel):
    queries: list[str]


def in_sources_languages(workspace: Workspace, question: str, queries: list[str]) -> list[str]:
    """Search matches words, so the small model translates the queries where the sources need it."""
    library = workspace.library
    # A question of a few words shows no language.
    own = language(question) or ("en" if all(c.isascii() for c in question if c.isalpha()) else "")
    written: Counter[str] = Counter()
    for source in library.sources[:_SAMPLED_SOURCES]:
        pages = range(1, source.page_count + 1, source.page_count // 10 + 1)
        written[language("\n".join(library.text(source.id, page) for page in pages))] += 1
    others = [code for code, _ in written.most_common() if code not in ("", own)][:_MOST_LANGUAGES]
    if not others or not workspace.small:
        return queries
    lines = "\n".join(" ".join(query.split()) for query in queries)
    task = (
        f"Translate each line into: {', '.join(others)}. Use the terms that a document would use.\n\n{lines}"
    )
    try:
        translated = ask_for(Translations, workspace.small, "translate", [Message("user", task)]).queries
    except ModelSetupError:
        raise
    except (BudgetError, ModelError):
        return queries  # the agent can still search in the sources' words
    return [
        *filter(str.strip, translated[: len(queries) * len(others)]),
        *(queries if own in written else []),
    ] or queries
