"""The words that tell one passage from another, and cutting text to length."""

import re

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"(?P<unspaced>[{_UNSPACED}]+)|[^\W\d_{_UNSPACED}]+|\d+")
_STEM = 6
_FUNCTION_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a about after all also an and any are as at be been before between both but by can could did do
        does each for from had has have how i if in into is it its many me much not of on or our over s should
        so than that the their them there these they this those to under us was we were what when where which
        who whom why will with would you your
        brief compare describe explain give include list please show summarise summarize tell using write""",
    )
)


def terms(text: str) -> set[str]:
    """Lower-case word stems without function words. Scripts without spaces give pairs of characters."""
    found = set()
    for word in _WORD.finditer(text.casefold()):
        if word["unspaced"]:
            found |= {word[0][i : i + 2] for i in range(max(1, len(word[0]) - 1))}
        elif word[0] not in _FUNCTION_WORDS:
            found.add(word[0][:_STEM].removesuffix("s") if len(word[0]) > 3 else word[0])
    return found


def shorten(text: str, limit: int) -> str:
    """One line of at most `limit` characters, cut between words where it has any."""
    text = " ".join(text.split())
    if len(text) <= limit:
        return text
    whole_words = text[:limit].rpartition(" ")[0]
    return (whole_words if len(whole_words) > limit // 2 else text[: limit - 1]).rstrip(" ,;:") + "…"


def focus(text: str, claim: str, limit: int) -> str:
    """The stretch of `text`, about `limit` characters long, with most of the claim's numbers and words."""
    pieces = re.findall(r"\S{1,30} ?", " ".join(text.split()))
    wanted = terms(claim)
    shared = [terms(piece) & wanted for piece in pieces]
    best, best_score, end, size = (0, 0), -1, 0, 0
    for start in range(len(pieces)):
        while end < len(pieces) and size + len(pieces[end]) <= limit:
            size += len(pieces[end])
            end += 1
        score = sum(3 if term.isdigit() else 1 for term in set().union(*shared[start:end]))
        if score > best_score:
            best, best_score = (start, end), score
        size -= len(pieces[start])
    start, end = best
    return "…" * (start > 0) + "".join(pieces[start:end]).strip() + "…" * (end < len(pieces))
