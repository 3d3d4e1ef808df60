"""The words that numbers and dates are written with, in the languages that we read."""

from collections.abc import Iterable


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _numbered(groups: str, first: int = 0, step: int = 1) -> dict[str, int]:
    """Comma-separated groups of synonyms, each worth one step more than the last."""
    return {
        word: first + index * step for index, group in enumerate(groups.split(",")) for word in group.split()
    }


DECIMAL_COMMA_LANGUAGES = _set("de es fr it pt nl pl sv tr id vi ru uk el")

# Powers of ten.
SCALE_WORDS = {
    **dict.fromkeys(["hundred", "hundreds", "百"], 2),
    **dict.fromkeys(
        _set("thousand thousands tausend tsd mil miles mille millier milliers mila тыс 千 ألف آلاف"), 3
    ),
    **dict.fromkeys(["万", "萬"], 4),
    **dict.fromkeys(["lakh", "lakhs"], 5),
    **dict.fromkeys(_set("million millions millionen mio mill mn mln millón millon millones milione"), 6),
    **dict.fromkeys(_set("milioni milhão milhões miljoen млн 百万 百萬 مليون ملايين"), 6),
    **dict.fromkeys(_set("миллион миллиона миллионов"), 6),
    **dict.fromkeys(_set("миллиард миллиарда миллиардов"), 9),
    **dict.fromkeys(["crore", "crores", "千万", "千萬"], 7),
    **dict.fromkeys(["亿", "億"], 8),
    **dict.fromkeys(_set("billion billions bn bln milliarde milliarden mrd milliard milliards md mds"), 9),
    **dict.fromkeys(_set("millardo millardos miliardo miliardi mld bilhão bilhões miljard млрд"), 9),
    **dict.fromkeys(
        ["mil millones", "miles de millones", "mil milhões", "十亿", "十億", "مليار", "مليارات"], 9
    ),
    **dict.fromkeys(_set("trillion trillions tn trn billionen billón billones 万亿 萬億 兆 تريليون"), 12),
}
# These are scales only beside money: "$3M" is an amount, "3M" a company and "3 m" a length.
SCALE_LETTERS = {"k": 3, "m": 6, "mm": 6, "b": 9, "t": 12}

CURRENCIES = {
    **dict.fromkeys(_set("$ us$ $us usd dollar dollars us-dollar dólar dólares 美元 دولار"), "$"),
    **dict.fromkeys(_set("€ eur euro euros 欧元 يورو"), "€"),
    **dict.fromkeys(_set("£ gbp 英镑"), "£"),
    **dict.fromkeys(_set("¥ ￥ jpy cny rmb yen yuan 元 日元 円"), "¥"),
    **dict.fromkeys(_set("₹ inr rupees"), "₹"),
    "chf": "CHF",
}
PERCENT = (
    r"%|per ?cent(?!age|ile)|pct|prozent(?!p)|por ?ciento|pour ?cent(?!age)|per cento|por cento"
    r"|في المئة|بالمئة"
)
POINTS = (
    r"percentage[ -]?points?|%[ -]?points?|pp\b|ppts?\b|p\.p\.|prozentpunkt\w{0,2}|puntos? porcentuale?s?"
    r"|points? de pourcentage|个百分点"
)
BASIS_POINTS = r"basis[ -]?points?|bps?\b|basispunkt\w{0,2}|puntos básicos|points de base|个基点"

NUMBER_WORDS = {
    **_numbered(
        """zero, one, two zwei dos deux, three drei tres trois, four vier cuatro quatre, five fünf cinco cinq,
        six sechs seis, seven sieben siete, eight acht ocho huit, nine neun nueve neuf, ten zehn diez dix,
        eleven onze, twelve dozen zwölf doce douze, thirteen, fourteen, fifteen, sixteen, seventeen, eighteen,
        nineteen"""
    ),
    **_numbered("twenty, thirty, forty, fifty, sixty, seventy, eighty, ninety", first=20, step=10),
}
ORDINAL_WORDS = {
    **_numbered(
        """first once single, second twice both double pair couple, third, fourth, fifth, sixth, seventh,
        eighth, ninth, tenth decade, eleventh, twelfth, thirteenth, fourteenth, fifteenth, sixteenth,
        seventeenth, eighteenth, nineteenth""",
        first=1,
    ),
    **_numbered(
        "twentieth, thirtieth, fortieth, fiftieth, sixtieth, seventieth, eightieth, ninetieth",
        first=20,
        step=10,
    ),
}
MONTHS = _numbered(
    """january jan januar jänner enero janvier janv gennaio janeiro januari يناير,
    february feb februar febrero février févr febbraio fevereiro februari فبراير,
    march mar märz marzo mars março maart مارس, april apr abril avril avr aprile أبريل,
    may mai mayo maggio maio mei مايو, june jun juni junio juin giugno junho يونيو,
    july jul juli julio juillet juil luglio julho يوليو, august aug agosto août augustus أغسطس,
    september sep sept septiembre septembre settembre setembro سبتمبر,
    october oct oktober okt octubre octobre ottobre outubro أكتوبر,
    november nov noviembre novembre novembro نوفمبر,
    december dec dezember dez diciembre dic décembre déc dicembre dezembro ديسمبر""",
    first=1,
)


_MEASURES = """µg mcg microgram, mg milligram, g gram, kg kilogram kilo, ton tonne, lb, oz ounce, ml
    millilitre milliliter, litre liter l, gallon, barrel, nm, µm, millimetre millimeter, cm centimetre
    centimeter, m metre meter, km kilometre kilometer, mile, ft foot feet, inch inche, acre, ha hectare, kW
    kilowatt, MW megawatt, GW gigawatt, kWh, MWh, GWh, TWh, MB, GB, TB, °C, °F, mph, km/h, minute, hour,
    day, week, month, year, µl µL microlitre microliter"""
# Each spelling of a unit of measure, in the singular, with the first of its group.
MEASURES = {word: group.split()[0] for group in _MEASURES.split(",") for word in group.split()}


def scale_of(word: str, language: str = "") -> int:
    """The power of ten that a word stands for, or 0. "5 mil" is 5,000 only in Spanish and Portuguese."""
    word = " ".join(word.lower().split())
    if word in ("mil", "miles") and language not in ("es", "pt"):
        return 6 if word == "mil" else 0
    return SCALE_WORDS.get(word, 0)


def any_of(words: Iterable[str]) -> str:
    """A pattern for the words, longest first."""
    escaped = (word.replace("$", r"\$").replace(" ", r"\s") for word in words)
    return "|".join(sorted(escaped, key=len, reverse=True))
