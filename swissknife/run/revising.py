"""Taking up a published draft, with any changes made by hand, and showing what became of it."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from swissknife.documents.plain import decode
from swissknife.errors import UsageError
from swissknife.events import Event
from swissknife.folders import DRAFT, RunFolder
from swissknife.report.draft import Draft
from swissknife.report.markdown.text import escape


def published_draft(folder: RunFolder, events: Sequence[Event]) -> str:
    drafts = [event.data["draft"] for event in events if event.kind == "finished"]
    if not drafts:
        path = folder.path
        raise UsageError(f"The run in {path} has not finished. Finish it with: swissknife --resume {path}")
    return str(drafts[-1])


def edited_draft(folder: RunFolder, published: str) -> str:
    file = folder.file(DRAFT)
    if DRAFT not in folder.addresses() or not file.is_file():
        return published
    text = decode(file.name, file.read_bytes()) if folder.is_edited(DRAFT) else file.read_text("utf-8")
    if not text.strip():
        raise UsageError(f"{file} is empty. Delete it to go back to the draft that was published.")
    return text


def unread_edits(folder: RunFolder, editable: str) -> str:
    """What to tell someone who edited an output, or ""."""
    names = " and ".join(folder.file(n).name for n in ("report.md", "report.docx") if folder.is_edited(n))
    return names and f"The edits in {names} are kept, but are not read. Make them in {editable}."


def changes(old: str, new: str) -> tuple[str, str]:
    """A line of counts, and changes.md: each sentence or row that went, came or was changed."""
    before, after = ([s.text for s in Draft.read(text, ()).statements] for text in (old, new))
    lines, removed, added = [], 0, 0
    for kind, a, b, c, d in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if kind != "equal":
            gone = [f"- Removed: ~~{escape(text)}~~" for text in before[a:b]]
            lines.append("\n".join(gone + [f"- Added: {escape(text)}" for text in after[c:d]]))
            removed, added = removed + b - a, added + d - c
    counts = f"Sentences and rows: {added} added, {removed} removed, {len(after) - added} kept."
    return counts, f"# What changed\n\n{counts}\n\n" + "\n\n---\n\n".join(lines) + "\n"
