"""Markdown to a Word document."""

from pathlib import Path

from swissknife.errors import UsageError
from swissknife.files import write_atomically
from swissknife.report.markdown.nodes import Tree
from swissknife.report.markdown.tree import read

__all__ = ["check_template", "docx_content", "markdown_to_docx"]


def markdown_to_docx(markdown_text: str, path: str | Path, *, template: str | Path | None = None) -> Path:
    """Write Markdown as a Word document and return its path.

    Pictures and relative links are looked up in the document's own folder. `template` is a .docx or .dotx
    file whose styles, headers, footers and page set-up are used.
    """
    if not isinstance(markdown_text, str):
        raise UsageError(f"Pass the Markdown as a string, not as {type(markdown_text).__name__}.")
    path = Path(path).expanduser()
    if template is not None and Path(template).expanduser().resolve() == path.resolve():
        raise UsageError(f"Writing {path} would replace the template. Choose another name for the report.")
    content = docx_content(read(markdown_text, path.parent), path, template)
    try:
        write_atomically(path, content)
    except (OSError, ValueError) as error:
        raise UsageError(
            f"Cannot write {path}: {error}. Close the file if it is open in Word, or choose another path."
        ) from error
    return path


def docx_content(tree: Tree, path: Path, template: str | Path | None) -> bytes:
    """The document that is to be saved at `path`."""
    from swissknife.report.docx.document import build

    return build(tree, path.stem, template)


def check_template(path: str | Path) -> None:
    """Raise UsageError now if the file cannot serve as a template, rather than after a long run."""
    docx_content(Tree([], {}), Path(), path)
