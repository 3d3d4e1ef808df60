"""Finding citations such as `[@annual-report, p. 55]` in a draft, with the slips that models make."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

# Citing a whole chapter would let any number in it pass.
MAX_PAGES = 10

_PAGE_WORD = r"(?:pp?|pgs?|p[aá]g(?:e|ina)?s?|parts?|slides?|s|seiten?|blz|стр|с|ص|صفحة|第)"
_RANGE = r"(\d{1,5})(?!\d)(?:\s?(?:--?|[–—‑~～至]|to)\s?(?:pp?\.?\s?)?(\d{1,5})(?!\d))?"
_RANGES = rf"{_RANGE}(?:\s?(?:[,，、،&]|,? ?and)\s?{_RANGE})*"
_LOCATOR = re.compile(
    rf"(?:(?<![^\W\d]){_PAGE_WORD}[.:=]?|^[\s,，:：،、]*)\s{{0,3}}(?P<pages>{_RANGES})", re.I
)
_NAMED_PAGE = re.compile(rf"[\s,，:：،、]*{_PAGE_WORD}[.:=]?\s{{0,3}}\d", re.I)
_ID = r"\w(?:[\w-]|\.(?=\w))*"
_NAME = re.compile(rf"(?<![\w.])([@＠]?)({_ID})")
_LEDGER_ID = re.compile(r"(?:calc|chart|estimate|plot|query)-\d+")
_FIGURE_ID = re.compile(r"(.+)-p(\d{1,5})-f\d+")
_SIGNAL = re.compile(r"\s*(?:[^\W\d]{1,12}[.:：]?\s){0,2}")  # "see also"
# What an f-string makes of citations that came with their own brackets: "[@[@calc-1]; @[@calc-2]]".
_INNER = r"\[@[^\[\]|]{1,100}\]"
_CANDIDATE = re.compile(
    rf"(?<!\\)(?P<nested>\[(?=\[?@)(?:[^\[\]|]{{0,200}}+{_INNER}){{1,20}}[^\[\]|]{{0,200}}+\]"
    rf"|\({_INNER}(?:[;, ]{{0,3}}{_INNER}){{1,20}}\))"
    r"|(?<![\\!])(?P<outer>[(（\[])?[\[【［]\^?(?P<square>[^\[\]【】［］|]{1,400})[\]】］]"
    r"(?P<link>\([^\s()]{0,500}\))?(?(outer)[)）\]])"
    r"|(?<=!)\[(?P<exclaimed>@[^\[\]|]{1,400})\]"
    r"|(?<![\\\]])[(（](?P<round>[^()（）\[\]【】|]{1,400})[)）]"
    rf"|(?<![\w\\\[/])(?P<bare>@{_ID}(?:,? ?{_PAGE_WORD}\.? ?{_RANGE})?)",
    re.I,
)
_FOOTNOTE = re.compile(r"(?<!\\)(?:\[\^(?P<label>[^\[\]\s]{1,80})\]|\^\[(?P<inline>[^\[\]]{1,1000})\])")


@dataclass(frozen=True)
class Citation:
    """A source's id with the pages named, or the id of a ledger entry."""

    source: str
    pages: tuple[int, ...] = ()

    def __str__(self) -> str:
        return f"{self.source}, {name_pages(self.pages)}" if self.pages else self.source


@dataclass(frozen=True)
class Marker:
    """A bracket of citations in the draft, or several that touch."""

    start: int
    end: int
    citations: tuple[Citation, ...]
    typed_note: str = ""  # the text of a footnote that the model wrote itself


def name_pages(pages: tuple[int, ...], name: str = "p.") -> str:
    if len(pages) == 1:
        return f"{name} {pages[0]}"
    is_range = pages == tuple(range(pages[0], pages[0] + len(pages)))
    numbers = f"{pages[0]}-{pages[-1]}" if is_range else ", ".join(map(str, pages))
    return f"pp. {numbers}" if name == "p." else f"{name}s {numbers}"


def markers_and_notes(text: str, ids: Collection[str], typed_notes: Mapping[str, str]) -> list[Marker]:
    """Citations and references to the model's own footnotes, by label. Those that touch are one marker."""
    found = list(find_markers(text, ids))
    for typed in _FOOTNOTE.finditer(text):
        note = typed["inline"] or typed_notes.get(typed["label"]) or typed[0]
        cited = tuple(citation for marker in find_markers(note, ids) for citation in marker.citations)
        found.append(Marker(typed.start(), typed.end(), cited, "" if cited else note))
    merged: list[Marker] = []
    for marker in sorted(found, key=lambda marker: marker.start):
        if merged and marker.start < merged[-1].end:
            continue
        if merged and not text[merged[-1].end : marker.start].strip(" \n,;，；、"):
            last = merged.pop()
            citations = tuple(dict.fromkeys(last.citations + marker.citations))
            marker = Marker(
                last.start, marker.end, citations, f"{last.typed_note} {marker.typed_note}".strip()
            )
        merged.append(marker)
    return merged


def find_markers(text: str, ids: Collection[str]) -> Iterator[Marker]:
    """The citations in `text`. `ids`, those of the sources held, are recognised without their @."""
    position = 0
    while match := _CANDIDATE.search(text, position):
        content = (
            match["square"] or match["exclaimed"] or match["round"] or match["bare"] or match["nested"][1:-1]
        )
        content = re.sub(r"@+\[?@", "@", content).replace("[", "").replace("]", " ")
        citations = parse_citations(content, ids)
        if citations and _is_meant(match, content, citations[0], ids):
            yield Marker(match.start(), match.end(), citations)
            position = match.end()
        else:
            position = match.start() + 1


def _is_meant(match: re.Match[str], content: str, first: Citation, ids: Collection[str]) -> bool:
    """Whether this is a citation, and not an aside, a link or somebody's @handle."""
    held = first.source in ids or bool(_LEDGER_ID.fullmatch(first.source))
    if match["bare"]:
        return held
    if match["round"]:
        return held and (bool(first.pages) or "@" in content or first.source not in ids)
    return not match["link"] or (held and bool(first.pages)) or (content.startswith("@") and held)


def parse_citations(content: str, ids: Collection[str]) -> tuple[Citation, ...]:
    """The citations in what stands between two brackets, or none if it is something else."""
    spelled = {known.casefold(): known for known in ids}
    names = [
        name
        for name in _NAME.finditer(content)
        if name[1]
        or _LEDGER_ID.fullmatch(name[2])
        or (name[2].casefold() in spelled and _stands_alone(content, name))
        or (_starts_piece(content, name) and _NAMED_PAGE.match(content, name.end()))
    ]
    if not names or not _SIGNAL.fullmatch(content, 0, names[0].start()):
        return ()
    ends = [name.start() for name in names[1:]] + [len(content)]
    return tuple(
        _citation(name[2], content[name.end() : end], spelled) for name, end in zip(names, ends, strict=True)
    )


def _starts_piece(content: str, name: re.Match[str]) -> bool:
    before = content[: name.start()].rstrip()
    is_locator = re.fullmatch(rf"{_PAGE_WORD}?\.?[\d-]*", name[2], re.I)
    return not is_locator and (not before or before[-1] in ";；؛")


def _stands_alone(content: str, name: re.Match[str]) -> bool:
    rest = content[name.end() :].strip()
    if name[2].isdigit():
        return _starts_piece(content, name) or (name.start() == 0 and bool(_NAMED_PAGE.match(rest)))
    return not rest or rest[0] in ",，;；" or bool(_NAMED_PAGE.match(rest))


def _citation(name: str, locator: str, spelled: dict[str, str]) -> Citation:
    name = name.casefold()
    if name not in spelled and (figure := _FIGURE_ID.fullmatch(name)):
        return Citation(spelled.get(figure[1], figure[1]), (int(figure[2]),))
    if name not in spelled and _LEDGER_ID.fullmatch(name):
        return Citation(name)
    pages = [
        page
        for listed in _LOCATOR.finditer(locator)
        for first, last in re.findall(_RANGE, listed["pages"], re.I)
        for page in _expand(first, last or first)
    ]
    return Citation(
        spelled.get(name) or spelled.get(name.removesuffix(".pdf"), name), tuple(dict.fromkeys(pages))
    )


def _expand(first: str, last: str) -> range:
    low, high = sorted((int(first), int(first[: -len(last)] + last)))  # "pp. 123-25" ends at 125
    return range(low, min(high, low + MAX_PAGES) + 1)
