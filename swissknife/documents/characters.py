"""Extracted text as a person would have typed it."""

import re
import unicodedata

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
# Ligatures and Arabic letter shapes are ways to draw letters; nobody types them into a search.
_PRESENTATION_FORMS = re.compile(r"[\ufb00-\ufdcf\ufe70-\ufefc]+")


def unshaped(text: str) -> str:
    return _PRESENTATION_FORMS.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)


def clean(text: str) -> str:
    return unicodedata.normalize("NFC", _CONTROLS.sub("", unshaped(text)).replace("\xa0", " ")).strip()
