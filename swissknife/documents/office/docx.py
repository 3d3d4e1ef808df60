"""A .docx with each run rewritten as the page shows it, since anydoc reads only the characters typed."""

import re
from copy import deepcopy
from functools import cache

from swissknife.documents import marks
from swissknife.documents.office.package import Element, Package, attributes, is_on, local, settings

Settings = dict[str, dict[str, str]]

_PAGE_FIELD = re.compile(r"\s*(?:NUM|SECTION)?PAGES?\b")


def as_shown(package: Package, main: str) -> bytes:
    notes = [package.first(main, kind) for kind in ("/footnotes", "/endnotes")]
    parts = {part: package.xml(part) for part in (main, *notes) if part}
    rewriter = _Rewriter(package, main, parts[main])
    for part in parts.values():
        rewriter.rewrite(part)
    rewriter.add_margins(parts[main])
    return package.with_parts(parts)


class _Rewriter:
    def __init__(self, package: Package, main: str, document: Element) -> None:
        self._package, self._related = package, package.related(main)
        styles = package.xml(package.first(main, "/styles")).iter("{*}style")
        self._styles = {attributes(style).get("styleId"): style for style in styles}
        self._of_style = cache(self._inherited)
        comments = package.xml(package.first(main, "/comments"))
        self._comments = {attributes(comment).get("id"): comment for comment in comments}
        self._ticks = _tick_bullets(package.xml(package.first(main, "/numbering")))
        self._has_ground = bool(document.xpath("*[local-name()='background'] | //*[@behindDoc='1']"))

    def rewrite(self, part: Element) -> None:
        for deleted in list(part.iterfind(".//{*}tr/{*}trPr/{*}del/../..")):
            deleted.getparent().remove(deleted)
        for named in list(part.iterfind(".//{*}p/{*}pPr/{*}pStyle")):
            # anydoc overlooks the level at which a style is numbered.
            style = self._styles.get(attributes(named).get("val"), named)
            numbering = style.find("{*}pPr/{*}numPr")
            if {"ilvl", "numId"} <= settings(numbering).keys() and "numPr" not in settings(named.getparent()):
                named.addnext(deepcopy(numbering))
        for paragraph in list(part.iterfind(".//{*}p/{*}pPr/..")) if self._ticks else ():
            own = paragraph.find("{*}pPr")
            style = self._styles.get(settings(own).get("pStyle", {}).get("val"), own)
            listed = settings(style.find(".//{*}numPr")) | settings(own.find("{*}numPr"))
            level = (listed.get("numId", {}).get("val"), listed.get("ilvl", {}).get("val", "0"))
            if level in self._ticks:
                own.addnext(_run(paragraph, f"{self._ticks[level]} "))
        for run in [run for run in part.iter("{*}r") if "wordprocessingml" in run.tag]:
            look = self._look(run)
            for child in run:
                if (text := self._shown(child, look)) is not None:
                    if local(child.tag) == "fldChar":
                        child.addprevious(child := run.makeelement(child.tag))
                    _make_text(child, text)

    def add_margins(self, document: Element) -> None:
        """Puts each section's headers and footers before its first paragraph."""
        body = document.find("{*}body")
        start, held = body[0] if len(body) else None, {}
        for section in body.findall("{*}p/{*}pPr/{*}sectPr") + body.findall("{*}sectPr"):
            for link in section.iterchildren("{*}headerReference", "{*}footerReference"):
                kind = attributes(link).get("type")
                if kind != "first" or is_on(settings(section).get("titlePg")):
                    margin = self._package.xml(self._related.get(attributes(link)["id"], ""))
                    held[link.tag, kind] = self._words(margin)
            if start is not None and any(held.values()):
                start.addprevious(paragraph := body.makeelement(body.tag.replace("}body", "}p")))
                paragraph.append(
                    _run(body, "".join(marks.aside(marks.MARGIN, words) for words in held.values()))
                )
            start = next((paragraph.getnext() for paragraph in section.iterancestors("{*}p")), None)

    def _shown(self, child: Element, look: marks.Look) -> str | None:
        name, given = local(child.tag), attributes(child)
        if name == "t":
            text = look.on(child.text or "")
            return None if text == child.text else text
        if name == "sym":
            sign = marks.Look(font=given.get("font", "")).on(chr(int(given.get("char", "FFFD"), 16)))
            return marks.Look(look.shift, look.struck, look.hidden).on(sign)
        if name == "noBreakHyphen":
            return look.on("-")
        if name == "commentReference" and (comment := self._comments.pop(given.get("id"), None)) is not None:
            return marks.aside("Comment", self._words(comment))
        if name == "fldChar" and (box := settings(child.find("{*}ffData/{*}checkBox"))):
            return look.on(marks.BOXES[is_on(box.get("checked", box.get("default")))])
        if name == "fldChar" and (menu := child.find("{*}ffData/{*}ddList")) is not None:
            entries = [attributes(entry)["val"] for entry in menu.iter("{*}listEntry")]
            return look.on("".join(entries[int(settings(menu).get("result", {}).get("val", 0)) :][:1]))
        return None

    def _words(self, part: Element) -> str:
        """The text of a comment, a header or a footer, without its page numbers."""
        self.rewrite(part)
        pieces, is_page_number = [], False
        for element in part.iter("{*}t", "{*}p", "{*}tab", "{*}ptab", "{*}br", "{*}instrText", "{*}fldChar"):
            name = local(element.tag)
            if name == "instrText" and _PAGE_FIELD.match(element.text or ""):
                is_page_number = True
            elif attributes(element).get("fldCharType") == "end":
                is_page_number = False
            elif name == "t" and not is_page_number:
                above = list(element.iterancestors("{*}Fallback", "{*}moveFrom", "{*}fldSimple"))
                if not any(_PAGE_FIELD.match(attributes(each).get("instr", "PAGE")) for each in above):
                    pieces.append(element.text or "")
            elif name in ("p", "tab", "ptab", "br"):
                pieces.append(" ")
        return "".join(pieces).strip()

    def _look(self, run: Element) -> marks.Look:
        own = settings(run.find("{*}rPr"))
        paragraph = next((settings(above.find("{*}pPr")) for above in run.iterancestors("{*}p")), {})
        styles = (paragraph.get("pStyle", {}).get("val"), own.get("rStyle", {}).get("val"))
        look = self._of_style(styles[0]) | self._of_style(styles[1]) | own
        value = {name: setting.get("val", "") for name, setting in look.items()}
        # Text that is merely moved up a little is being lined up with something.
        moved = int(value["position"]) >= 4 if value.get("position", "").isdecimal() else 0
        is_white = value.get("color", "").upper() == "FFFFFF" and not self._is_on_ground(
            run, look | paragraph
        )
        fonts = look.get("rFonts", {})
        return marks.Look(
            shift={"superscript": 1, "subscript": -1}.get(value.get("vertAlign", ""), moved),
            struck=is_on(look.get("strike")) or is_on(look.get("dstrike")),
            hidden=is_on(look.get("vanish")) or is_white or value.get("sz") in ("1", "2"),
            font=fonts.get("ascii", fonts.get("hAnsi", "")),
        )

    def _is_on_ground(self, run: Element, look: Settings) -> bool:
        """Whether there may be a colour behind it."""
        is_filled = look.get("shd", {}).get("fill", "auto").upper() not in ("AUTO", "FFFFFF")
        is_boxed = next(run.iterancestors("{*}tc", "{*}txbxContent", "{*}hdr", "{*}ftr"), None) is not None
        return self._has_ground or is_filled or is_boxed or is_on(look.get("highlight"))

    def _inherited(self, id: str | None) -> Settings:
        look: Settings = {}
        seen = set()
        while id and id in self._styles and id not in seen:
            seen.add(id)
            style = self._styles[id]
            shading = {name: value for name, value in settings(style.find("{*}pPr")).items() if name == "shd"}
            look = shading | settings(style.find("{*}rPr")) | look
            id = settings(style).get("basedOn", {}).get("val")
        return look


def _tick_bullets(numbering: Element) -> dict[tuple[str | None, str], str]:
    """The lists and levels whose bullet is a checkbox, which anydoc takes for any other bullet."""
    designs = {attributes(each)["abstractNumId"]: each for each in numbering.iterfind("{*}abstractNum")}
    bullets: dict[tuple[str | None, str], str] = {}
    for listed in numbering.iterfind("{*}num"):
        design = designs.get(settings(listed).get("abstractNumId", {}).get("val", ""), listed)
        for level in (*design.iter("{*}lvl"), *listed.iter("{*}lvl")):
            look = marks.Look(font=attributes(level.find("{*}rPr/{*}rFonts")).get("ascii", ""))
            bullet = look.on(settings(level).get("lvlText", {}).get("val", ""))
            bullets[attributes(listed).get("numId"), attributes(level).get("ilvl", "0")] = bullet
    return {level: bullet for level, bullet in bullets.items() if bullet in set("☐☑☒✓✗")}


def _run(beside: Element, text: str) -> Element:
    run = beside.makeelement(beside.tag.removesuffix(local(beside.tag)) + "r")
    run.append(beside.makeelement(beside.tag))
    _make_text(run[0], text)
    return run


def _make_text(element: Element, text: str) -> None:
    element.clear()
    element.tag = element.tag.removesuffix(local(element.tag)) + "t"
    element.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
    element.text = text
