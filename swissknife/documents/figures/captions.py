"""Telling a caption from a sentence that merely starts with "Figure 3"."""

import re

FIGURE_WORDS = (
    "fig(?:ure|ura|uur|ur)?|chart|exhibit|graph|diagram(?:me|ma|a)?|illustration|image[nm]?|map|photo|picture"
    "|plate|scheme|sch[eé]ma|abb(?:ildung)?|bild|gra[fp]h?i(?:k|que|ek|co)|gráfic[oa]|graf|afbeelding"
    "|rys(?:unek)?|wykres|obr(?:ázek)?|kuva|kuvio|slika|şekil|gambar|hình|рис(?:унок)?|график|диаграмма"
    "|σχήμα|εικόνα|شكل|الشكل|איור|चित्र|图表?|圖表?|図表?|그림"
)
TABLE_WORDS = "tab(?:le|leau|elle|ella|el|ela|la|ell|lo)?|cuadro|таблица|πίνακας|جدول|表|표|algorithm|listing"
_NUMBER = r"(?:[A-Z]{1,2}[.\-–]?)?\d{1,3}(?:[.\-–]\d{1,3}){0,3}[a-zA-Z]?|[IVX]{1,5}|[A-Z]"
_LABEL = re.compile(
    rf"[\[【]?(?P<label>(?i:(?:supplementa(?:ry|l) |extended data |appendix )?"
    rf"(?:(?P<figure>{FIGURE_WORDS})|{TABLE_WORDS}))(?:\.? ?(?=\d)|\. ?| )(?:{_NUMBER}))(?![A-Za-z\d])"
)
_SEPARATOR = re.compile(r" ?[.:：|–—\-\]】]")
_SOURCE = "(?:data )?sources?|quelle|fuente|fonte|bron|источник|资料来源"
NOTE = re.compile(rf"(?i)(?:{_SOURCE}|(?:data )?notes?|注) ?[:：.]")
SOURCE_LINE = re.compile(rf"(?im)^(?:{_SOURCE}) ?[:：]")


def opening_label(text: str) -> tuple[str, bool] | None:
    """The label with which a caption starts, and whether it is a figure's (not a table's)."""
    match = _LABEL.match(text)
    if not match or (text[0].islower() and not is_punctuated(text)):
        return None
    rest = text[match.end() :].lstrip()
    if rest[:1].islower() or rest.startswith((",", ")", ";")) or re.match(r"\([^)]{1,20}\)[ ,.]+[a-z]", rest):
        return None
    if "...." in rest or ". . . ." in rest:  # an entry in a list of figures
        return None
    return match["label"], bool(match["figure"])


def is_punctuated(text: str) -> bool:
    """Whether a label is set off from words that follow it, as in "Figure 3: Costs"."""
    match = _LABEL.match(text)
    return bool(match and _SEPARATOR.match(text, match.end()) and text[match.end() + 2 :].strip())
