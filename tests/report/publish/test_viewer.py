import re
import shutil
from base64 import b64decode
from io import BytesIO

import pymupdf
import pytest
from docx import Document
from lxml import html
from PIL import Image
from playwright.sync_api import sync_playwright

from swissknife.library.library import Library
from swissknife.report.ledger import Ledger
from swissknife.report.publish import About, publish
from swissknife.report.review import Reviewer
from tests.report.samples import write_annual_report

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
DRAFT = """# Apples

The orchard harvested 4,820 tonnes of apples [@orchard, p. 1]. It employed 999 workers [@orchard, p. 1].

The cider sold for $77 a barrel.

| Item | 2024 | Growth |
|---|---|---|
| Fruit sales | 91.5 [@orchard, p. 2] | 8.7% [@calc-1] |
"""
FARE = "The fare was 4 crowns [@{}, p. 1]."


@pytest.fixture
def library(tmp_path):
    return Library(cache=tmp_path / "cache")


def page_of(draft, library, folder, ledger=None):
    ledger = ledger or Ledger(library)
    publish(draft, Reviewer(library, ledger).review(draft), library, ledger, folder / "out", About())
    return (folder / "out/report.html").read_text(encoding="utf-8")


def pictures(page):
    return [Image.open(BytesIO(b64decode(data))) for data in re.findall(r'webp;base64,([^"]+)', page)]


def fare_pdf():
    pdf = pymupdf.open()
    pdf.new_page().insert_text((100, 100), "The fare was 4 crowns. The pilot is called Ansgar.")
    return pdf


@pytest.mark.skipif(CHROMIUM is None, reason="needs Chromium")
def test_a_reader_clicks_and_steps_through_the_evidence(orchard, ledger, tmp_path):
    ledger.calculate("(a / b - 1) * 100", {"a": (91.5, "orchard, p. 2"), "b": (84.2, "orchard, p. 2")})
    page_of(DRAFT, orchard, tmp_path, ledger)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page(offline=True)
        faults, card = [], page.locator("#card")
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url.startswith("http") and faults.append(request.url))
        page.goto((tmp_path / "out/report.html").as_uri())

        page.get_by_role("cell", name="8.7%").click()
        assert "Found in the source Checked by rules" in " ".join(card.inner_text().split())
        assert card.locator("mark").all_inner_texts() == ["91.5"]
        card.get_by_role("button", name="84.2").click()
        assert card.locator("mark").all_inner_texts() == ["84.2"]
        page.wait_for_function("() => document.querySelector('.sheet img').naturalWidth > 1000")
        assert card.locator("rect").count() == 2  # the row's label and the cell

        for key, figure in (("j", "999"), ("j", "$77"), ("j", "999"), ("k", "$77")):
            page.keyboard.press(key)
            assert figure in card.locator(".missing").inner_text()

        page.set_viewport_size({"width": 390, "height": 800})
        card.wait_for(state="hidden")
        page.locator(".cite").first.click()
        assert "4,820 tonnes of apples in 2024" in card.inner_text()
        assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert faults == []


@pytest.mark.parametrize("turn", [0, 90])
def test_the_highlight_lies_on_the_words(library, tmp_path, turn):
    pdf = fare_pdf()
    pdf[0].set_rotation(turn)
    pdf.save(tmp_path / "fares.pdf")
    library.add(tmp_path / "fares.pdf")
    (rect,) = html.fromstring(page_of(FARE.format("fares"), library, tmp_path)).iter("rect")
    words = pdf[0].search_for("The fare was 4 crowns.")[0] * pdf[0].rotation_matrix
    place = [float(rect.get(name)) for name in ("x", "y", "width", "height")]
    assert place == pytest.approx([words.x0, words.y0, words.width, words.height], abs=1)


def test_a_picture_hides_what_a_redaction_mark_asks_to_hide(library, tmp_path):
    pdf = fare_pdf()
    pdf[0].insert_text((100, 200), "SECRET")
    pdf[0].add_redact_annot((90, 180, 300, 210), fill=(0, 0, 0))
    pdf.save(tmp_path / "fares.pdf")
    library.add(tmp_path / "fares.pdf")
    page = page_of(FARE.format("fares"), library, tmp_path)
    (picture,) = pictures(page)
    assert picture.convert("L").resize((595, 842)).crop((98, 188, 290, 204)).getextrema()[1] < 30
    assert "SECRET" not in page


def test_a_locked_source_is_only_quoted_and_an_open_one_beside_it_is_shown(library, tmp_path):
    fare_pdf().save(tmp_path / "locked.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="sesame")
    pdf = pymupdf.open()
    pdf.new_page(width=800, height=400).insert_text((100, 100), "The fare was 4 crowns.")
    pdf.save(tmp_path / "open.pdf")
    library.add(tmp_path / "locked.pdf", password="sesame", title="Locked")
    library.add(tmp_path / "open.pdf")
    page = page_of(f"{FARE.format('locked')}\n\n{FARE.format('open')}", library, tmp_path)
    assert [picture.width > picture.height for picture in pictures(page)] == [True]
    assert "<mark>The fare was 4 crowns.</mark>" in page
    assert not re.search("Ansgar|sesame", page)


def test_of_a_word_file_only_the_cited_paragraph_and_row_are_shown_and_as_text(library, tmp_path):
    memo, markup = Document(), '</template><img src="//example.org/x" onerror="go()">'
    memo.add_heading("Ferry memo")
    memo.add_paragraph(f"The fare was 4 crowns. It stays {markup} so.")
    memo.add_paragraph("The pilot is called Ansgar.")
    table = memo.add_table(0, 2)
    for texts in (("Route", "Trips"), ("North", "7,310"), ("Hidden Cove", "95")):
        for cell, words in zip(table.add_row().cells, texts, strict=True):
            cell.text = words
    memo.save(tmp_path / "memo.docx")
    library.add(tmp_path / "memo.docx")
    page = page_of(f"{FARE.format('memo')} North had 7,310 trips [@memo, p. 1].", library, tmp_path)
    root = html.fromstring(page)
    assert root.findtext(".//blockquote/mark") == "The fare was 4 crowns."
    assert markup in root.find(".//blockquote").text_content()
    assert [cell.text_content() for cell in root.iter("th", "td")] == ["Route", "Trips", "North", "7,310"]
    assert not re.search("Ansgar|Hidden Cove|<img", page)
    assert "default-src 'none'" in page
    assert "unsafe" not in page


@pytest.mark.parametrize(("password", "shown"), [(None, 1), ("sesame", 0)])
def test_a_figure_is_shown_unless_its_source_is_locked(library, tmp_path, password, shown):
    lock = {"encryption": pymupdf.PDF_ENCRYPT_AES_256, "user_pw": password} if password else {}
    write_annual_report(tmp_path / "plain.pdf")
    pymupdf.open(tmp_path / "plain.pdf").save(tmp_path / "pears.pdf", **lock)
    library.add(tmp_path / "pears.pdf", password=password)
    figure = html.fromstring(page_of("![Pear exports](pears-p3-f1)", library, tmp_path)).find(".//figure")
    assert "Pear exports" in figure.text_content()
    assert len(figure.findall("img")) == shown


def test_a_photograph_is_made_small(library, tmp_path):
    (tmp_path / "out").mkdir()
    Image.effect_noise((400, 300), 60).resize((2000, 1500)).save(photo := tmp_path / "out/photo.png")
    page = page_of("![The pier](photo.png)", library, tmp_path)
    assert [picture.size for picture in pictures(page)] == [(1600, 1200)]
    assert len(page) < photo.stat().st_size / 2
