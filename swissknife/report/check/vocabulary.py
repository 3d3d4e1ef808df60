"""The closed classes of words that the rules know, in the languages that they read."""

# Words with which a writer reports, links and weighs what a source says. The source need not have them.
COMMENTARY = """above after against although another because before below during either hers him however
    itself just may might more most must neither off onto other out over own per same since still though
    through thus too under until up upon versus very vs whereas without yet according say says said report
    reports reported describe describes described note notes noted show shows showed shown find finds found
    suggest suggests indicate indicates attribute attributes explain explains disclose discloses disclosed
    cite cites document filing author authors source data management company therefore hence overall
    meanwhile moreover furthermore additionally contrast despite instead compared clearly notably mainly
    largely slightly sharply roughly approximately nearly almost around well even fy fiscal
    pdf docx xlsx pptx csv html txt"""

ABOUT = (
    r"about|around|roughly|approximately|approx\.|circa|ca\.|some|close to|estimated|~|≈|rund|etwa|unos|unas"
    r"|cerca de|aproximadamente|alrededor de|environ|quelque|约|近|حوالي|نحو"
)
OVER = (
    r"not? (?:less|fewer|lower) than|over|(?:more|greater|higher) than|above|at least|exceed(?:s|ed|ing)?"
    r"|in excess of|a minimum of|[>≥]|über|mehr als|mindestens|gut|más de|plus de|au moins|超过|逾"
)
UNDER = (
    r"not? (?:more|greater|higher) than|not (?:to )?exceed(?:ing)?|(?:less|fewer|lower) than|nearly|almost"
    r"|under|below|at most|up to|a maximum of|[<≤]|fast|knapp|unter|weniger als|höchstens|casi|menos de"
    r"|près de|presque|moins de|不到"
)
NOT = (
    r"\b(?:not(?! only| just| to exceed)|no(?!\.)|never|cannot|neither|nor|without|(?:failed|unable) to"
    r"|nicht|kein\w{0,2}|nie|ohne|pas|jamais|aucune?|nunca|ningun\w?)\b(?!-| \w+ than)|n't\b|并?未(?!来)|没有"
)
# Words that may stand for a "not" in other wording.
DENYING = r"\b(?:un(?!der|i|til)|non|dis|in(?:ab|suff|eff|el)|fail|lack|den[iy]|re[fj][ue]|absen|free|only)"

# A number after one of these points into a document and states nothing.
REFERENCE_WORDS = (
    r"fig(?:ure|ura)?s?|tab(?:le|leau|la|elle)?s?|charts?|exhibits?|notes?|nota|items?|sections?|sección"
    r"|chapters?|parts?|pages?|pp?|appendix|slides?|steps?|forms?|eq(?:uation)?|abb(?:ildung)?|seite|kapitel"
    r"|abschnitt|anmerkung|página|gráfico|cuadro|graphique|chapitre|§|图|图表|附注|第"
)

RISING = (
    r"ris(?:e|es|en|ing)|rose|increas\w+|gr[eo]w(?:s|n|ing|th)?|higher|climb\w*"
    r"|(?<!made )(?<!make )(?<!makes )(?<!making )(?<!took )(?<!ate )(?<!set )up(?! to| of)"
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
