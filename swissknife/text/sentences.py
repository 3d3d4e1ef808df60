"""Cutting a paragraph into sentences, in any script."""

import re

CITED = "\ue001"  # stands for each character of a citation

_CLOSERS = "\"'”’»」』)）*_"
_END = re.compile(
    rf"(?P<stop>[.!?…؟۔।።。！？])[{_CLOSERS}]{{0,6}}(?P<cited> {{0,3}}{CITED}+[.。]?)?(?P<gap> *)"
)
_QUOTED = re.compile(r"\"[^\"]{1,600}\"|“[^“”]{1,600}”|„[^“”]{1,600}[“”]|«[^«»]{1,600}»|「[^「」]{1,600}」")
# "U.S.", "Inc.", "Dec.", "31. Dezember". Joining two sentences costs less than cutting one.
_ABBREVIATED = re.compile(
    r"(?:^|[\s(.])(?:[^\W\d]|[A-Z][a-z]{1,2}|vs|cf|al|ca|approx|Corp|Prof|Sept)$|\s\d\d?$"
)


def split_sentences(text: str) -> list[tuple[int, int]]:
    """The span of each sentence, with the citations that follow its full stop. Quotations stay whole."""
    text = _QUOTED.sub(lambda quoted: re.sub(r"[.!?…。！？](?=[^\ue001]{2})", "·", quoted[0]), text)
    cuts = [end.end() for end in _END.finditer(text) if _ends_sentence(text, end)]
    spans = []
    for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True):
        if sentence := text[start:end].strip():
            start = text.index(sentence, start)
            spans.append((start, start + len(sentence)))
    return spans


def _ends_sentence(text: str, end: re.Match[str]) -> bool:
    following = text[end.end() : end.end() + 1]
    if end["stop"] in "。！？":
        return True
    if not end["gap"]:
        return False
    before = text[max(0, end.start() - 12) : end.start()]
    if end["cited"] or before.endswith(CITED):
        return True
    return not following.islower() and not (end["stop"] == "." and _ABBREVIATED.search(before))
