"""Inline rules: bare addresses, maths beside money, emphasis in Chinese, HTML tags."""

import re

from markdown_it.common.utils import isMdAsciiPunct, isPunctChar, unescapeAll
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.rules_inline import emphasis as strict_emphasis

from swissknife.text.language import CJK

_STOP = re.compile(r"[\n!$&*<\[\\\]_`~]|https?://|www\.")
_ADDRESS = re.compile(
    r"(?:https?://|www\.)[A-Za-z0-9][A-Za-z0-9.:@_-]*"
    r"(?:[/?#](?:[^\s<>\[\]()\"`\\|*\u2018-\u201f\u3000-\u303f\uff00-\uff65\u060c\u061b]"
    r"|\([\w%.,:+-]*\))*)?"
)
# Every repeat is bounded or stops at the next opener, so a page of openers costs no more than its length.
_FORMULA = re.compile(
    r"\$\$(?P<display>[^$]+)\$\$"
    r"|\$(?P<dollars>(?![\s$])(?:[^$\\\n`]|\\.){1,1000}+)(?<!\s)\$"
    r"|\\\((?P<round>(?:[^\\]|\\[^()])++)\\\)"
    r"|\\\[(?P<square>(?:[^\\]|\\[^\[\]])++)\\\]"
)
_TEX = re.compile(r"\\[A-Za-z]|[_^]")
_MARKDOWN = re.compile(r"`|\[\^|://|\]\([\w#/-]+\.\w|(?<!\\)\$")
_ESCAPED_MARK = re.compile(r"\\[^A-Za-z]")
_PROSE = re.compile(rf"[{CJK}]|\[[@^]|\]\(|\*\*|[^\W\d_]{{2}} [^\W\d_]{{2}}")
_AMOUNT = re.compile(r"[\d.,][^=]*[^\w)}]|[\d.,]+ ?[^\W\d_]{2,}.*|[\d.,]+\S{0,2} [^\W\d_]{2,}.*|[^\w\\].*")
# What stands between escaped parentheses, or between price bands as in "$$ to $$$".
_NO_FORMULA = re.compile(r"\s*[^\W\d_]{3,}\s*| (?:to|or) |\d{4}|[^=]*[,/–-]\s*|\d[\d.,]* \w+ ")
_WIDE = re.compile(f"[{CJK}]")
_FOOTNOTE = re.compile(r"\[\^([^\s\[\]]+)\]")
_TAG = re.compile(
    r"""<(/?)([A-Za-z][A-Za-z0-9]*)((?:\s+[\w:-]+(?:\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+))?)*+)\s*/?>"""
)
_HTML_COMMENT = re.compile(r"<!--(?!-?>)(?:(?!--).)*+-->", re.DOTALL)
_CLOSING_TAG = re.compile(r"</([A-Za-z][A-Za-z0-9]*)\s*>")
_ATTRIBUTE = re.compile(r"""\s(href|src|alt)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))""", re.IGNORECASE)

# What each HTML element means here. Any other, such as <script> or List<String>, is text.
TAGS = {
    **dict.fromkeys(["b", "strong", "h1", "h2", "h3", "h4", "h5", "h6", "summary", "th"], "strong"),
    **dict.fromkeys(["i", "em", "cite"], "em"),
    **dict.fromkeys(["s", "del", "strike"], "s"),
    **dict.fromkeys(["span", "u", "ins", "mark", "small", "font", "abbr", "code", "kbd", "td"], ""),
    **dict.fromkeys(["p", "div", "center", "details", "blockquote", "pre", "ul", "ol", "li"], ""),
    **dict.fromkeys(["table", "thead", "tbody", "tr", "caption", "figure", "figcaption", "br", "hr"], ""),
    **{"sup": "sup", "sub": "sub", "a": "link", "img": "image"},
}


def text(state: StateInline, silent: bool, limit: int | None = None) -> bool:
    stop = _STOP.search(state.src, state.pos, limit or state.posMax)
    end = stop.start() if stop else limit or state.posMax
    if end == state.pos:
        return False
    if not silent:
        if len(state.pending) > 1000:  # adding to a long string again and again is quadratic
            state.pushPending()
        state.pending += state.src[state.pos : end]
    state.pos = end
    return True


def address(state: StateInline, silent: bool) -> bool:
    match = _ADDRESS.match(state.src, state.pos, state.posMax)
    if not match or silent or state.linkLevel:
        return False
    shown = match[0].rstrip(".,:;!?'_~")
    href = shown if "://" in shown[:8] else f"http://{shown}"
    opening = state.push("link_open", "a", 1)
    opening.attrs, opening.markup, opening.info = {"href": state.md.normalizeLink(href)}, "linkify", "auto"
    state.push("text", "", 0).content = shown
    state.push("link_close", "a", -1).markup = "linkify"
    state.pos += len(shown)
    return True


def is_bracketed_formula(source: str) -> bool:
    """Whether \\[source\\] is TeX. Otherwise it is a pair of escaped brackets, as in \\[1\\]."""
    return (source[:1].isspace() or _has_tex(source)) and not _MARKDOWN.search(source)


def _has_tex(source: str) -> bool:
    return bool(_TEX.search(_ESCAPED_MARK.sub("", source)))


def _is_dollar_formula(source: str, before: str, after: str) -> bool:
    """Whether $source$ is TeX. Otherwise it lies between two prices, as in "US$5, or 7 CA$"."""
    if before.isascii() and before.isalnum() and not re.match(r"[\\^_]", source):
        return False
    if re.search(r"\\[A-Za-z%]|[_^]\{", source):
        return True
    if _PROSE.search(source) or (after.isascii() and after.isalnum()):
        return False
    return not _AMOUNT.fullmatch(source) or bool(re.fullmatch(r"[-+<>(\[|^_].*[\w)\]|]", source))


def formula(state: StateInline, silent: bool) -> bool:
    match = _FORMULA.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    kind = str(match.lastgroup)
    source = match[kind]
    if kind == "dollars":
        after = state.src[match.end() : match.end() + 1]
        is_formula = _is_dollar_formula(source, state.src[state.pos - 1 : state.pos], after)
    elif kind == "square":
        is_formula = is_bracketed_formula(source)
    else:
        is_formula = _has_tex(source) or not (_PROSE.search(source) or _NO_FORMULA.fullmatch(source))
    if not is_formula or not source.strip():
        return False
    if not silent:
        token = state.push("math_inline", "math", 0)
        token.content, token.markup = source.strip(), "$$" if kind in ("display", "square") else "$"
    state.pos = match.end()
    return True


def is_punctuation(character: str) -> bool:
    return isMdAsciiPunct(ord(character)) or isPunctChar(character)


def emphasis(state: StateInline, silent: bool) -> bool:
    """Emphasis that also opens and closes at punctuation in scripts without spaces."""
    start, known = state.pos, len(state.delimiters)
    if not strict_emphasis.tokenize(state, silent):
        return False
    before = state.src[start - 1] if start else " "
    after = state.src[state.pos] if state.pos < state.posMax else " "
    if state.src[start] == "*" and _WIDE.search(before + after):
        for delimiter in state.delimiters[known:]:
            delimiter.open |= is_punctuation(after)
            delimiter.close |= is_punctuation(before)
    return True


def footnote(state: StateInline, silent: bool) -> bool:
    """A footnote reference. A number that has no note is a plain citation, [3]."""
    match = _FOOTNOTE.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    defined = f":{match[1]}" in state.env.get("footnotes", {}).get("refs", {})
    # While a link's or image's text is being measured, a nested bracket pair must not look like a link.
    if silent or not (defined or (match[1].isdigit() and not state.src.startswith("(", match.end()))):
        return False
    if defined:
        state.push("footnote_ref", "", 0).meta = {"label": match[1]}
    else:
        state.pending += f"[{match[1]}]"
    state.pos = match.end()
    return True


def tag(state: StateInline, silent: bool) -> bool:
    """A formatting element. One that the document never closes is being talked about, so it is text."""
    if hidden := _HTML_COMMENT.match(state.src, state.pos, state.posMax):
        state.pos = hidden.end()
        return True
    match = _TAG.match(state.src, state.pos, state.posMax)
    if not match or (name := match[2].lower()) not in TAGS:
        return False
    if name not in ("br", "hr", "img") and name not in state.env.get("closed_tags", ()):
        return False
    if not silent:
        token = state.push("tag", name, 0)
        token.markup = match[1]
        token.attrs = {
            key.lower(): unescapeAll("".join(value)) for key, *value in _ATTRIBUTE.findall(match[3])
        }
    state.pos = match.end()
    return True


def note_closed_tags(state: StateCore) -> None:
    state.env["closed_tags"] = {name.lower() for name in _CLOSING_TAG.findall(state.src)}
