"""TeX, by way of MathML, as Word's own equations."""

from collections import deque
from xml.etree.ElementTree import Element

from swissknife.report.docx.ooxml import quoted
from swissknife.report.markdown.mathml import to_mathml

_INTEGRALS = set("∫∬∭∮")
_LARGE_OPERATORS = _INTEGRALS | set("∑∏∐⋃⋂⋀⋁⨁⨂")
_LIMITS = {"lim", "max", "min", "sup", "inf"}
_INFIX = set("=<>≤≥≠≈∼≃≡∝→←⇒⇐⇔⟹⟺∈∉⊂⊆+−±×·⋅*∗/")
_ACCENTS = {
    "^": "\u0302",
    "~": "\u0303",
    "˙": "\u0307",
    "¨": "\u0308",
    "→": "\u20d7",
    "ˇ": "\u030c",
    "¯": "\u0305",
}
_END_OF_TERM = set("=<>≤≥≈+−,")
_LOOSE = set("()[]|‖&#")  # LibreOffice reads these as its own syntax unless they are plain text
_BARS = set("―‾_")
_PAIRS = {"(": ")", "[": "]", "{": "}", "|": "|", "‖": "‖"}
_SCRIPTS = {
    "msub": ("sub",),
    "msup": ("sup",),
    "msubsup": ("sub", "sup"),
    "munder": ("sub",),
    "mover": ("sup",),
    "munderover": ("sub", "sup"),
}


def equation(tex: str, display: bool) -> str | None:
    """An m:oMath element, or None when the formula cannot be converted."""
    root = to_mathml(tex, display)
    try:
        return None if root is None else _argument("oMath", root)
    except (
        ValueError,
        IndexError,
        RecursionError,
    ):  # an element that Word has no form for, or one with parts missing
        return None


def _tag(name: str, content: str = "", **settings: str) -> str:
    properties = "".join(f'<m:{key} m:val="{quoted(setting)}"/>' for key, setting in settings.items())
    return f"<m:{name}>{properties and f'<m:{name}Pr>{properties}</m:{name}Pr>'}{content}</m:{name}>"


def _run(text: str, properties: str = "") -> str:
    return (
        f"<m:r>{properties and _tag('rPr', properties)}"
        '<w:rPr><w:rFonts w:ascii="Cambria Math" w:hAnsi="Cambria Math"/></w:rPr>'
        f'<m:t xml:space="preserve">{quoted(text)}</m:t></m:r>'
    )


def _words(text: str) -> str:
    return _run(text, "<m:nor/>")


def _argument(name: str, *nodes: Element) -> str:
    """One operand. LibreOffice draws an error for an empty one or a dangling operator, so pad those."""
    row = deque(item for node in nodes for item in _flattened(node))
    blank = _words("\u200b")
    before = blank * (not row or row[0].text in _INFIX - set("+−±"))
    after = blank * (bool(row) and row[-1].text in _INFIX)
    parts = []
    while row:
        is_name = len(row[0].text or "") > 1 and row[0].tag != "mtext" and str(row[0].text).isalpha()
        parts.append(_next(row))
        if is_name and row and (row[0].text or "").isalnum():  # as in "log x"
            parts.append(_words("\u2009"))
    content = before + "".join(parts) + after
    # LibreOffice pushes half a fraction to the left if it starts with plain text, unless that is bracketed.
    if name in ("num", "den") and content.startswith("<m:r><m:rPr><m:nor/>"):
        content = _tag("d", _tag("e", content), begChr="", endChr="")
    return _tag(name, content)


def _flattened(node: Element) -> list[Element]:
    if node.tag in ("math", "mrow", "mstyle", "mpadded", "mtd") and not _is_fenced(node):
        return [item for child in node for item in _flattened(child)]
    return [node]


def _is_fenced(node: Element) -> bool:
    return node.tag == "mrow" and len(node) > 1 and node[0].get("fence") == node[-1].get("fence") == "true"


def _next(row: deque[Element]) -> str:
    """Convert the row's first item, with those after it that belong to it."""
    node = row.popleft()
    if node.text in _PAIRS and row and (row[0].tag == "mtable" or row[0].get("linethickness") == "0"):
        inside = row.popleft()
        closed = bool(row) and row[0].text == _PAIRS[node.text]
        return _tag(
            "d", _argument("e", inside), begChr=node.text, endChr=str(row.popleft().text) if closed else ""
        )
    if node.text in ("(", "[") and (end := _closing(row)) is not None:
        inside_brackets = [row.popleft() for _ in range(end)]
        node = _bracketed(node, inside_brackets, row.popleft())
    scripts = dict(zip(_SCRIPTS[node.tag], node[1:], strict=True)) if node.tag in _SCRIPTS else {}
    base = (node[0] if scripts else node).text or ""
    if base not in _LARGE_OPERATORS:
        return _scripted(node, scripts) if scripts else _single(node)
    operand, depth = [], 0
    while row and (depth > 0 or row[0].text not in _END_OF_TERM):
        operand.append(row.popleft())
        depth += _opens(operand[-1])
    limits = "".join(
        _argument(name, scripts[name]) if name in scripts else _tag(name) for name in ("sub", "sup")
    )
    hidden = {f"{name}Hide": "1" for name in ("sub", "sup") if name not in scripts}
    place = "subSup" if base in _INTEGRALS else "undOvr"
    return _tag("nary", limits + _argument("e", *operand), chr=base, limLoc=place, **hidden)


def _opens(node: Element) -> int:
    """1 for an opening bracket, -1 for a closing one."""
    text = (node[0] if node.tag in _SCRIPTS else node).text
    return (text in ("(", "[")) - (text in (")", "]"))


def _closing(row: deque[Element]) -> int | None:
    depth = 0
    for index, node in enumerate(row):
        depth += _opens(node)
        if depth < 0:
            return index
    return None


def _bracketed(opening: Element, inside: list[Element], last: Element) -> Element:
    """Brackets and their content as one item, which also takes over any scripts on the closing bracket."""
    closing = last[0] if last.tag in _SCRIPTS else last
    opening.set("fence", "true")
    closing.set("fence", "true")
    group = Element("mrow")
    group.extend([opening, *inside, closing])
    if last is closing:
        return group
    last[0] = group
    return last


def _scripted(node: Element, scripts: dict[str, Element]) -> str:
    base, mark = _argument("e", node[0]), node[1].text or ""
    if node.tag == "mover" and mark in _ACCENTS:
        return _tag("acc", base, chr=_ACCENTS[mark])
    if node.tag in ("mover", "munder") and mark in _BARS:
        return _tag("bar", base, pos="top" if node.tag == "mover" else "bot")
    if node.tag in ("mover", "munder") and mark in ("⏞", "⏟"):
        sides = ("top", "bot") if node.tag == "mover" else ("bot", "top")
        return _tag("groupChr", base, chr=mark, pos=sides[0], vertJc=sides[1])
    if node.tag.startswith("msu") and node[0].text not in _LIMITS:
        name = "s" + "".join(script.title() for script in scripts)
        return _tag(name, base + "".join(_argument(*script) for script in scripts.items()))
    for script, limit in scripts.items():
        stacked = _tag("limLow" if script == "sub" else "limUpp", base + _argument("lim", limit))
        base = _tag("e", stacked)
    return stacked


def _single(node: Element) -> str:
    text = node.text or ""
    match node.tag, list(node):
        case "mtext", []:
            return _words(text)
        case "mi" | "mo" | "mn", []:
            if text.isalpha() and (len(text) > 1 or node.get("mathvariant") == "normal"):
                return _words(text)
            return _words(text) if text in _LOOSE else _run(text.replace("~", "∼"))
        case "mspace", []:
            width = node.get("width", "")
            return (
                ""
                if width.startswith(("-", "negative"))
                else _words("\u2009" if width[:2] == "0." else "\u2003")
            )
        case "mrow", [opening, *inside, closing]:
            return _tag("d", _argument("e", *inside), begChr=opening.text or "", endChr=closing.text or "")
        case "mfrac", [top, bottom]:
            bar = "noBar" if node.get("linethickness") == "0" else "bar"
            return _tag("f", _argument("num", top) + _argument("den", bottom), type=bar)
        case "msqrt", inside:
            return _tag("rad", _tag("deg") + _argument("e", *inside), degHide="1")
        case "mroot", [radicand, degree]:
            return _tag("rad", _argument("deg", degree) + _argument("e", radicand))
        case "menclose", inside if node.get("notation") == "box":
            return _tag("borderBox", _argument("e", *inside))
        case "mtable", [_, *_] as rows:
            return _matrix(rows)
    raise ValueError(node.tag)


def _matrix(rows: list[Element]) -> str:
    widest = max(rows, key=len)
    columns = "".join(
        _tag(
            "mc", count="1", mcJc=side if (side := cell.get("columnalign")) in ("left", "right") else "center"
        )
        for cell in widest
    )
    cells = (
        [_argument("e", cell) for cell in row] + [_argument("e")] * (len(widest) - len(row)) for row in rows
    )
    return _tag("m", _tag("mPr", _tag("mcs", columns)) + "".join(_tag("mr", "".join(row)) for row in cells))
