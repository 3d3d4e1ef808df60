"""What people have typed onto a PDF page: form values and comments."""

from typing import Any

import pymupdf

from swissknife.documents.boxes import Box
from swissknife.documents.characters import clean
from swissknife.text.page import Block

_LABEL_REACH = 200  # points between a field and the words that name it


def entries(page: pymupdf.Page) -> list[Block]:
    """A block for each filled field and each comment. In the page's own text, values lose their labels."""
    lines, comments = [], []
    if page.first_widget:
        fields = [field for field in page.widgets() if field.field_type_string not in ("Button", "Signature")]
        printed = [
            word
            for word in page.get_text("words")
            if not any(field.rect.contains(Box(*word[:4]).centre) for field in fields)
        ]
        lines += [f"{_label(field, printed)}: {value}" for field in fields if (value := _value(field))]
    if page.first_annot:
        notes = (note.info["content"] for note in page.annots() if note.type[1] != "FreeText")
        comments = [
            Block("paragraph", clean(" ".join(n.split())), aside="Comment") for n in notes if n.strip()
        ]
    return [Block("paragraph", clean(line)) for line in lines] + comments


def _is_box(field: Any) -> bool:
    return field.field_type_string in ("CheckBox", "RadioButton")


def _value(field: Any) -> str:
    value = field.field_value
    if _is_box(field):
        return "not ticked" if value in ("Off", "", None, False) else "ticked"
    return " ".join((", ".join(value) if isinstance(value, list | tuple) else str(value or "")).split())


def _label(field: Any, words: list[Any]) -> str:
    """The nearest printed line beside the field, else the name that the form's author gave it."""
    box = field.rect
    beside = [word for word in words if box.y0 - 2 <= Box(*word[:4]).y <= box.y1 + 2]
    gaps = [(box.x0 - word[2], word) for word in beside if Box(*word[:4]).x < box.x0]
    if _is_box(field):
        gaps += [(word[0] - box.x1, word) for word in beside if Box(*word[:4]).x > box.x1]
    gap, nearest = min(gaps, default=(_LABEL_REACH, None))
    if nearest is None or gap >= _LABEL_REACH:
        return str(field.field_label or field.field_name or "Field")
    same_side = (word for word in beside if (word[0] < box.x0) == (nearest[0] < box.x0))
    return " ".join(word[4] for word in same_side if word[5:7] == nearest[5:7]).rstrip(":._ ")
