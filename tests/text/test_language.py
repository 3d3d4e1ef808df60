import pytest

from swissknife.text.language import language
from swissknife.text.words import stems, words


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("MIT researchers faked results", "en"),
        ("Net sales rose.", ""),
        ("Staff left Los Angeles, La Paz, El Paso", ""),
        ("Die casting", ""),
        ("Die Häuser sind alt.", "de"),
        ("Les ventes sont de 66 608 euros.", "fr"),
        ("Las ventas de la empresa fueron altas.", "es"),
        ("Boeing公司的收入", "zh"),
        ("売上高は増えました", "ja"),
        ("Число пассажиров выросло", "ru"),
        ("", ""),
    ],
)
def test_language(text, code):
    assert language(text) == code


@pytest.mark.parametrize(
    ("pair", "code", "same"),
    [
        ("Haus Häuser", "de", True),
        ("cheval chevaux", "fr", True),
        ("новый новые", "en", True),
        ("employers employees", "en", False),
    ],
)
def test_words_are_stemmed_by_language(pair, code, same):
    first, second = stems(words(pair), code)
    assert (first == second) == same
