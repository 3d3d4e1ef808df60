import re
from zipfile import ZipFile

import pytest
from PIL import Image
from pptx import Presentation
from pypdf import PdfReader

from swissknife.errors import SourceError
from swissknife.library.library import Library
from swissknife.report.ledger import Ledger
from swissknife.report.markdown.html import HtmlWriter
from swissknife.report.markdown.nodes import plain, walk
from swissknife.report.publish import About, publish
from swissknife.report.review import Reviewer
from tests.report.markdown.samples import random_markdown

HARVEST = "The orchard harvested 4,820 tonnes of apples [@orchard, p. 1]."


@pytest.fixture
def published(orchard, ledger, review, tmp_path):
    def run(draft, about=None, checked=True):
        publish(draft, review(draft) if checked else None, orchard, ledger, tmp_path, about or About())
        return (tmp_path / "report.md").read_text(encoding="utf-8")

    return run


def word(folder, part, element):
    """The text of each `element` in a part of report.docx."""
    xml = ZipFile(folder / "report.docx").read(f"word/{part}.xml").decode()
    found = re.findall(rf"<w:{element}[ >].*?</w:{element}>", xml, re.S)
    texts = ("".join(re.findall(r"<w:t(?: [^>]*)?>([^<]*)", one)).strip() for one in found)
    return list(filter(None, texts))


def test_a_citation_becomes_a_footnote_a_source_and_a_highlighted_page(published, tmp_path):
    markdown = published(f"# Apples\n\nPear exports fell to 640 tonnes [@orchard, pp. 2-4]. {HARVEST}")
    assert "640 tonnes.[[1]](evidence.pdf#page=2) The orchard" in markdown
    assert "*Orchard Annual Report*. Orchard Cooperative." in markdown
    assert "2 claims checked: 2 found in the source" in markdown
    assert "[^" not in markdown
    assert "private-folder" not in markdown
    first, second = word(tmp_path, "footnotes", "footnote")
    assert first.startswith("Orchard Annual Report, p. 3 (evidence.pdf, p. 2): “Pear exports fell to 640")
    assert second.endswith(
        "p. 1 (evidence.pdf, p. 1): “The orchard harvested 4,820 tonnes of apples in 2024.”"
    )
    evidence = PdfReader(tmp_path / "evidence.pdf")
    bookmarks = [(mark.title, evidence.get_destination_page_number(mark)) for mark in evidence.outline]
    assert bookmarks == [
        ("Note 1: Orchard Annual Report, p. 3", 1),
        ("Note 2: Orchard Annual Report, p. 1", 0),
    ]
    assert [[note.get_object()["/Subtype"] for note in page["/Annots"]] for page in evidence.pages] == [
        ["/Highlight"]
    ] * 2


def test_flagged_claims_stay_with_their_citations(published, tmp_path):
    markdown = published("**It picked $9,999** [@farm, p. 1]. Fine.\n\n| A | B |\n|---|---|\n| Plums | 55 |")
    assert r"| Plums | 55 (**⚠ No citation is given for 55.**) |" in markdown
    assert markdown.count("⚠") == 2
    assert "farm, p. 1: no such source" in word(tmp_path, "footnotes", "footnote")[0]
    assert len(word(tmp_path, "comments", "comment")) == 2
    assert word(tmp_path, "document", "p")[0] == "It picked $9,999. Fine."


def test_footnotes_say_where_a_derived_number_came_from(published, ledger, tmp_path):
    ledger.record_estimate("orchard", 3, None, "Exports were about 900 tonnes in 2022.")
    ledger.calculate("old - new", {"old": (900, "estimate-1"), "new": (640, "orchard, p. 3")}, "drop")
    published("Exports dropped 260 tonnes [@calc-1]. The drop was 260 tonnes [@calc-1].")
    assert word(tmp_path, "footnotes", "footnote") == [
        "Calculated (drop): 900 − 640 = 260. Source: 900 from an estimate by a model, from the image of "
        "Orchard Annual Report, p. 3 (evidence.pdf, p. 1); 640 from Orchard Annual Report, p. 3 "
        "(evidence.pdf, p. 1): “Pear exports fell to 640 tonnes because of the port strike.”"
    ]
    assert word(tmp_path, "document", "p")[0].endswith("The drop was 260 tonnes.1")  # a cross-reference


def test_figures_are_copied_and_credited_and_stale_files_go(published, ledger, tmp_path):
    ledger.plot("bar", "Sales", {"Fruit sales": {"2023": 84.2, "2024": 91.5}}, ["orchard, p. 2"])
    markdown = published("- Pears ![](orchard-p3-f1)\n- Plums\n\n![Sales](plot-1)\n\n![Ghost](orchard-p1-f9)")
    assert (
        "- Pears\n- Plums\n\n![Figure 1. Pear exports by year. Source: Orchard Annual Report, p. 3."
        in markdown
    )
    assert "Sales. Source: Orchard Annual Report, p. 2." in markdown
    assert "Figure not available: orchard-p1-f9" in markdown
    parts = [name.split("/")[1] for name in ZipFile(tmp_path / "report.docx").namelist() if "/" in name]
    assert (parts.count("media"), parts.count("embeddings")) == (1, 1)

    Image.new("RGB", (9, 9)).save(tmp_path / "figures" / "mine.png")
    assert "![Mine](figures/mine.png)" in published(
        "Cider [@news].\n\n![Mine](figures/mine.png)", checked=False
    )
    assert [path.name for path in (tmp_path / "figures").iterdir()] == ["mine.png"]
    assert not (tmp_path / "evidence.pdf").exists()


def test_typed_notes_and_bibliographies_never_pass_as_ours(published, tmp_path):
    entries = "## References\n\n- [@orchard]\n- Orchard Annual Report, 2024\n"
    markdown = published(f"Apples are healthy.[^a] {HARVEST}\n\n{entries}\n[^a]: Smith 2020")
    assert word(tmp_path, "footnotes", "footnote")[0] == "The writer's own note, not checked: Smith 2020"
    assert "References" not in markdown
    assert r"- Smith, Apples (**⚠" in published(f"{entries}- Smith, Apples")


@pytest.mark.parametrize(
    ("draft", "shown"),
    [
        ("Cider![@news] Yes.", "Cider! Yes."),
        ("Cider [@news](and more of it).", "Cider(and more of it)."),
        ("Cider. [@news].", "Cider."),
        ("Cider [@news] and perry [@news], too.", "Cider and perry, too."),
        ("苹果酒【@news】。很好。", "苹果酒。很好。"),
        ("Source: [@orchard, p. 2]", "Source: Orchard Annual Report, p. 2"),
        ("Cider [@news].\n\n```\nnever closed", "Cider."),
    ],
)
def test_a_note_leaves_its_sentence_clean(published, tmp_path, draft, shown):
    assert "\n## " in published(draft, checked=False)
    assert word(tmp_path, "document", "p")[0] == shown
    assert len(word(tmp_path, "footnotes", "footnote")) == 1


def test_the_cut_short_notice_and_the_closing_section_are_text(published):
    notes = (r"Cannot read /home/someone/My Files/a.pdf or C:\Users\someone\b.pdf.",)
    markdown = published(f"# Apples\n{HARVEST}", About("<script>*Why*?", "m-1", r"Out of \1 steps.", notes))
    assert markdown.startswith(
        "# Apples\n\n> **This research was cut short.** Out of \\\\1 steps.\n\nThe orchard"
    )
    assert r"&lt;script>\*Why\*?" in markdown
    assert "Cannot read a.pdf or b.pdf." in markdown
    assert "**Searched but not cited:** news.txt" in markdown


def test_headings_follow_the_language(published):
    assert "## Quellen" in published("Die Ernte ist mit 4.820 Tonnen die größte [@orchard, S. 1].")


def test_a_claim_that_could_not_be_checked_is_counted_and_marked(published):
    markdown = published("Die Ernte ist auch in diesem Jahr von dem Frost bedroht [@orchard, S. 1].")
    assert "Nicht prüfbar: 1. Die Aussage enthält keine Zahl" in markdown
    assert markdown.count("⚠") == 1


def test_an_unchecked_report_says_so(published):
    markdown = published("It picked 9,999 tonnes [@orchard, p. 1].", checked=False)
    assert "switched off" in markdown
    assert "⚠" not in markdown


def test_a_failure_in_the_evidence_file_loses_no_report(published, orchard, tmp_path, monkeypatch):
    def fail(*_):
        raise SourceError("It is gone.")

    published(HARVEST)
    monkeypatch.setattr(orchard, "run_on_pdf", fail)
    markdown = published(HARVEST)
    assert "evidence.pdf lacks the pages of orchard.pdf: It is gone." in markdown
    assert "evidence.pdf#" not in markdown
    written = {path.name for path in tmp_path.glob("[!.]*")}
    assert written == {"references.bib", "report.docx", "report.html", "report.md"}


def test_the_users_own_plot_survives(published, ledger, tmp_path):
    (mine := tmp_path / "figures" / "plot-1.png").parent.mkdir()
    mine.write_bytes(b"mine")
    ledger.plot("line", "Sales", {"Fruit sales": {"2024": 91.5, "2022": None}}, ["orchard, p. 2"])
    assert "(figures/plot-1-2.png)" in published("![Sales](plot-1)")
    published(HARVEST)
    assert (list(mine.parent.iterdir()), mine.read_bytes()) == ([mine], b"mine")


def test_a_note_names_its_slide_and_says_when_it_quotes_speaker_notes(tmp_path):
    deck = Presentation()
    for title in ("Welcome", "The ferry carried 310 cars."):
        slide = deck.slides.add_slide(deck.slide_layouts[5])
        slide.shapes.title.text = title
    slide.notes_slide.notes_text_frame.text = "The ferry lost 45 crates."
    deck.save(tmp_path / "deck.pptx")
    library = Library(cache=tmp_path / "cache")
    library.add(tmp_path / "deck.pptx")
    draft = "The ferry carried 310 cars [@deck, slide 2]. The ferry lost 45 crates [@deck, p. 2]."
    review = Reviewer(library, Ledger(library)).review(draft)
    shown, spoken = publish(draft, review, library, Ledger(library), tmp_path / "out", About()).notes
    assert ", slide 2: “" in plain(shown.spans)
    assert ", slide 2 (Speaker notes): “" in plain(spoken.spans)


def test_any_draft_is_published_with_whole_flags_and_nothing_unsafe(orchard, ledger, review, tmp_path):
    for seed in range(25):
        draft = f"{random_markdown(seed)} 77 [@news] {random_markdown(-seed - 99)}"
        report = publish(draft, review(draft), orchard, ledger, tmp_path, About())
        nodes = list(walk(report.body))
        flags = [node.kind for node in nodes if node.kind.startswith("comment")]
        flagged = [claim for claim in report.claims if claim.warning]
        assert flags == ["comment_start", "comment_end"] * len(flagged), draft
        assert all(node.target.startswith(("http", "#")) for node in nodes if node.kind == "link"), draft
        assert "<script" not in HtmlWriter(report.tree()).html()
