import pytest

from swissknife.report.draft.edits import edited


@pytest.mark.parametrize(
    ("text", "edits", "expected"),
    [
        ("Up 16%, 1.6% and 6%.", {"6%": "5%"}, "Up 16%, 1.6% and 5%."),
        ("12,500, 12.5, 120 and 12.", {"12": "13"}, "12,500, 12.5, 120 and 13."),
        ("An unsafe, safe bet", {"safe": "sure"}, "An unsafe, sure bet"),
        ("增长16%，下降6%", {"6%": "5%", "增": "成"}, "成长16%，下降5%"),
        ("5 then 6", {"5": "6", "6": "7"}, "6 then 7"),
    ],
)
def test_an_edit_changes_whole_words_and_numbers_once(text, edits, expected):
    assert edited(text, edits) == (expected, [])


def test_an_ambiguous_edit_is_refused_with_its_matches_and_the_others_apply():
    text, (refusal,) = edited(f"Sales rose 6%.{' ' * 50}Costs fell 6%.", {"6%": "5%", "fell": "rose"})
    assert text == f"Sales rose 6%.{' ' * 50}Costs rose 6%."
    assert all(words in refusal for words in ("2 times", "Sales rose 6%", "Costs fell 6%"))


@pytest.mark.parametrize("edits", [{"6%": "5%"}, {"": "x"}, {"Up 16%": "Up 16%", "16%": "5%"}])
def test_absent_and_overlapping_edits_are_refused(edits):
    text, refusals = edited("Up 16%.", edits)
    assert (text, len(refusals)) == ("Up 16%.", 1)
