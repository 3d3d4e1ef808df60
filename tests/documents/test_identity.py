import random

import pymupdf
import pytest

from swissknife.documents.document import Document, RoughPage
from swissknife.documents.identity import identify
from swissknife.documents.pageless import read_pageless
from swissknife.documents.pdf.opening import survey
from swissknife.text.details import credited_to
from swissknife.text.page import Block, Page

PROSE = "We study abstraction in the trams of Larkmere, and find that KITE models help the timetable.\n"
COVER = """UNITED STATES
SECURITIES AND EXCHANGE COMMISSION
Washington, D.C. 20549
FORM {form}
{period}
Commission file number 1-442
{company}
(Exact name of registrant as specified in its charter)
As of February 20, 2024, there were 1,000 shares outstanding.
Portions of the 2024 Proxy
"""
YEAR = "For the fiscal year ended December 31, 2023"


def of_text(*pages, **properties):
    return identify(Document(len(pages), [RoughPage(page) for page in pages], **properties), True)


def of_pdf(headline, below, **properties):
    with pymupdf.open() as document:
        page = document.new_page()
        page.insert_text((72, 80), headline, fontsize=17)
        page.insert_text((72, 150), below, fontsize=10)
        document.set_metadata(properties)
        return identify(survey(document, "a.pdf", 1), True)


@pytest.mark.parametrize(
    ("form", "period", "name", "date"),
    [
        ("10-K", YEAR, "Form 10-K, 2023", "2024"),
        ("10-K/A", YEAR, "Form 10-K/A, 2023", "2024"),
        ("10-K", "For the fiscal year ended January 2, 2024", "Form 10-K, 2023", "2024"),
        ("10-K", "for the fiscal year ended January 31, 2024", "Form 10-K, year to January 2024", "2024"),
        ("10-Q", "For the quarterly period ended\nDecember 30, 2023", "Form 10-Q, December 2023", "2024"),
        ("8-K", "Date of Report (earliest event): May 3, 2023", "Form 8-K, May 3, 2023", "2023-05-03"),
    ],
)
def test_a_filing_is_named_by_its_cover_whatever_its_properties_say(form, period, name, date):
    cover = COVER.format(form=form, period=period, company="LARKMERE TRAMS, INC.")
    details = of_text("A letter to our owners", cover, title="2024 Proxy", author="EDGAR Online")
    assert details.title == f"Larkmere Trams, Inc. {name}"
    assert (details.author, details.date, details.form) == ("Larkmere Trams, Inc.", date, form)


@pytest.mark.parametrize("printed", ["", "THE MCKITE COMPANY", "T HE M CKITE C OMPANY"])
def test_the_text_gives_a_name_that_the_cover_has_as_a_logo_or_in_capitals(printed):
    cover = COVER.format(form="10-K", period=YEAR, company=printed)
    assert of_text(cover, "General\nThe McKite Company is a maker of trams.").author == "The McKite Company"


def test_a_paper_has_its_title_authors_venue_and_doi():
    details = of_pdf(
        "KITE: REASONING BY AB-\nSTRACTION IN TRAMS",
        "Ada van Dijk1, Jos´e Ortega2 and\nMei-Ling Chou*\n1 Larkmere University\nNew Haven\nAbstract\n"
        f"{PROSE * 4}Journal of Trams 12 (2021) 33-48\ndoi: 10.1000/Tram.12.",
        title="paper_final_v2",
        author="Office Printer",
        creationDate="D:20240101",
    )
    assert details.title == "KITE: Reasoning by Abstraction in Trams"
    assert details.people == ("van Dijk, Ada", "Ortega, José", "Chou, Mei-Ling")
    assert (details.venue, details.volume, details.date) == ("Journal of Trams", "12", "2021")
    assert details.doi == "10.1000/tram.12"


def test_properties_count_only_where_the_pages_print_them():
    properties = {"title": "Tram Survey", "author": "Kite Institute", "date": "2020-05-04"}
    mentioned = of_text("See the Tram Survey, which the Kite Institute made.", **properties)
    assert (mentioned.title, mentioned.author, mentioned.date) == ("", "", "")
    printed = of_text("TRAM\nSURVEY\nKite Institute\nAs it stood on 4 May 2020", **properties)
    assert (printed.title, printed.author, printed.date) == tuple(properties.values())


def test_a_survey_is_named_by_its_byline_release_date_and_suggested_citation():
    cover = 'FOR RELEASE JUNE 8, 2016\nBY Ada Byron and Mei Chou\nSuggested citation: 2016, "Trams Gain."'
    details = of_text(cover, "© Kite Institute 2016", title="PP 2016.06.08 Trams FINAL2")
    assert (details.title, details.author) == ("Trams Gain", "Ada Byron, Mei Chou")
    assert (details.date, details.publisher) == ("2016-06-08", "Kite Institute")


def test_an_agreement_takes_its_own_date_and_not_one_that_it_recites():
    opening = "Exhibit 10.2\nKITE, INC.\nMUTUAL NON-DISCLOSURE\nAGREEMENT\nThis agreement is made as of {}\n"
    recital = "WHEREAS a merger agreement dated as of May 1, 2013 exists"
    signed = of_text(opening.format("the 5th day of June 2014") + recital)
    assert (signed.title, signed.date) == ("Mutual Non-Disclosure Agreement", "2014-06-05")
    assert of_text(opening.format("____") + recital).date == ""


def test_a_memo_is_not_credited_to_the_company_or_the_day_that_it_discusses():
    details = of_text(
        "Kite Corp (NYSE: KITE) gave figures, released May 3, 2020, in a letter dated May 1, 2020."
    )
    assert (details.author, details.date) == ("", "")
    release = of_text("FOR IMMEDIATE RELEASE\nLarkmere, May 3, 2020 – Kite Corp (NYSE: KITE) gave figures.")
    assert (release.title, release.author) == ("Kite Corp press release, 2020-05-03", "Kite Corp")


def test_a_scanned_cover_is_named_by_its_largest_letters():
    lines = {"Kite Institute": 9, "Trams in": 30, "the Winter": 30, "Second edition": 9, "Printed here": 9}
    page = Page(
        tuple(Block("paragraph", t, box=(0, 0, len(t) * size / 2, size)) for t, size in lines.items())
    )
    scan = RoughPage("\n".join(lines), scanned="\n".join(lines), faithful=page)
    assert identify(Document(1, [scan]), True).title == "Trams in the Winter"


def test_a_web_page_has_its_publisher():
    head = '<title>Trams return</title><meta property="og:site_name" content="Larkmere Post">'
    page = f"<html><head>{head}</head><body><article><p>{PROSE * 5} © 2001 Photo Agency</p></article></body>"
    details = identify(read_pageless("a", page.encode(), "html", "https://post.test/a", None), False)
    assert (details.title, details.publisher, details.date) == ("Trams return", "Larkmere Post", "")


@pytest.mark.parametrize(
    ("author", "people"),
    [
        ("Ada Byron and Mei Chou", ("Byron, Ada", "Chou, Mei")),
        ("Byron, A. K., & Chou, M.", ("Byron, A. K.", "Chou, M.")),
        ("Ada Byron a,⇑, Mei Chouᵇ", ("Byron, Ada", "Chou, Mei")),
        ("Byron, Ada", ("Byron, Ada",)),
        ("Kite, Inc.", ()),
        ("World Health Organization", ()),
        ("Johnson & Johnson", ()),
        ("{Larkmere Trams}", ()),
    ],
)
def test_people_are_told_from_organisations(author, people):
    assert credited_to(author).people == people


def test_any_jumble_of_front_matter_is_read_without_an_error():
    chance = random.Random(0)
    pieces = [
        *COVER.split("\n"),
        *COVER.split(),
        "FORM 10-K",
        YEAR,
        "By",
        "©",
        "|",
        ",",
        "-",
        "Abstract",
        "2020",
    ]
    for _ in range(300):
        text = "".join(chance.choice(pieces) + chance.choice(" \n\n") for _ in range(chance.randrange(40)))
        opening = COVER[:70] + "FORM 10-K\n" if chance.random() < 0.5 else ""
        assert "\n" not in of_text(opening + text, title=chance.choice(pieces), headline=text[:30]).title


def test_the_authors_own_copyright_dates_a_paper():
    assert of_text("Tides of the North Sound\nVolume 28. Copyright 2013 by the author(s).").date == "2013"
