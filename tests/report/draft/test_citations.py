import random

import pytest

from swissknife.report.draft.citations import MAX_PAGES, Citation, find_markers

IDS = {"acme", "3m-2018", "年报", "2024"}


def cited(text):
    return "; ".join(str(c) for marker in find_markers(text, IDS) for c in marker.citations)


@pytest.mark.parametrize(
    "written",
    [
        "[@acme, p. 55]",
        "[@acme, p.55]",
        "[@acme p55]",
        "[@acme, page 55]",
        "[@acme:55]",
        "[@acme, 55]",
        "[@ACME, P. 55]",
        "[acme, p. 55]",
        "[see @acme, p. 55]",
        "[@acme.pdf, p. 55]",
        "[@acme, p. 55, Table 3]",
        "[@acme, Table 3, p. 55]",
        "[@acme, S. 55]",
        "[@acme, p.\xa055]",
        "[^@acme, p. 55]",
        "[[@acme, p. 55]]",
        "[@@acme, p. 55]",
        "[@[@acme, p. 55]]",
        "([@acme, p. 55])",
        "(acme, p. 55)",
        "[@acme, p. 55](https://example.org)",
        "[@acme-p55-f1]",
        "【@acme，第55页】",
        "（@acme，p. 55）",
        "@acme, p. 55",
    ],
)
def test_slips_are_forgiven_and_the_whole_marker_is_found(written):
    text = f"Sales rose {written}."
    (marker,) = find_markers(text, IDS)
    assert marker.citations == (Citation("acme", (55,)),)
    assert text[marker.start : marker.end] == written


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("[@acme, pp. 3–5]", "acme, pp. 3-5"),
        ("[@acme, pp. 123-25]", "acme, pp. 123-125"),
        ("[@acme, pp. 3, 7 and 9]", "acme, pp. 3, 7, 9"),
        ("[@acme, p. 3; p. 7]", "acme, pp. 3, 7"),
        ("[@acme, p. 1; @3m-2018, p. 2]", "acme, p. 1; 3m-2018, p. 2"),
        ("[acme, p. 1, 3m-2018, p. 2]", "acme, p. 1; 3m-2018, p. 2"),
        ("[calc-1, calc-2]", "calc-1; calc-2"),
        ("[@年报，第3页；@acme]", "年报, p. 3; acme"),
        ("[unknown, p. 4]", "unknown, p. 4"),
        ("[2024, p. 4]", "2024, p. 4"),
    ],
)
def test_several_pages_and_sources(written, expected):
    assert cited(written) == expected


@pytest.mark.parametrize(
    "text",
    [
        "[sic]",
        "(acme)",
        "(2024)",
        "[2024]",
        "me@acme.com",
        "@someone",
        "[acme](https://a.org)",
        r"\[@acme\]",
        "(up 5%)",
    ],
)
def test_other_brackets_are_left_alone(text):
    assert cited(text) == ""


def test_a_huge_range_is_not_expanded():
    (marker,) = find_markers("[@acme, pp. 1-99999]", IDS)
    assert len(marker.citations[0].pages) == MAX_PAGES + 1


def test_what_is_written_is_read_back():
    chance = random.Random(4)
    for _ in range(300):
        citations = tuple(
            Citation(id, tuple(sorted(chance.sample(range(1, 30), chance.randint(0, 3)))))
            for id in chance.sample(sorted(IDS), chance.randint(1, 3))
        )
        (marker,) = find_markers("[" + "; ".join(f"@{citation}" for citation in citations) + "]", IDS)
        assert marker.citations == citations


@pytest.mark.parametrize(
    "written",
    [
        "[@acme, p. 5; @[@calc-1]; @[@calc-2]]",
        "[@[@acme, p. 5]; [@calc-1]; @calc-2]",
        "[[@acme, p. 5], [@calc-1], [@calc-2]]",
        "([@acme, p. 5]; [@calc-1]; [@calc-2])",
    ],
)
def test_brackets_within_brackets_are_one_citation_with_nothing_left_over(written):
    [marker] = find_markers(written, IDS)
    assert (marker.start, marker.end) == (0, len(written))
    assert cited(written) == "acme, p. 5; calc-1; calc-2"
