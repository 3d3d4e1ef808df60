"""The report's language, which decides its proofing, fonts, direction and the title of its contents."""

import re
from collections import Counter
from dataclasses import dataclass

from swissknife.report.markdown.text import RIGHT_TO_LEFT
from swissknife.text.language import CJK, by_script


@dataclass(frozen=True)
class Language:
    tag: str
    contents: str
    east_asian_font: str = ""
    right_to_left: bool = False


_LANGUAGES = {
    "zh": Language("zh-CN", "目录", "Microsoft YaHei"),
    "en": Language("en-US", "Contents"),
    "de": Language("de-DE", "Inhalt"),
    "fr": Language("fr-FR", "Sommaire"),
    "es": Language("es-ES", "Índice"),
    "pt": Language("pt-BR", "Sumário"),
    "it": Language("it-IT", "Indice"),
    "nl": Language("nl-NL", "Inhoud"),
    "pl": Language("pl-PL", "Spis treści"),
    "sv": Language("sv-SE", "Innehåll"),
    "tr": Language("tr-TR", "İçindekiler"),
    "id": Language("id-ID", "Daftar isi"),
    "vi": Language("vi-VN", "Mục lục"),
    "zh-TW": Language("zh-TW", "目錄", "Microsoft JhengHei"),
    "ja": Language("ja-JP", "目次", "Yu Gothic"),
    "ko": Language("ko-KR", "목차", "Malgun Gothic"),
    "ar": Language("ar-SA", "المحتويات", right_to_left=True),
    "fa": Language("fa-IR", "فهرست", right_to_left=True),
    "he": Language("he-IL", "תוכן העניינים", right_to_left=True),
    "ru": Language("ru-RU", "Содержание"),
    "uk": Language("uk-UA", "Зміст"),
    "el": Language("el-GR", "Περιεχόμενα"),
    "hi": Language("hi-IN", "विषय-सूची"),
    "th": Language("th-TH", "สารบัญ"),
}
WIDE = re.compile(f"[{CJK}]")
RIGHT_TO_LEFT_LETTER = re.compile(f"[{RIGHT_TO_LEFT}]")
_LEFT_TO_RIGHT_LETTER = re.compile(rf"[^\W\d_{RIGHT_TO_LEFT}]")


@dataclass(frozen=True)
class Languages:
    """Word keeps three at once: for alphabets like Latin, for East Asian text and for complex scripts."""

    main: Language
    latin: str
    east_asian: Language
    complex: str


def detect(text: str) -> Languages:
    counts = Counter({_LANGUAGES[code or "en"]: weight for code, weight in by_script(text).items()})
    latin, east_asian, arabic, hebrew, cyrillic, greek, hindi, thai = counts
    return Languages(
        main=counts.most_common(1)[0][0],
        latin=max(latin, cyrillic, greek, key=counts.__getitem__).tag,
        east_asian=east_asian,
        complex=max(arabic, hebrew, hindi, thai, key=counts.__getitem__).tag,
    )


def reads_right_to_left(text: str, in_such_report: bool) -> bool:
    """A paragraph follows its report's direction unless it is plainly written the other way."""
    first = RIGHT_TO_LEFT_LETTER.search(text)
    if not first:
        return in_such_report and not _LEFT_TO_RIGHT_LETTER.search(text)
    if in_such_report and not _LEFT_TO_RIGHT_LETTER.search(text, 0, first.start()):
        return True
    weight = 2 if in_such_report else 1
    return weight * len(RIGHT_TO_LEFT_LETTER.findall(text)) > len(_LEFT_TO_RIGHT_LETTER.findall(text))
