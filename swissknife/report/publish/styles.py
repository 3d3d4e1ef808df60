"""Telling when a question asks for a citation style."""

import re

from swissknife.settings import Style

_OF_CITING = r"(?:style|format\w*|citations?|referenc\w+|bibliography|sources)"
# APA is also a company, a law and two associations, so it counts only beside a word about citing.
_ASKED: dict[Style, str] = {
    "apa": rf"\bapa[ -](?:in-text )?(?:{_OF_CITING}|stil|zit)|\bapa[ -]?[67](?:th)?\b|apa ?格式"
    rf"|\b(?:cite|citing|{_OF_CITING})\b[^.?!]{{0,30}}\b(?:in|with|using|per) apa\b"
    r"|\b(?:style|formato?|estilo|norm[ae]s|citations|use):? apa\b|\(apa\)\W*$"
    r"|\bauthor[-–— /](?:year|date)\b|\bharvard[ -](?:style|referenc|citation)",
    "numbered": r"\b(?:numbered|numeric(?:al)?) (?:citations?|references?|sources|style|bibliography)"
    rf"|\b(?:ieee|vancouver)[ -](?:style|format|citation|referenc)|\bnumber (?:the|your) {_OF_CITING}",
    "footnotes": r"\b(?:use|with|as) footnotes\b",
}
_REFUSED = re.compile(r"\b(?:not|no|don't|without|than|instead of)\b[\w ]{0,12}$", re.I)


def style_asked_in(question: str) -> Style | None:
    for style, pattern in _ASKED.items():
        for match in re.finditer(pattern, question, re.I):
            if not _REFUSED.search(question, 0, match.start()):
                return style
    return None
