import random
import re
import unicodedata

import pytest

from swissknife.documents.html import read_html
from swissknife.errors import SourceError
from swissknife.text.page import Block

URL = "https://example.org/news/harbour"
PROSE = "".join(
    f"<p>In week {week} the harbour handled more ships than its planners had expected, and the pilots "
    f"worked through the night to bring in vessel number {week * 7}.</p>"
    for week in range(1, 7)
)
MENU = "<nav><a href='/'>Front page</a><a href='../sport?day=1&amp;x=2#top'>Sport</a></nav>"
TAGS = "table tr td td th caption ul ol li p div b sup pre h2 blockquote br a label x:y form dl dd"
TABLE = "<table><tr><th>Year</th><th>Ships</th></tr><tr><td>2021</td><td>1,204</td></tr></table>"
GRID = "| Year | Ships |\n|---|---|\n| 2021 | 1,204 |"


def site(body, head="", after=""):
    return (
        f"<html><head><title>Harbour news</title>{head}</head><body>{MENU}<article>{body}</article>"
        f"{after}<footer>All rights reserved</footer></body></html>"
    )


def fetched(html):
    return read_html(html.encode(), URL)


def local(html):
    return read_html(html.encode()).markdown


def test_an_article_comes_without_the_rest_of_the_site():
    head = (
        "<meta name=author content='Ada Lovelace'><meta property=article:published_time content=2021-03-04>"
    )
    article = fetched(site(f"<h2>Traffic</h2>{PROSE}", head, "<div id=comments><p>First!</p></div>"))
    assert article.markdown.startswith("## Traffic\n\nIn week 1")
    assert article.markdown.endswith("number 42.")
    assert (article.title, article.author, article.date) == ("Harbour news", "Ada Lovelace", "2021-03-04")


def test_a_copyright_year_is_not_a_date():
    assert fetched(site(PROSE, after="<p>© 2020</p>")).date == ""


def test_links_are_absolute_distinct_and_on_the_web():
    links = (
        "<a href=' a.pdf '>a</a><a href=a.pdf#p2>b</a><a href='javascript:go()'>c</a><a href='http://['>d</a>"
    )
    assert fetched(site(PROSE + links)).links == (
        "https://example.org/",
        "https://example.org/sport?day=1&x=2",
        "https://example.org/news/a.pdf",
    )
    assert fetched("<base href='/docs/'><a href=b>b</a>").links == ("https://example.org/docs/b",)
    assert read_html(b"<a href=b>b</a><a href='http://a.org/c'>c</a>").links == ("http://a.org/c",)


@pytest.mark.parametrize(
    "wrapper", ["{}", "<figure>{}</figure>", "<ul><li>See {}</li></ul>", "<form>{}</form>"]
)
def test_an_articles_table_is_kept_once(wrapper):
    markdown = fetched(site(PROSE + wrapper.format(TABLE) + "<p>The end of the story is near.</p>")).markdown
    assert GRID in markdown
    assert markdown.count("1,204") == 1
    assert "block" not in markdown


def test_figures_beside_the_article_are_kept_but_not_a_sidebars():
    assert GRID in fetched(site(PROSE, after=f"<div>{TABLE}</div>")).markdown
    assert GRID not in fetched(site(PROSE, after=f"<aside>{TABLE}</aside>")).markdown


def test_code_keeps_its_lines():
    blocks = fetched(site(PROSE + "<pre>if a:<br>    b = '```'</pre>")).blocks
    assert blocks[-1] == Block("code", "if a:\n    b = '```'")


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (
            "<tr><th rowspan=2>Port<th colspan=2>Ships<tr><th>2021<th>2022<tr><td>A|B<td><td>5",
            ["| Port | Ships 2021 | Ships 2022 |", "| A\\|B |  | 5 |"],
        ),
        (
            "<tr><td><td colspan=3>2022<td>&nbsp;<td colspan=3>2021"
            "<tr><td>Loss<td>$<td>(1,200<td>)<td><td>$<td>300<td>"
            "<tr><td>Rate<td colspan=2>4.5<td>%<td><td colspan=2>3<td>%",
            ["|  | 2022 | 2021 |", "| Loss | $(1,200) | $300 |", "| Rate | 4.5% | 3% |"],
        ),
        (
            "<tr><th>Port<th>Year<tr><td rowspan=2>Oslo<td><p>20</p><p>21</p><tr><td>2022",
            ["| Port | Year |", "| Oslo | 20 21 |", "| Oslo | 2022 |"],
        ),
        ("<tr><td>a<td colspan=999999999>b<tr><td rowspan=x>c<td>d", ["| a | b |", "| c | d |"]),
    ],
)
def test_cells_stay_under_their_headings(rows, expected):
    lines = local(f"<table>{rows}</table>").split("\n")
    assert [lines[0], *lines[2:]] == expected


def test_a_layout_table_gives_way_to_what_it_holds():
    assert local(f"<table><tr><td><h1>Top</h1><td>{TABLE}<tr><td>a<td>b</table>") == f"# Top\n\n{GRID}\n\na b"


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("Call Bo", "Call Bo"),
        ("<table><caption>a</caption><tr><td><td>b<tr><td><td>c</table>", "a\n\nb\n\nc"),
        ("<nav>a</nav><div class=comment>b</div><footer>c</footer>", "a\n\nb\n\nc"),
        ("<p>a</p></body></html><p>b</p>", "a\n\nb"),
        ("<title>T</title><style>p{}</style><script>x()</script><!-- c --><p>a\x01b&#2;c", "a b c"),
        ("<?xml version='1.0' encoding='utf-8'?><html><head><title/></head><body>é</body></html>", "é"),
        ("<ix:header>id</ix:header><p>Sales <ix:nonFraction>1</ix:nonFraction>2<o:p></o:p>", "Sales 12"),
        ("<p>10<sup>6</sup> on the 1<sup>st</sup>, a_b *c*", "10⁶ on the 1st, a_b *c*"),
        ("<p># no heading<br>second", "# no heading\nsecond"),
        ("<ol start=9><li>a<li>b</ol><blockquote>c</blockquote>", "9. a\n10. b\n\nc"),
        ("<p>Name<input value=Bo><input type=password value=x>", "Name Bo"),
        ("<p>Subscribe to continue reading.", "Subscribe to continue reading."),
    ],
)
def test_nothing_is_lost_from_the_users_own_file(html, markdown):
    assert local(html) == markdown


def test_thousands_of_unclosed_tags_lose_nothing():
    markdown = local("".join(f"<div><font>w{n}" for n in range(3000)) + TABLE)
    assert markdown.split()[:3000] == [f"w{n}" for n in range(3000)]
    assert GRID in markdown


@pytest.mark.parametrize("seed", range(10))
def test_every_word_of_tag_soup_survives(seed):
    chance = random.Random(seed)
    tags = TAGS.split()
    spans = ["", "", " colspan=2", " rowspan=3"]
    for _ in range(40):
        pieces = [
            f"<{chance.choice(['', '', '/'])}{chance.choice(tags)}{chance.choice(spans)}>" for _ in range(90)
        ]
        words = {f"w{n}w" for n in range(30)}
        html = "".join(chance.sample([*pieces, *sorted(words)], 120))
        assert set(re.findall(r"w\d+w", unicodedata.normalize("NFKC", local(html)))) == words, html
        assert "block" not in fetched(site(PROSE + html)).markdown, html


@pytest.mark.parametrize(
    ("text", "encoding", "head", "charset"),
    [
        ("Größe – 5 €", "cp1252", "<meta charset=iso-8859-1>", None),
        ("Größe – 5 €", "utf-8", "", None),
        ("Größe – 5 €", "utf-16", "", None),
        ("Größe – 5 €", "utf-8-sig", "<meta charset=iso-8859-1>", "nonsense"),
        ("Die Größe der Häfen wächst für alle", "cp1252", "", None),
        ("Порт принял больше судов", "cp1251", "<meta charset=utf-8>", "windows-1251"),
        (
            "港口的船只增加了",
            "gbk",
            "<meta http-equiv=Content-Type content='text/html; charset=gb2312'>",
            None,
        ),
    ],
)
def test_encodings(text, encoding, head, charset):
    assert read_html(site(text, head).encode(encoding), URL, charset).markdown == text


PAID = '<script type="application/ld+json">{"isAccessibleForFree": false}</script>'


@pytest.mark.parametrize(
    ("html", "cause"),
    [
        (site("<p>The harbour grew.</p><div class=gate>Subscribe now to continue reading.</div>"), "paywall"),
        (site("<p>Der Hafen wächst.</p>", PAID), "paywall"),
        ("<noscript>You need to enable JavaScript to run this app.</noscript><div id=x></div>", "JavaScript"),
        (f"{MENU}<div id=root></div><script src=app.js></script>", "JavaScript"),
        ("<div>Loading...</div><script src=app.js></script>", "JavaScript"),
        ("<h1>Checking your browser before you go on</h1>", "robot check"),
        ("<html><body> </body></html>", "empty"),
        ("", "empty"),
    ],
)
def test_a_page_without_content_names_the_cause(html, cause):
    with pytest.raises(SourceError, match=cause):
        fetched(html)


def test_a_long_opening_is_kept_and_marked():
    assert fetched(site(PROSE, PAID)).markdown.endswith("42.\n\n[Paywall: the rest may be missing.]")
    assert "Paywall" not in fetched(site(PROSE + PROSE.replace("week", "month"), PAID)).markdown


def test_a_short_page_is_not_mistaken_for_a_barrier():
    extras = "<script src=count.js></script><aside>Subscribe to our newsletter</aside>"
    assert fetched(site("<p>Closed on Monday.</p>", after=extras)).markdown == "Closed on Monday."


def test_a_huge_page_is_read_whole_without_trafilatura(monkeypatch):
    monkeypatch.setattr("swissknife.documents.html.article.MAX_ELEMENTS", 5)
    monkeypatch.setattr("swissknife.documents.html.article.bare_extraction", None)
    article = fetched(site(PROSE + TABLE))
    assert article.markdown.startswith("In week 1") and article.markdown.endswith(GRID)
    assert article.title == "Harbour news"


def test_too_many_tags_are_refused(monkeypatch):
    monkeypatch.setattr("swissknife.documents.html.tree.MAX_ELEMENTS", 100)
    with pytest.raises(SourceError, match="too many"):
        local("<p>a" * 200)
