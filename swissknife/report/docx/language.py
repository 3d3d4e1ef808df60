"""The report's language, which decides its proofing, fonts, direction and the title of its contents."""

import re
from collections import Counter
from dataclasses import dataclass

from swissknife.report.markdown.text import CJK, RIGHT_TO_LEFT


@dataclass(frozen=True)
class Language:
    tag: str
    contents: str
    sign: str  # its script as a pattern or, among languages that share one, what sets it apart
    east_asian_font: str = ""
    right_to_left: bool = False


_CHINESE = Language("zh-CN", "目录", "[这个们为与发对业时说经]", "Microsoft YaHei")
# Languages by script. Within a script the one whose sign is most frequent wins, and the first on a tie.
_SCRIPTS = {
    "[a-zà-ɏḀ-ỹ]": [
        Language("en-US", "Contents", r"\b(?:the|and|of|is|with|to)\b"),
        Language("de-DE", "Inhalt", r"\b(?:der|die|und|das|ist|mit|von)\b"),
        Language("fr-FR", "Sommaire", r"\b(?:le|les|et|est|des|une|dans)\b"),
        Language("es-ES", "Índice", r"\b(?:el|los|las|y|del|por|es)\b"),
        Language("pt-BR", "Sumário", r"\b(?:os|do|da|em|não|uma|com)\b"),
        Language("it-IT", "Indice", r"\b(?:il|di|che|della|è|per|gli)\b"),
        Language("nl-NL", "Inhoud", r"\b(?:het|een|van|zijn|voor|niet)\b"),
        Language("pl-PL", "Spis treści", r"\b(?:się|jest|oraz|nie|w|z)\b"),
        Language("sv-SE", "Innehåll", r"\b(?:och|att|är|för|av)\b"),
        Language("tr-TR", "İçindekiler", r"\b(?:ve|bir|için|ile|bu)\b"),
        Language("id-ID", "Daftar isi", r"\b(?:yang|dan|dengan|untuk|dari)\b"),
        Language("vi-VN", "Mục lục", r"\b(?:và|của|là|các|trong)\b"),
    ],
    f"[{CJK}]": [
        _CHINESE,
        Language("zh-TW", "目錄", "[這們與發對說經國會學]", "Microsoft JhengHei"),
        Language("ja-JP", "目次", "[\u3041-\u30fa]", "Yu Gothic"),
        Language("ko-KR", "목차", "[\uac00-\ud7af]", "Malgun Gothic"),
    ],
    "[\u0600-\u06ff]": [
        Language("ar-SA", "المحتويات", "[ةيك]", right_to_left=True),
        Language("fa-IR", "فهرست", "[پچژگی]", right_to_left=True),
    ],
    "[\u0590-\u05ff]": [Language("he-IL", "תוכן העניינים", "", right_to_left=True)],
    "[\u0400-\u04ff]": [Language("ru-RU", "Содержание", "[ыэъ]"), Language("uk-UA", "Зміст", "[іїє]")],
    "[\u0370-\u03ff]": [Language("el-GR", "Περιεχόμενα", "")],
    "[\u0900-\u097f]": [Language("hi-IN", "विषय-सूची", "")],
    "[\u0e00-\u0e7f]": [Language("th-TH", "สารบัญ", "")],
}
_SAMPLE = 6000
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
    sample = text[:_SAMPLE].lower()
    counts: Counter[Language] = Counter()
    for index, (script, candidates) in enumerate(_SCRIPTS.items()):
        letters = len(re.findall(script, sample))
        if letters and len(candidates) > 1:
            candidates = sorted(candidates, key=lambda language: -len(re.findall(language.sign, sample)))
        # Reports in other scripts are full of Latin names and terms, but not the other way round.
        counts[candidates[0]] = letters * (4 if candidates[0].east_asian_font else 2 if index else 1)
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
