"""What tags and CSS do to a page's text: raise it, strike it out, hide it or start a new page."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from cssselect import HTMLTranslator, SelectorError, parse
from lxml import etree
from lxml.html import HtmlElement

from swissknife.documents.marks import PAGE_BREAK, Look

Style = dict[str, str]

_SHORTEST_AWAITED = 1_000
_OF_TAG: dict[str, Style] = {
    **{tag: {"text-decoration": "line-through"} for tag in ("s", "del", "strike")},
    "sup": {"vertical-align": "super"},
    "sub": {"vertical-align": "sub"},
}
_OF_ATTRIBUTE = {"face": "font-family", "color": "color", "bgcolor": "background", "background": "background"}
_DECLARATION = re.compile(r"([\w-]+)\s*:\s*([^;!]*)(!\s*important)?")
_MATTERS = re.compile(
    r"display|visibility|opacity|text-decoration|vertical-align|font-size\s*:\s*0|symbol|wingdings|break-",
    re.I,
)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_ZERO = re.compile(r"0+\.?0*[a-z%]*")
_WHITE = re.compile(r"white|#fff(fff)?|rgb\(255, ?255, ?255\)")


def apply_styles(page: HtmlElement, is_whole: bool) -> None:
    """Rewrites the text with its marks. Colours count only if `is_whole`: no style sheet is elsewhere."""
    ruled = _from_sheets(page, is_whole)
    total = _length(page)

    def visit(element: HtmlElement, look: Look, has_ground: bool) -> None:
        style = _style(element, ruled.get(element, []))
        has_ground = has_ground or any(
            name.startswith("background") and not _WHITE.fullmatch(value) for name, value in style.items()
        )
        if style:
            look = _look(look, style, element)
        # A page that hides most of itself is waiting for a script to show it.
        if _is_gone(style) and element.tag != "body" and _length(element) < max(total / 2, _SHORTEST_AWAITED):
            look = replace(look, hidden=True)
        is_unseen = bool(_ZERO.fullmatch(style.get("font-size", ""))) and not len(element)
        is_unseen |= not has_ground and bool(_WHITE.fullmatch(style.get("color", ""))) and not len(element)
        if look != Look() or is_unseen:
            element.text = element.text and replace(look, hidden=look.hidden or is_unseen).on(element.text)
        if look.hidden:
            element.attrib.pop("value", None)
        for child in element:
            if child.tag not in ("script", "style", "title"):
                visit(child, look, has_ground)
            child.tail = child.tail and look.on(child.tail)
        _mark_break(element, style)

    visit(page, Look(), not is_whole)
    etree.strip_elements(page, "style", with_tail=False)
    etree.strip_tags(page, *_OF_TAG)


def _look(look: Look, style: Style, element: HtmlElement) -> Look:
    if "line-through" in style.get("text-decoration", "") + style.get("text-decoration-line", ""):
        look = replace(look, struck=True)
    # Filings raise a footnote's mark by moving it up.
    is_moved_up = style.get("position") == "relative" and re.match(
        r"-(?:[2-9]|0?\.[2-9]\d*em)", style.get("top", "")
    )
    shift = 1 if is_moved_up else {"super": 1, "sub": -1}.get(style.get("vertical-align", ""), 0)
    if shift and element.tag in ("sup", "sub", "span", "font", "a", "small"):
        look = replace(look, shift=shift)
    return replace(look, font=style.get("font-family", look.font).partition(",")[0])


def _is_gone(style: Style) -> bool:
    return (
        style.get("display") == "none" or style.get("visibility") == "hidden" or style.get("opacity") == "0"
    )


def _length(element: HtmlElement) -> int:
    texts = element.xpath(".//text()[not(parent::script or parent::style)]", smart_strings=False)
    return sum(len(text.strip()) for text in texts)


def _mark_break(element: HtmlElement, style: Style) -> None:
    sides = [name for name, value in style.items() if "break-" in name and value in ("always", "page")]
    for side in sides if element.getparent() is not None else []:
        mark = element.makeelement("p")
        mark.text = PAGE_BREAK
        (element.addprevious if side.endswith("before") else element.addnext)(mark)


def _style(element: HtmlElement, rules: list[str]) -> Style:
    style = dict(_OF_TAG.get(element.tag, {}))
    style |= {_OF_ATTRIBUTE[name]: value.lower() for name, value in element.items() if name in _OF_ATTRIBUTE}
    if element.get("hidden") not in (None, "until-found"):
        style["display"] = "none"
    declared = _DECLARATION.findall(";".join([*rules, element.get("style", "")]).lower())
    return style | {name: value.strip() for name, value, _ in sorted(declared, key=lambda d: bool(d[2]))}


def _from_sheets(page: HtmlElement, with_colours: bool) -> dict[HtmlElement, list[str]]:
    """Each element's declarations, the weakest first."""
    names = {name for value in page.xpath("//@class | //@id") for name in value.split()}
    rules = []
    for selectors, declarations in _rules(page):
        if _MATTERS.search(declarations) or (with_colours and re.search("color|background", declarations)):
            for written in selectors.split(","):
                if names.issuperset(re.findall(r"[.#]([\w-]+)", re.sub(r"\(.*?\)|\[.*?\]", "", written))):
                    with suppress(SelectorError):
                        rules += [(each, declarations) for each in parse(written) if not each.pseudo_element]
    found = defaultdict(list)
    for selector, declarations in sorted(rules, key=lambda rule: rule[0].specificity()):
        with suppress(SelectorError, etree.XPathError):
            for element in page.xpath(HTMLTranslator().selector_to_xpath(selector)):
                found[element].append(declarations)
    return found


def _rules(page: HtmlElement) -> Iterator[tuple[str, str]]:
    """Those that hold on every screen: none inside @media. A full CSS parser would double a page's time."""
    for sheet in page.xpath("//style[not(@media='print' or ancestor::noscript)]/text()"):
        opened: list[str] = []
        for text, brace in re.findall(r"([^{}]*)([{}]|\Z)", _COMMENT.sub("", sheet)):
            if brace == "{":
                opened.append(text.rpartition(";")[2])
            elif opened and (selectors := opened.pop()) and not opened:
                yield selectors, text
