"""Random Markdown for property tests."""

import random

PIECES = [
    *"\n\n\n    *_`~[]()<>!|$\\#&:-+=^{}\"'.,\t",
    *["\n\n", "**", "~~", "```", "$$", "\\(", "\\)", "\\[", "\\]", "\\frac", "x^2", "\\text{"],
    *["\n- ", "\n1. ", "\n> ", "\n# ", "\n    ", "\n---\n", "[ ] ", "\n| a | b |\n|---|--:|\n|"],
    *["word", "other", "5", "中文", "。", "مرحبا"],
    *["\x00", "\x0b", "\x1b", "\ud800", "\uffff", "\ufdd0", "\ufdd1", "&#12;", "&#10;", "&lt;"],
    *["<script>", "</script>", "<b>", "</b>", "<br>", "<sup>", "</sup>", "<!--", "</a>"],
    *["<img src=http://example.org/i.png onerror=x>", "<a href='javascript:x'>", "[l](javascript:x)"],
    *["![i](https://example.org/i.png)", "](https://example.org)", "![fig](own.png)", "](own.png)"],
    *["https://example.org/a", "www.example.org", "[^1]", "\n[^1]: ", "\n[r]: file:///a\n", "[r]"],
]


def random_markdown(seed):
    generator = random.Random(seed)
    return "".join(generator.choices(PIECES, k=generator.randint(1, 40)))
