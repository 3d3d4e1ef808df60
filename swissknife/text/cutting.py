"""The words that tell one passage from another, and cutting text to length."""

import re

from swissknife.text.words import content_words, stems


def terms(text: str) -> set[str]:
    return set(stems(content_words(text)))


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
