import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from swissknife.library.search import Index
from swissknife.library.source import Heading, Passage, Source
from swissknife.settings import Settings

FILLER = [
    "The harbour authority met twice.\nMembers discussed dredging.",
    "Rainfall was ordinary.\nThe orchards gave a fair crop.",
    "Visitors came by train.\nThe museum opened a new wing.",
]


def source(id="doc", title="", kind="pdf", outline=()):
    return Source(id, title, 1, kind, f"{id}.pdf", id, outline=outline)


def index_of(*pages, **about):
    index = Index(Settings())
    index.add(source(**about), list(pages))
    return index


def pages_for(index, query, k=8):
    return [passage.page for passage in index.search(query, k)]


@pytest.mark.parametrize(
    ("printed", "query"),
    [
        ("Dividends were declared.", "declaring a dividend"),
        ("Le café de Zürich", "CAFE zurich"),
        ("Lodz and Strasse", "Łódź"),
        ("Die Straße", "strasse"),
        ("cafe\u0301", "café"),
        ("The ﬁnancial eﬀect", "financial"),
        ("a signiﬁ cant change", "significant"),
        ("No diference was seen.", "difference"),
        ("good manage-\nment", "management"),
        ("good manage\xadment", "management"),
        ("long-\nterm", "long-term"),
        ("The cashflow improved.", "cash flow"),
        ("Results for FY2018", "2018"),
        ("Results for 2018", "FY2018"),
        ("It cost (1,577) in all.", "1577"),
        ("Advertising rose.", "advertsing"),
        ("Research and development rose.", "R&D"),
        ("R&D rose.", "research and development"),
        ("Statement of Financial Position", "balance sheet"),
        ("The WHO said so.", "What did WHO do?"),
        ("To be or not to be", "to be or not"),
        ("Выручка выросла", "ВЫРУЧКА"),
        ("公司本季度营业收入增长。", "营业收入是多少？"),
        ("売上高は増加した。", "売上高"),
        ("매출액이 증가했다", "매출액"),
        ("ارتفعت أسعار الطَّاقة والكتاب", "طاقة"),
        ("ارتفعت أسعار الطاقة والكتاب", "كتاب"),
        ("ﺍﻟﻄﺎﻗﺔ", "الطاقة"),
        ("عام ٢٠٢٢", "2022"),
        ("भारत की अर्थव्यवस्था", "अर्थव्यवस्था"),
    ],
)
def test_a_word_is_found_however_it_is_written(printed, query):
    assert index_of(*FILLER, printed).search(query, 1)[0].page == 4


def test_nothing_matches_gives_nothing():
    assert index_of(*FILLER).search("zeppelin", 8) == []
    assert index_of("", " \n").search("zeppelin", 8) == []
    assert index_of().search("harbour", 8) == []
    assert index_of(*FILLER).search("harbour", 0) == []
    assert index_of(*FILLER).search("harbour", 8, "another") == []


def test_a_split_word_is_mended():
    index = index_of(*FILLER, "A sheet of ice.", "One sheet of glass.", "Balance Shee t")
    assert set(pages_for(index, "sheet")) == {4, 5, 6}


def test_chinese_characters_count_more_in_their_order():
    assert pages_for(index_of("入口的营地和农业的丰收", "本季度的公司营业收入"), "营业收入") == [2, 1]


def test_a_heading_beats_a_page_that_mentions_it_often():
    mention = "As the cash flow statement shows, the cash that we hold can flow out in a bad season.\n"
    index = index_of(mention * 3, *FILLER, "Statement of Cash Flows\nReceipts\n10\n12\nPayments\n7\n8")
    assert pages_for(index, "cash flow statement")[0] == 5


def test_the_outline_names_a_page():
    index = index_of(*FILLER, outline=(Heading(1, "Agriculture", 2), Heading(1, "Agriculture", 99)))
    assert index.search("agriculture", 8) == [Passage("doc", 2, FILLER[1])]


def test_the_contents_page_comes_after_the_section():
    titles = ["Preface", "Ferries", "Water quality", "Bridges", "Roads", "Schools", "Parks"]
    contents = "Contents\n" + "".join(f"{title}\n{n}\n" for n, title in enumerate(titles, 2))
    index = index_of(contents, *FILLER, "Water quality\nNitrate fell in every river that was sampled.")
    assert pages_for(index, "water quality") == [5, 1]


def test_an_abbreviation_that_the_document_defines_works_both_ways():
    index = index_of(
        "The Office of Rail Safety (ORS) began.", "ORS fined us.", "The Office of Rail Safety left."
    )
    assert set(pages_for(index, "ORS")) == set(pages_for(index, "office of rail safety")) == {1, 2, 3}


def test_a_name_is_not_taken_for_an_abbreviation():
    index = index_of(*FILLER, "Return on equity rose.")
    assert (pages_for(index, "ROE"), pages_for(index, "Roe")) == ([4], [])


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("What is on page 2?", {2, 5}),
        ("the second page", {2, 5}),
        ("p. 9", {9, 12}),
        ("pages 1-2", {1, 2, 4, 5}),
        ("Who signed the last page?", {12}),
        ("the cover page", {1}),
        ("page 400", set()),
    ],
)
def test_a_page_is_found_by_its_place_and_by_its_printed_number(query, expected):
    index = index_of(*FILLER, *(f"Some text.\n{n}" for n in range(1, 10)))
    assert set(pages_for(index, query)) == expected


@pytest.mark.parametrize(
    ("query", "page"), [("Figure 3", 3), ("table2-1", 5), ("fig. 31", 2), ("Appendix B", 6)]
)
def test_a_caption_beats_mentions_and_similar_numbers(query, page):
    index = index_of(
        "Figure 3 shows it. See Figure 3, Table 2-1 and Appendix B.\nTable 2-1 lists it.",
        "Figure 31: Tides\nFigure 3.1: Winds",
        "Other words come first. " * 60 + "\nFig. 3. Rainfall by month",
        "Table 2-10 Ports\nTable 1-2 Ships",
        "Table 2–1 Cargo by port",
        "APPENDIX B\nMethods",
    )
    [best] = index.search(query, 1)
    assert best.page == page
    assert page != 3 or "Rainfall by month" in best.text


def test_the_name_and_year_choose_the_document():
    index = Index(Settings())
    for name in ("acme-2021", "acme-2022", "bluebird-2021", "bluebird-2022"):
        index.add(source(name), [*FILLER, "Revenue rose in 2021 and 2022."])
    assert index.search("Blue Bird's revenue in FY2021", 1)[0].source == "bluebird-2021"
    assert index.search("Acme revenue 2022", 1)[0].source == "acme-2022"
    assert {hit.source for hit in index.search("Acme revenue", 8, "bluebird-2022")} == {"bluebird-2022"}


def test_a_page_gives_a_second_passage_only_after_the_others():
    index = index_of("Tides rise. " * 400, "Tides fall.", "The tides turn.")
    found = pages_for(index, "tides", 5)
    assert (sorted(found[:3]), found[3:]) == ([1, 2, 3], [1, 1])


def test_adding_again_replaces_the_pages():
    index = index_of("Tides")
    assert pages_for(index, "tides") == [1]
    index.add(source(), ["Winds", "Tides"])
    assert pages_for(index, "tides") == [2]


def test_threads_add_and_search_at_once():
    index = index_of(*FILLER)

    def add_and_find(n):
        index.add(source(f"doc-{n}"), [*FILLER, f"Parcel {1000 + n}"])
        return index.search(str(1000 + n), 1)[0].source

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(add_and_find, range(40))) == [f"doc-{n}" for n in range(40)]


def test_no_text_breaks_a_query_or_a_page():
    pieces = [
        *"\"'()*^:-+{}[]\\%_|.,&\n\t\x00\x0c\ud800\u0301\u200f²½ſİ收ال😀",
        *[
            "AND",
            "NEAR(",
            "page ",
            "page ſix",
            "pp. 3-99999",
            "Figure ",
            "Table 2-",
            "2018",
            "0",
            "(AB)",
            " ",
        ],
        *[" harbour ", "9" * 5000, "a" * 1500],
    ]
    chance = random.Random(3)

    def noise():
        return "".join(chance.choices(pieces, k=chance.randrange(12)))

    for _ in range(150):
        index = Index(Settings())
        index.add(source(title=noise(), kind=chance.choice(["pdf", "text"])), [noise(), noise(), "zeppelin"])
        for passage in index.search(noise(), 5):
            assert 0 < len(passage.text) <= 1000
        assert 3 in pages_for(index, f"zeppelin {noise()}")


@pytest.mark.parametrize("query", ["Haus", "Häusern"])
def test_a_word_is_stemmed_in_the_language_of_each_document(query):
    index = index_of("Der Hafen ist alt und die Fähre auch.", "Die Häuser sind neu.")
    index.add(source("english"), FILLER)
    assert [passage.text for passage in index.search(query, 8)] == ["Die Häuser sind neu."]
