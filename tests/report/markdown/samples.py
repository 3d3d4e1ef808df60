"""Random Markdown for property tests."""

import random

from swissknife.report.docx import commented

PIECES = [
    *"\n\n\n    *_`~[]()<>!|$\\#&:-+=^{}\"'.,\t",
    *["\n\n", "**", "~~", "```", "$$", "\\(", "\\)", "\\[", "\\]", "\n- ", "\n1. ", "\n> ", "\n# ", "\n    ", "\n---\n"],
    *["word", "other", "5", "中文", "。", "مرحبا", "\x00", "\x0b", "\x1b", "\ud800", "\uffff", "\ufdd0", "\ufdd1", "&#12;"],
    *["<script>", "</script>", "<b>", "</b>", "<br>", "<img src=http://example.org/i.png onerror=x>", "&lt;", "<!--"],
    *["<a href='javascript:x'>", "</a>", "<sup>", "</sup>", "[l](javascript:x)", "![i](https://example.org/i.png)"],
    *["](https://example.org)", "https://example.org/a", "www.example.org", "![fig](own.png)", "](own.png)", "[ ] "],
    *["[^1]", "\n[^1]: ", "\n[r]: file:///a\n", "[r]", "\n| a | b |\n|---|--:|\n|", "\\frac", "x^2", "\\text{"],
    commented("claim", "a | note"),
]  # fmt: skip


def random_markdown(seed):
    generator = random.Random(seed)
    return "".join(generator.choices(PIECES, k=generator.randint(1, 40)))
