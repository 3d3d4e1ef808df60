import random
import re

import pytest

from swissknife.library.ids import new_id


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("BOEING_2022_10K.pdf", "boeing-2022-10k"),
        ("Résumé [final]; v1.2.DOCX", "resume-final-v1-2"),
        ("年度报告 2023.pdf", "年度报告-2023"),
        ("تَقرير سنوي.pdf", "تقرير-سنوي"),
        ("Chart 1.png", "chart-1-doc"),
        ("a-p3-f1.png", "a-p3-f1-doc"),
        ("NUL.txt", "nul-doc"),
        ("???.pdf", "document"),
    ],
)
def test_ids_of_files(name, expected):
    assert new_id(name, None, set()) == expected


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://en.wikipedia.org/wiki/Gini_coefficient", "wikipedia-gini-coefficient"),
        ("https://www.bbc.co.uk/news/index.html?x=1", "bbc-news"),
        ("https://arxiv.org/pdf/2303.08559", "arxiv-2303-08559"),
    ],
)
def test_ids_of_addresses(url, expected):
    assert new_id(url, url, set()) == expected


def test_any_names_give_distinct_safe_ids():
    rng, taken = random.Random(1), set()
    for _ in range(500):
        name = "".join(
            rng.choices(["calc", "plot", "1", " ", "/", "..", "@", "]", "é", "報", "\u202e", "x" * 30], k=3)
        )
        id = new_id(name, None, taken)
        assert id not in taken
        assert re.fullmatch(r"[^\W_]+(-[^\W_]+)*", id)
        assert not re.fullmatch(r"(calc|plot)-\d+", id)
        taken.add(id)
