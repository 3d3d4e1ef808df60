"""GitHub's Markdown with footnotes and maths, read the way that its writers meant it."""

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from mdit_py_plugins.footnote import footnote_plugin

from swissknife.report.markdown import block_rules, inline_rules
from swissknife.report.markdown.text import printable


def parser() -> MarkdownIt:
    """A new parser. Its tokens are markdown-it's, plus math_inline, math_block and tag."""
    md = MarkdownIt("commonmark", {"html": False, "maxNesting": block_rules.DEEPEST + 10})
    md.enable(["table", "strikethrough"])
    md.use(footnote_plugin, inline=False, move_to_end=False)
    md.core.ruler.before("normalize", "printable", _drop_unprintable)
    md.core.ruler.before("block", "closed_tags", inline_rules.note_closed_tags)

    interrupts = ["paragraph", "reference", "blockquote", "list"]
    md.block.ruler.before("table", "too_deep", block_rules.too_deep)
    md.block.ruler.before("table", "math_block", block_rules.formula, {"alt": interrupts})
    md.block.ruler.at("table", block_rules.table, {"alt": ["paragraph", "reference"]})
    md.block.ruler.at("fence", block_rules.fence, {"alt": interrupts})

    md.inline.ruler.at("text", inline_rules.text)
    md.inline.ruler.after("text", "address", inline_rules.address)
    md.inline.ruler.before("escape", "math_inline", inline_rules.formula)
    md.inline.ruler.at("emphasis", inline_rules.emphasis)
    md.inline.ruler.disable("footnote_ref")
    md.inline.ruler.before("link", "footnote", inline_rules.footnote)
    md.inline.ruler.at("html_inline", inline_rules.tag)
    return md


def _drop_unprintable(state: StateCore) -> None:
    state.src = printable(state.src)
