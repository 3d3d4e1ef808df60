"""The one Markdown dialect, and the safe ways to show it."""

from swissknife.report.markdown.dialect import parser
from swissknife.report.markdown.html import to_html
from swissknife.report.markdown.sanitize import sanitize
from swissknife.report.markdown.text import escape

__all__ = ["escape", "parser", "sanitize", "to_html"]
