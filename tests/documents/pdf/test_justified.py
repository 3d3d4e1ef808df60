from swissknife.documents.boxes import Box
from swissknife.documents.pdf.lines import Line
from swissknife.documents.pdf.reading_order import lay_out


def phrase(text, left, right, row):
    box = Box(left, 12 * row, right, 12 * row + 10)
    return Line(box, text, box)


def test_a_loosely_justified_line_stays_in_its_paragraph():
    lines = [
        phrase("The ferry carried more cars in the spring", 0, 200, 0),
        *(phrase(word, 70 * n, 70 * n + 58, 1) for n, word in enumerate(["notwithstanding", "the", "high"])),
        phrase("water that closed the northern landing.", 0, 200, 2),
    ]
    [block] = lay_out(lines, [])
    assert "spring notwithstanding the high water" in block.text
