"""Which language a text is in, as an ISO 639 code."""

import re
from collections import Counter

from swissknife.text.words import STOP_WORDS, words

CJK = "\u1100-\u11ff\u2e80-\ua4cf\uac00-\ud7af\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef\U00020000-\U0003ffff"

_COMMON = {
    "de": """aber als am an auch auf aus bei beim bis das dass dem den der des die durch ein eine einem einen
        einer eines es für gegen gegenüber hat hatte im in ist mit nach nicht noch oder sich sie sind über um
        und unter vom von vor war waren was wegen werden wird wurde wurden zu zum zur zwischen""",
    "fr": """a au aux avec ce ces cette contre d dans de des du elle en entre est et été était il l la le les
        leur mais n ne ont ou par pas plus pour qu que qui s sa se selon ses soit son sont sur un une""",
    "es": """a al como con de del desde el en entre es esta este frente fue fueron ha han hasta la las lo los
        más mientras no o para pero por que se según sin sobre son su sus un una y""",
    "pt": "a ao as com da das de do dos e em foi foram mais na não no o os para pela pelo por que um uma",
    "it": "a al alla che con da dal dei del della delle di e gli ha il in la le nel nella non per si un",
    "nl": "aan bij dat de die door een en het in is met naar niet op te tot uit van voor was werd zijn",
    "pl": "się jest oraz nie w z na do i przez że od",
    "sv": "och att är för av till på med som en det",
    "tr": "ve bir için ile bu olarak daha",
    "id": "yang dan dengan untuk dari pada ini di",
    "vi": "và của là các trong được",
}
FUNCTION_WORDS = {"en": STOP_WORDS} | {code: frozenset(words(text)) for code, text in _COMMON.items()}
# What else speaks for a language, in a text too short for function words.
_SIGNS = {
    "en": re.compile(r"\$ ?\d|\$ [mb]|illion\b|[a-z]{2}ed\b|'s\b"),
    "pl": re.compile(r"\b[a-z]+[łąężś]"),
    "de": re.compile(r"\bM(?:io|rd)\b"),
}
_LATIN = re.compile("[a-zà-ɏḀ-ỹ]")
# In each other script, the language whose own letters are most frequent wins, and the first on a tie.
_SCRIPTS = {
    f"[{CJK}]": {
        "zh": "[这个们为与发对业时说经]",
        "zh-TW": "[這們與發對說經國會學]",
        "ja": "[\u3041-\u30fa]",
        "ko": "[\uac00-\ud7af]",
    },
    "[\u0600-\u06ff]": {"ar": "[ةيك]", "fa": "[پچژگی]"},
    "[\u0590-\u05ff]": {"he": ""},
    "[\u0400-\u04ff]": {"ru": "[ыэъ]", "uk": "[іїє]"},
    "[\u0370-\u03ff]": {"el": ""},
    "[\u0900-\u097f]": {"hi": ""},
    "[\u0e00-\u0e7f]": {"th": ""},
}
_NAME = re.compile(r"(?<=[\w,] )[A-Z]\w*|\b[A-Z]{2,}\b")  # MIT is not German, nor Los Angeles Spanish
_SAMPLE = 3000


def language(text: str) -> str:
    """The main language, or "" when there is too little sign of one."""
    return by_script(text).most_common(1)[0][0]


def by_script(text: str) -> Counter[str]:
    """The likeliest language of each script, Latin first, weighed by how much of the text is in it."""
    if len(text) > _SAMPLE:  # pieces from all over, since a page may open with menus
        step = len(text) // 10
        text = "\n".join(text[start : start + _SAMPLE // 10] for start in range(0, len(text), step))
    lower = text.lower()
    weights = Counter({_in_latin_script(text): len(_LATIN.findall(lower))})
    for script, signs in _SCRIPTS.items():
        letters = 0 if text.isascii() else len(re.findall(script, lower))
        votes = {code: letters and len(re.findall(sign, lower)) for code, sign in signs.items()}
        # Texts in other scripts are full of Latin names and terms, but not the other way round.
        weights[max(votes, key=votes.__getitem__)] = letters * (4 if "zh" in signs else 2)
    return weights


def _in_latin_script(text: str) -> str:
    written = words(_NAME.sub(" ", text))
    counts = Counter(word for word in written if len(word) > 1 or len(written) > 9)
    votes = Counter({code: sum(counts[word] for word in common) for code, common in FUNCTION_WORDS.items()})
    votes.update({code: len(sign.findall(text)) for code, sign in _SIGNS.items()})
    [(best, count), (_, next_count)] = votes.most_common(2)
    # One word may be chance: "Die casting", "per capita".
    return best if count > 1 or (best == "en" and count > next_count) else ""
