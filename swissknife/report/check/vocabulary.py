"""The closed classes of words that the checker knows, in the languages that it reads."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _numbered(groups: str, first: int = 0, step: int = 1) -> dict[str, int]:
    """Comma-separated groups of synonyms, each worth one step more than the last."""
    return {
        word: first + index * step for index, group in enumerate(groups.split(",")) for word in group.split()
    }


# Without accents. English comes first because it wins a tie.
FUNCTION_WORDS = {
    "en": _set(
        """a about above after against all also although among an and another any are as at be because been
        before being below between both but by can could did do does during each either for from had has have
        he her here hers him his how however i if in into is it its itself just may me might more most much
        must my neither no nor not of off on only onto or other our out over own per s same she should since
        so some still such than that the their them then there these they this those though through thus to
        too under until up upon us versus very vs was we were what when where whereas whether which while who
        whom whose why will with within without would yet you your"""
    ),
    "de": _set(
        """aber als am an auch auf aus bei beim bis das dass dem den der des die durch ein eine einem einen
        einer eines es fur gegen gegenuber hat hatte im in ist mit nach nicht noch oder sich sie sind uber um
        und unter vom von vor war waren was wegen werden wird wurde wurden zu zum zur zwischen"""
    ),
    "es": _set(
        """a al como con de del desde el en entre es esta este frente fue fueron ha han hasta la las lo los
        mas mientras no o para pero por que se segun sin sobre son su sus un una y"""
    ),
    "fr": _set(
        """a au aux avec ce ces cette contre d dans de des du elle en entre est et ete etait il l la le les
        leur mais n ne ont ou par pas plus pour qu que qui s sa se selon ses soit son sont sur un une"""
    ),
    "it": _set(
        "a al alla che con da dal dei del della delle di e gli ha il in la le nel nella non per si un"
    ),
    "pt": _set(
        "a ao as com da das de do dos e em foi foram mais na nao no o os para pela pelo por que um uma"
    ),
    "nl": _set("aan bij dat de die door een en het in is met naar niet op te tot uit van voor was werd zijn"),
}
DECIMAL_COMMA_LANGUAGES = _set("de es fr it pt nl CYRILLIC GREEK")

# Words with which a writer reports, links and weighs what a source says. The source need not have them.
COMMENTARY = _set(
    """according say says said report reports reported describe describes described note notes noted show
    shows showed shown find finds found suggest suggests indicate indicates attribute attributes
    explain explains disclose discloses disclosed cite cites document filing author authors source data
    management company
    therefore hence overall meanwhile moreover furthermore additionally contrast despite instead compared
    clearly notably mainly largely slightly sharply roughly approximately nearly almost around well even
    fy fiscal"""
)

# Powers of ten.
SCALE_WORDS = {
    **dict.fromkeys(["hundred", "hundreds", "百"], 2),
    **dict.fromkeys(
        _set("thousand thousands tausend tsd mil miles mille millier milliers mila 千 ألف آلاف"), 3
    ),
    **dict.fromkeys(["万", "萬"], 4),
    **dict.fromkeys(["lakh", "lakhs"], 5),
    **dict.fromkeys(_set("million millions millionen mio mill mn mln millón millon millones milione"), 6),
    **dict.fromkeys(_set("milioni milhão milhões miljoen млн 百万 百萬 مليون ملايين"), 6),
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

ABOUT = (
    r"about|around|roughly|approximately|approx\.|circa|ca\.|some|close to|estimated|~|≈|rund|etwa|unos|unas"
    r"|cerca de|aproximadamente|alrededor de|environ|quelque|约|近|حوالي|نحو"
)
OVER = r"over|more than|above|at least|exceed(?:s|ed|ing)?|>|über|mehr als|gut|más de|plus de|超过|逾"
UNDER = r"nearly|almost|under|less than|below|<|fast|knapp|casi|menos de|près de|presque|moins de|不到"

# A number after one of these points into a document and states nothing.
REFERENCE_WORDS = (
    r"fig(?:ure|ura)?s?|tab(?:le|leau|la|elle)?s?|charts?|exhibits?|notes?|nota|items?|sections?|sección"
    r"|chapters?|parts?|pages?|pp?|appendix|slides?|steps?|forms?|eq(?:uation)?|abb(?:ildung)?|seite|kapitel"
    r"|abschnitt|anmerkung|página|gráfico|cuadro|graphique|chapitre|§|图|图表|附注|第"
)

RISING = (
    r"ris(?:e|es|en|ing)|rose|increas\w+|gr[eo]w(?:s|n|ing|th)?|up(?! to| of)|higher|climb\w*"
    r"|jump\w*|surg(?:e|ed|es)"
    r"|soar\w*|widen\w*|expand(?:ed|s)|raised|doubled|tripled|(?:ge|an)?stieg\w*|steig\w+|wuchs\w*|erhöh\w+"
    r"|aument\w+|subi\w+|creci\w+|increment[óo]\w*|augment[ée]\w*|hausse|progressé|ارتفع\w*"
)
FALLING = (
    r"f[ae]ll(?:s|en|ing)?|decreas\w+|declin\w+|drop(?:s|ped|ping)?|down|lower(?:ed)?|shr[aiu]nk\w*|reduc\w+"
    r"|slip(?:s|ped)|slid|plung\w+|narrow(?:ed|s|ing)|dipped|halved|(?:ge)?s[aiu]nk(?:en|t)?|fiel(?:en)?|gefallen"
    r"|rückgang|zurück|verringer\w+|disminu\w+|baj[óa]|bajaron|cay[óe]\w*|caída|descen[ds]i?[óo]|redujo"
    r"|baiss\w+|diminu\w+|recul\w*|chut[ée]\w*|انخفض\w*"
)
RISING_HAN = "增长|增加|上升|提高|上涨|升至|增至|扩大"
FALLING_HAN = "下降|减少|降低|下跌|降至|下滑|缩小"
LOSING = r"\b(?:loss|lost|minus|perte)|deficit|negati|outflow|verlust|pérdida|亏损|负"
EARNING = r"\b(?:earn|gain|positiv)|profit|income|surplus|gewinn|beneficio|bénéfice|利润|盈利"

# Words of a row's label that a writer may leave out.
QUALIFIERS = "total net other less consolidated company overall average mean amount year"

# The usual short forms in accounts, and the words that their rows have.
ACCOUNTING_FORMS = {
    r"cap(?:ex|ital (?:expenditures?|spending))": "capital expenditures purchases property plant equipment",
    r"pp&e": "property plant equipment",
    r"r&d": "research development",
    r"sg&a": "selling general administrative",
    r"d&a": "depreciation amortization",
    r"eps": "earnings share",
    r"sales|turnover": "revenue",
}

ACCOUNTING_TERMS = (
    r"financial (?:statements|position)|cash flows?|earnings|liabilities|assets|income tax|amortization"
    r"|depreciation|results of operations|net income|note \d|segment|impairment|accrued|expense|revenue"
    r"|(?:income|loss) from operations|operating (?:income|loss|profit)|per share|inventories|receivable"
)


def any_of(words: "dict[str, int] | dict[str, str]") -> str:
    """A pattern for the keys, longest first."""
    escaped = (word.replace("$", r"\$").replace(" ", r"\s") for word in words)
    return "|".join(sorted(escaped, key=len, reverse=True))
