import re

import pytest
from lxml import html
from markdown_it import MarkdownIt

from swissknife.report.markdown import sanitize, to_html
from swissknife.report.markdown.nodes import plain
from swissknife.report.markdown.tree import read
from tests.report.markdown.samples import random_markdown

# A renderer that trusts everything and knows no maths or footnotes: the worst place to open report.md.
TRUSTING = MarkdownIt("js-default", {"html": True})
TRUSTING.validateLink = lambda url: True
ELEMENTS = re.compile(
    r"div|p|span|a|img|br|hr|h\d|[uo]l|li|em|strong|s|su[bp]|code|pre|blockquote|fig\w+|t(able|head|body|[rhd])"
    r"|m(ath|row|[ion]|text|space|su\w+|frac|sqrt|over|under|style|t(able|[rd]))"
)


def assert_safe(page, seed=None):
    for node in html.fromstring(f"<div>{page}</div>").iter():
        assert ELEMENTS.fullmatch(str(node.tag)), seed
        assert not any(name.startswith("on") for name in node.attrib), seed
        assert node.get("href", "#").startswith(("http://", "https://", "#", "own.png")), seed
        assert node.get("src", "own.png").startswith(("own.png", "data:image/png;")), seed


def letters(markdown, folder):
    tree = read(markdown, folder)
    text = plain(tree.blocks) + "".join(map(plain, tree.notes.values()))
    return re.findall("word|other|中文|مرحبا|claim", text)


def test_random_markdown_comes_out_safe_and_whole(folder):
    for seed in range(500):
        markdown = random_markdown(seed)
        safe = sanitize(markdown, folder)
        assert_safe(TRUSTING.render(safe), seed)
        assert_safe(to_html(markdown, folder), seed)
        assert letters(safe, folder) == letters(markdown, folder), seed


@pytest.mark.parametrize(
    "note", ["javascript:x", 'javascript:x "title"', "```\n    <script>\n\n    a\n    ```"]
)
def test_a_note_is_harmless_where_footnotes_are_unknown(note, folder):
    safe = sanitize(f"a[^1]\n\n[^1]: {note}", folder)
    assert_safe(TRUSTING.render(safe))
    assert sanitize(safe, folder) == safe


def test_an_ordinary_report_is_left_as_it_is(folder):
    report = (
        "# Title\n\nMargin was **5.3%**, *up* (see [1]) and $x^2$.[^1]\n\n"
        "1. One\n   - `a<b`\n2. Two\n\n- [x] Done\n\n> Quoted\n\n"
        "| a | b |\n| --- | --: |\n| x \\| y | -2 |\n\n"
        "```python\nprint('<b>')\n```\n\n$$\na = b\n$$\n\n![Sales](own.png)\n\nSales[^1]\n\n"
        "[^1]: [Page 2](evidence.pdf#page=2), [site](https://example.org/?a=1&b=2)\n"
    )
    assert sanitize(report, folder) == report


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("$5 to $9", r"\$5 to \$9"),
        ("<script>a()</script>", "&lt;script>a()&lt;/script>"),
        ("![Logo](https://example.org/a.png)", "[Logo](https://example.org/a.png)"),
        (
            "[a](javascript:x) [b](file:///a) [c](../private.png) [d](//example.org) [e](gone.pdf)",
            "a b c d e",
        ),
        ("[us](mailto:a@example.org)", "[us](mailto:a@example.org)"),
        (r"\(a<b\)", r"$a\lt b$"),
        (r"$\href{javascript:x}{y}$", r"`\href{javascript:x}{y}`"),
        ("m<sup>2</sup>", "m²"),
        ("**结论：**增长", "**结论：**&#22686;长"),
    ],
)
def test_sanitize(markdown, expected, folder):
    assert sanitize(markdown, folder) == expected + "\n"


def test_html_leads_from_a_reference_to_its_quote_and_has_no_dead_link(folder):
    (folder / "evidence.pdf").touch()
    markdown = "Up.[^2]\n\n[^2]: [p. 4](evidence.pdf#page=1): “It rose”"
    page = html.fromstring(to_html(markdown, folder))
    [link] = page.xpath("//a")
    assert link.get("title") == page.get_element_by_id(link.get("href")[1:]).text == "p. 4: “It rose”"


def test_html_inlines_own_pictures_and_links_its_footnotes(folder):
    page = html.fromstring(to_html("![Sales](own.png)\n\n$x^2$[^n]\n\n[^n]: Note", folder))
    assert page.xpath("//figure/img/@src")[0].startswith("data:image/png;base64,")
    assert page.xpath("//figcaption/text()") == ["Sales"]
    assert page.xpath("//math//msup")
    assert page.get_element_by_id(page.xpath("//sup/a/@href")[0][1:]).text == "Note"


def test_markup_inside_a_formula_stays_text(folder):
    assert_safe(to_html(r"$\text{<img src=x onerror=y>}$ $\text{&lt;script&gt;}$", folder))


def test_only_pictures_inside_the_folder_are_read(folder):
    private = folder.parent / "private.png"
    sources = [
        "../private.png",
        "%2e%2e/private.png",
        private.as_posix(),
        private.as_uri(),
        "evidence.pdf",
        "x" * 5000,
    ]
    assert "<img" not in to_html("\n\n".join(f"![a]({source})" for source in sources), folder)


def test_a_symbolic_link_does_not_lead_out_of_the_folder(folder):
    try:
        (folder / "link.png").symlink_to(folder.parent / "private.png")
    except OSError:
        pytest.skip("symbolic links need a privilege here")
    assert sanitize("![a](link.png)", folder) == "a\n"
