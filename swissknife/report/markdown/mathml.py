"""TeX to MathML that holds nothing but maths."""

import re
from html import unescape
from itertools import accumulate
from xml.etree.ElementTree import Element

from swissknife.report.markdown.text import printable

LONGEST_FORMULA = 4000
_DEEPEST = 20

_ALIGNED = re.compile(r"\\(begin|end)\{(?:aligned|align\*?|split|gather(?:ed|\*)?|eqnarray\*?)\}")
_NOT_CONTENT = re.compile(r"\\(?:begin|end)\{equation\*?\}|\\label\{[^{}]*\}|\\nonumber|\\notag")
# Commands that reach outside the formula in MathJax, or whose expansion has no bound.
ACTIVE_COMMAND = re.compile(
    r"\\(?:href|url|style|class|cssId|data|html\w*|require|includegraphics|mmlToken|unicode"
    r"|[egx]?def|let|(?:re)?new(?:command|environment))(?![A-Za-z])"
)
_ATTRIBUTES = re.compile(
    r"xmlns|display(style)?|mathvariant|stretchy|fence|form|accent(under)?|linethickness|columnalign"
    r"|movablelimits|notation|width|[lr]space|(min|max)size|scriptlevel"
)


def to_mathml(tex: str, display: bool) -> Element | None:
    """The formula as MathML, or None when any part of it is not understood."""
    if len(tex) > LONGEST_FORMULA or ACTIVE_COMMAND.search(tex):
        return None
    bare = re.sub(r"\\.", "", tex)
    depths = list(accumulate((mark == "{") - (mark == "}") for mark in bare))
    if any(depths[-1:]) or not all(0 <= depth <= _DEEPEST for depth in depths):
        return None
    from latex2mathml.converter import convert_to_element

    tex = _NOT_CONTENT.sub("", tex)
    tex = _ALIGNED.sub(lambda match: r"\begin{array}{rl}" if match[1] == "begin" else r"\end{array}", tex)
    if "\\\\" in tex and "\\begin" not in tex:
        tex = rf"\begin{{array}}{{c}}{tex}\end{{array}}"
    tex = re.sub(r"\\(arg(?:max|min)?|sgn)(?![A-Za-z])", r"\\operatorname{\1}", tex)
    # In TeX a bare % hides the rest of the line. In a report it is a percentage.
    tex = re.sub(r"(?<!\\)%", r"\\%", tex)
    try:
        root = convert_to_element(tex, display="block" if display else "inline")
    except Exception:  # its errors share no base class, and bad input also raises built-in ones
        return None
    for element in root.iter():
        element.attrib = {key: value for key, value in element.attrib.items() if _ATTRIBUTES.fullmatch(key)}
        if element.text:
            element.text = re.sub(r"\\([%&$#_])", r"\1", printable(unescape(element.text)))
            if re.search(r"\\[A-Za-z]", element.text):
                return None
    return root if "".join(root.itertext()).strip() else None
