"""Markdown to Word, beside `pandoc --sandbox`: speed, lost text, leftover markup and validity.

Usage: python benchmarks/word.py DATA_FOLDER [--quick]    (--quick skips the validator, which is slow)

The expected words come from the HTML of the specs' examples and, for reports, from a stock markdown-it.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from html import unescape
from pathlib import Path
from zipfile import ZipFile

import pypandoc
from lxml import etree
from markdown_it import MarkdownIt
from openxml_audit import OpenXmlValidator

from swissknife import markdown_to_docx

WORD = re.compile(r"[A-Za-z]+|\d+|[^\W\d_]")
MARKUP = re.compile(r"\*\*|^#{1,6} |\]\(|\| ?:?--|```|<br ?/?>|\[\^\d+\]|\\[A-Za-z]{3,}|\\[()]", re.MULTILINE)
TAG = re.compile(r"<!--.*?-->|<[^>]*>", re.DOTALL)
INLINE_TAG = re.compile(r"</?(?:em|strong|del|code|sup|sub|a)\b[^>]*>")
FORMULA = re.compile(r"\\\(.*?\\\)|\\\[.*?\\\]|\$[^$\n]*[\\_^][^$\n]*\$", re.DOTALL)


def pandoc(markdown: str, path: Path) -> None:
    command = [pypandoc.get_pandoc_path(), "--sandbox", "--quiet", "-f", "gfm", "-o", str(path)]
    subprocess.run(command, input=markdown.encode(), check=True)


def shown(path: Path) -> list[tuple[str, str]]:
    """Each paragraph's style and text."""
    with ZipFile(path) as file:
        parts = [name for name in ("word/document.xml", "word/footnotes.xml") if name in file.namelist()]
        roots = [etree.fromstring(file.read(name)) for name in parts]
    return [
        (
            "".join(paragraph.xpath("*/*[local-name()='pStyle']/@*")),
            "".join(node.text or " " for node in paragraph.iter("{*}t", "{*}br", "{*}tab")),
        )
        for root in roots
        for paragraph in root.iter("{*}p")
    ]


def lost_words(html: str, path: Path) -> Counter[str]:
    """Whole words are compared. Formatting inside a word splits it in the HTML only, so it is taken out."""
    expected = unescape(TAG.sub(" ", INLINE_TAG.sub("", html)))
    text = "\n".join(line for _, line in shown(path))
    return Counter(WORD.findall(expected)) - Counter(WORD.findall(text))


def markup_left(path: Path) -> list[str]:
    return [mark for style, line in shown(path) if style != "SourceCode" for mark in MARKUP.findall(line)]


def timed(convert: Callable[[str, Path], object], texts: dict[Path, str]) -> tuple[float, float]:
    """Seconds on the clock, and of processor time with child processes."""
    clock, processor = time.perf_counter(), sum(os.times()[:4])
    for path, text in texts.items():
        convert(text, path)
    return time.perf_counter() - clock, sum(os.times()[:4]) - processor


def reports(data: Path, out: Path, validate: bool) -> None:
    stock = MarkdownIt("js-default", {"html": True})
    files = sorted((data / "reports").glob("*.md"))
    print(f"{len(files)} reports    seconds  processor  words lost  markup left  invalid files")
    for name, convert in (("swissknife", markdown_to_docx), ("pandoc", pandoc)):
        texts = {out / f"{name}-{file.stem}.docx": file.read_text(encoding="utf-8") for file in files}
        clock, processor = timed(convert, texts)
        lost = sum(
            lost_words(stock.render(FORMULA.sub(" ", text)), path).total() for path, text in texts.items()
        )
        left = sum(len(markup_left(path)) for path in texts)
        invalid = sum(not OpenXmlValidator().validate(path).is_valid for path in texts) if validate else "-"
        print(f"{name:12}{clock:9.2f}{processor:11.2f}{lost:12}{left:13}{invalid:>15}")


def specs(data: Path, out: Path) -> None:
    print("\nspec                     examples  with words lost  with markup left")
    for file in sorted((data / "spec").glob("*.json")):
        examples = json.loads(file.read_text(encoding="utf-8"))
        lost, left = [], []
        for example in examples:
            path = markdown_to_docx(example["markdown"], out / "example.docx")
            if lost_words(example["html"], path):
                lost.append(example["example"])
            literal = MARKUP.findall(unescape(example["html"]).replace("<p>", "\n"))
            if set(markup_left(path)) - set(literal):
                left.append(example["example"])
        print(f"{file.stem:25}{len(examples):8}{len(lost):17}{len(left):18}", *filter(None, [lost, left]))


def big_tables(out: Path) -> None:
    print("\ntable rows  processor seconds")
    for rows in (1000, 4000, 16000):
        body = "".join(f"| row {n} | {n * 7:,} | [link](https://example.org/{n}) |\n" for n in range(rows))
        _, processor = timed(markdown_to_docx, {out / "table.docx": f"| a | b | c |\n|-|-|-|\n{body}"})
        print(f"{rows:10}{processor:19.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        reports(Path(sys.argv[1]) / "markdown", Path(folder), "--quick" not in sys.argv)
        specs(Path(sys.argv[1]) / "markdown", Path(folder))
        big_tables(Path(folder))
