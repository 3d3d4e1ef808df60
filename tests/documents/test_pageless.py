import io
import random
import re
from email.message import EmailMessage

import openpyxl
import pytest

from swissknife.documents import parts
from swissknife.documents.formats import detect
from swissknife.documents.pageless import read_pageless
from swissknife.errors import SourceError

TABLE = "|Town|Units|Sales|\n|---|---|---|\n|São Paulo|12|£15|\n|Zürich|3|€2|"
ROWS = [["Town", "Units", "Sales"], ["São Paulo", "12", "£15"], ["Zürich", "3", "€2"]]


def read(content, suffix):
    document = read_pageless("file", content, detect("file", content[:2048], suffix), None, None)
    return [page.text for page in document.pages]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("before", "separator"), [("", ","), ("", "\t"), ("sep=;\r\n", ";"), (";;\r\n", ";")]
)
def test_csv_as_people_save_it(encoding, before, separator):
    text = before + "\r\n".join(separator.join(row) for row in ROWS)
    assert read(text.encode(encoding), ".csv") == [TABLE]


def test_title_rows_go_above_a_sheets_table():
    book = openpyxl.Workbook()
    for row in [["Sales report"], ["Currency:", "mixed"], [], *ROWS[:2], [], ROWS[2]]:
        book.active.append(row)
    book.save(content := io.BytesIO())
    assert read(content.getvalue(), ".xlsx") == [f"Sheet Sales report Currency: mixed\n\n{TABLE}"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("The price is £5 – that’s all.\nNo more.", "cp1252"),
        ("El año pasado, la señora Muñoz vendió más.", "cp1252"),
        ("Выручка компании выросла на 12 процентов", "cp1251"),
        ("公司营业收入同比增长百分之十二。", "gbk"),
    ],
)
def test_text_in_windows_encodings(text, encoding):
    assert read(text.replace("\n", "\r\n").encode(encoding), ".txt") == [text]


def test_a_program_is_refused():
    with pytest.raises(SourceError, match="not a kind of file"):
        read(b"\x7fELF\0\0\0", ".bin")


def test_every_part_of_a_long_table_has_its_header():
    pages = read(("Report\nName,Value\n" + "".join(f"row{n},{n}\n" for n in range(2000))).encode(), ".csv")
    assert len(pages) > 5
    assert all("Report\n\n|Name|Value|\n|---|---|\n|row" in page for page in pages)
    assert sum(page.count("|row") for page in pages) == 2000


def test_headings_in_code_are_not_in_the_outline():
    content = b"# Real\n\n```\n# comment\n\n# another\n```\n## Second"
    assert read_pageless("file", content, "markdown", None, None).outline == [
        (1, "Real", 1),
        (2, "Second", 1),
    ]


@pytest.mark.parametrize("seed", range(20))
def test_parts_are_bounded_and_lose_nothing(seed):
    rng = random.Random(seed)
    marks = [" "] * rng.choice([1, 50, 2000]) + ["\n", "\n\n", "\n# ", "\n```\n", "\n| ", ". "]
    words = [f"w{n}" for n in range(5000)]
    cut = read("".join(word + rng.choice(marks) for word in words).encode(), ".txt")
    assert re.findall(r"w\d+", " ".join(cut)) == words
    assert max(map(len, cut)) < 4 * parts.PART_CHARACTERS


def test_tab_separated_text_named_xls():
    assert read("\r\n".join("\t".join(row) for row in ROWS).encode("utf-16"), ".xls") == [TABLE]


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (b"\x1b[32mINFO\x1b[0m took 42 s", "INFO took 42 s"),
        (b"A crate of 2*3*4 in __init__ at C:\\_a", "A crate of 2*3*4 in __init__ at C:\\_a"),
        (b"10:01\tINFO\t42\n10:02\tWARN\t7", "||||\n|---|---|---|\n|10:01|INFO|42|\n|10:02|WARN|7|"),
        (b"Site\tStaff\nEly\t14", "|Site|Staff|\n|---|---|\n|Ely|14|"),
    ],
)
def test_plain_text_stays_as_typed(content, text):
    assert read(content, ".log") == [text]


@pytest.mark.parametrize(
    ("subtype", "body"), [("plain", "Wir bestätigen 5 €."), ("html", "<p>Wir bestätigen <s>4</s> 5 €.")]
)
def test_mail(subtype, body):
    mail = EmailMessage()
    mail["Subject"], mail["Date"] = "Geräte", "Mon, 03 Mar 2025 10:00:00 +0100"
    mail.set_content(body, subtype, "cp1252", "quoted-printable")
    mail.add_attachment(b"\0", "application", "pdf", filename="a.pdf")
    document = read_pageless("file", bytes(mail), "mail", None, None)
    assert (document.title, document.date) == ("Geräte", "2025-03-03")
    assert document.pages[0].text.endswith("\n\nWir bestätigen 5 €.")
    assert document.pages[0].faithful.markdown().endswith("[Attached: a.pdf]")
