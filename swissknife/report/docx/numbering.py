"""List definitions, added beside any that a template already has."""

from docx.oxml.ns import qn

from swissknife.report.docx.ooxml import INDENT, Element, fragment, value

LEVELS = 9
_BULLETS = "•–▪"


def list_indent(depth: int) -> int:
    return INDENT * (min(depth, LEVELS - 1) + 1)


class Numbering:
    def __init__(self, root: Element) -> None:
        self._root = root
        self._first_definition = _next_id(root, "abstractNum", "abstractNumId")
        self._first_list = _next_id(root, "num", "numId")
        self._lists = [value("abstractNumId", self._first_definition)]

    def new_list(self, depth: int, start: int | None) -> str:
        """The properties for the items of one list: bullets, or numbers that count from `start`."""
        level, index = min(depth, LEVELS - 1), 0
        if start is not None:
            index = len(self._lists)
            self._lists.append(
                value("abstractNumId", self._first_definition + 1)
                + f'<w:lvlOverride w:ilvl="{level}">{value("startOverride", start)}</w:lvlOverride>'
            )
        return f"<w:numPr>{value('ilvl', level)}{value('numId', self._first_list + index)}</w:numPr>"

    def save(self) -> None:
        definitions = "".join(
            f'<w:abstractNum w:abstractNumId="{self._first_definition + ordered}">'
            f"{value('multiLevelType', 'multilevel')}"
            f"{''.join(_level(level, ordered) for level in range(LEVELS))}</w:abstractNum>"
            for ordered in (False, True)
        )
        lists = "".join(
            f'<w:num w:numId="{number}">{content}</w:num>'
            for number, content in enumerate(self._lists, self._first_list)
        )
        # The schema wants every definition before every list, so ours go between the template's two groups.
        at = sum(child.tag in (qn("w:numPicBullet"), qn("w:abstractNum")) for child in self._root)
        self._root[at:at] = fragment(definitions + lists)


def _next_id(root: Element, name: str, attribute: str) -> int:
    return 1 + max((int(node.get(qn(f"w:{attribute}"))) for node in root.findall(qn(f"w:{name}"))), default=0)


def _level(level: int, ordered: bool) -> str:
    shape, text = ("decimal", f"%{level + 1}.") if ordered else ("bullet", _BULLETS[level % len(_BULLETS)])
    return (
        f'<w:lvl w:ilvl="{level}">{value("start", 1)}{value("numFmt", shape)}{value("lvlText", text)}'
        f'{value("lvlJc", "left")}<w:pPr><w:ind w:left="{list_indent(level)}" w:hanging="{INDENT}"/></w:pPr>'
        '<w:rPr><w:rFonts w:hint="default"/></w:rPr></w:lvl>'
    )
