import pytest

from swissknife.documents.pageless import read_pageless
from swissknife.text.page import Block
from tests.documents.html.test_html import PROSE, URL, site


def pages(html, url=None):
    return read_pageless("file", html.encode(), "html", url, None).pages


@pytest.mark.parametrize("url", [None, URL])
@pytest.mark.parametrize(
    "struck",
    [
        "<del>$95 <b>net</b></del>",
        "<span style='TEXT-DECORATION: underline line-through'>$95 net</span>",
        "<span class=was><i>$95</i> net</span>",
    ],
)
def test_struck_out_text(struck, url):
    style = "<style>/* x */ p > .was, .other { text-decoration-line: line-through }</style>"
    (page,) = pages(site(f"{PROSE}<p>The pass now costs {struck} $70 a month.</p>", style), url)
    assert Block("struck", "$95 net") in page.faithful.blocks
    assert "The pass now costs $70 a month." in page.text and "95" not in page.text


@pytest.mark.parametrize(
    "hiding",
    ["hidden", "class=off", "style='visibility:hidden'", "style='font-size:0px'", "style='color:#FFF'"],
)
def test_hidden_text_is_left_out(hiding):
    (page,) = pages(f"<style>.off {{display: none}}</style><p>Shown <span {hiding}>secret</span>")
    assert (page.faithful.markdown(), page.left_out) == ("Shown", ["hidden text"])


@pytest.mark.parametrize(
    "html",
    [
        "<style>.tab.on {display: block} .tab {display: none}</style><p class='tab on'>Shown",
        "<style>@media print { p {display: none} } p:hover, p::after {display: none}</style><p>Shown",
        "<body style='display: none'><p>Shown",
        "<div style='background: navy'><p style='color: white'>Shown",
        "<div style='font-size: 0'><p style='font-size: 0.9em'>Shown",
    ],
)
def test_what_a_browser_shows_is_kept(html):
    assert [page.text for page in pages(html)] == ["Shown"]


@pytest.mark.parametrize("url", [None, URL])
def test_a_filing_keeps_its_pages_and_tables(url):
    table = (
        "<p>(In millions)</p><table><tr><td><td colspan=7>Year ended June 30<tr><td><td colspan=3>2022<td>"
        "<td colspan=3>2021<tr><td>Loss<span style='position:relative;top:-3.5pt'>1</span>"
        "<td>$<td>(1,200<td>)<td><td>$<td>300<td></table>"
    )
    sheets = ["<p>Cover</p>", *(f"{PROSE}{table}<div>{number}</div>" for number in (1, 2, 3))]
    read = pages("<hr style='page-break-after:always'>".join(sheets), url)
    assert [page.label for page in read] == ["", "1", "2", "3"]
    (table,) = read[2].faithful.tables
    assert (table.unit, table.body) == ("(In millions)", (("Loss¹", "$(1,200)", "$300"),))
    assert table.column_headers == ("", "Year ended June 30 2022", "Year ended June 30 2021")
