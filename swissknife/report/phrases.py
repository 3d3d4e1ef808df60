"""The words that swissknife itself puts in a report. languages/ has their translations."""

SOURCES = "Sources"
SOURCE = "Source"
NOTES = "Notes"
NOTE = "Note {number}"
SEE = "See “{place}”."
ABOUT = "About this report"
APPENDIX = "Appendix: evidence"
TABLE = "Table {number}"
IN_APPENDIX = "Quotes and formulas: appendix, table {number}"
PAGE = "p. {numbers}"
SLIDE = "slide {numbers}"
PART = "part {numbers}"
QUOTED = "“{quote}”"
NUMBER_MARKS = ",."  # between thousands, and before decimals
CUT_SHORT = "This research was cut short."
CONFLICTS = "Where the sources disagree"
LOW_CONFIDENCE = "Findings of low confidence"
WEAK = "Only weakly supported."
NO_FIGURE = "Figure not available"
TYPED_NOTE = "The writer's own note, not checked: {note}"
NOT_FOLLOWED = "{citation}: no such source or page was read."
CLOSEST = "closest text"
NOT_THERE = "not all of the claim was found there"
PRINTED = "printed as {label}"
CALCULATED = "Calculated{name}: {formula} = {value}."
CALCULATED_FROM = "Calculated from {places}."
TAKEN_FROM = "{figures} from {place}"
READ_OFF = "printed in {figure} in {place}"
MEASURED = "measured from the drawing of {figure} in {place}"
ESTIMATED = "an estimate by a model, from the image of {place}"
QUERIED = "the query {sql}, over {tables}"
ALL_ROWS = "the {count} rows in {place}, rows {first} to {last}"
SOME_ROWS = "{matched} of the {count} rows in {place}, rows {first} to {last}"
SHEET = "sheet {name}"
A_CHART = "a chart"
PLOTTED = "Drawn for this report."
REFERENCES = "References"
NO_DATE = "n.d."
RETRACTED = "retracted"
ABSTRACT_ONLY = "abstract only"
READ_ON = "Read {date}."
QUESTION = "Question"
MODEL = "Model"
SEARCHED = "Searched"
READ = "Read"
READ_COUNTS = "{sources}, {pages}."
UNCITED_SOURCES = "Searched but not cited"
UNREAD = "Could not be read"
CHECK = "Citation check"
CHECK_COUNTS = "{claims} checked: {found} found in the source, {weak} weakly supported, {missing} not found."
CHECK_RULES_ONLY = "Figures and quotations were matched by code; meaning was not checked."
CHECK_RULES = "Figures and quotations were matched by code."
CHECK_READER = "{name} read the meaning of {claims}."
CHECK_UNREAD = "Meaning was not checked for {claims} found by code alone."
CHECK_RESTATED = "Those found include {claims} with no citation, compared with the cited claims."
UNCHECKED = "{claims} could not be checked."
SOURCE_HAS = "The source has: “{quote}”"
REPORT_HAS = "The report has: “{quote}”"
CHECK_MARKED = "Claims that were not found or are weakly supported are marked where they stand."
CHECK_MEANING = "The check shows what the sources say, not whether they are right."
CHECK_OFF = "switched off; claims were not compared with their sources."
NO_EVIDENCE_FILE = "evidence.pdf could not be made: {cause}"
NOT_IN_EVIDENCE_FILE = "evidence.pdf lacks the pages of {name}: {cause}"
LOCKED_EVIDENCE = "{file} opens with the password of {name}."
# The commonest reasons for a flag.
NOT_FOUND = "Not found in the source:"
NOT_CITED = "No citation is given for {facts}."
CONTRADICTED = "The source says otherwise:"
NOT_SAID = "The source does not say this:"
NOT_COMPARED = "It has no figure to look for; its wording is in another language and was not compared."
NOT_CONFIRMED = "No citation is given, and no model confirmed support in the cited claims."
MORE = "and {count} more"
EVIDENCE = "Evidence"
FLAGGED = "Claims to review"
IS_FOUND = "Found in the source"
IS_WEAK = "Weakly supported"
IS_MISSING = "Not found in the source"
IS_UNCHECKED = "Not checked"
BY_RULES = "Checked by rules, with no model"
BY_MODEL = "Checked by {name}"
PREVIOUS = "Previous"
NEXT = "Next"
CLOSE = "Close"
DIGEST_TITLE = "Evidence digest"
DIGEST_OPENING = (
    "**No model wrote this.** It holds the passages that best match the question, word for word, "
    "with the closest lines in bold, and draws no conclusions."
)
DIGEST_NO_MATCH = "No passage in the sources matches this."
DIGEST_NO_SOURCES = "No source could be read, so there is nothing to quote."
DIGEST_NEAR_MISS = "No passage in the sources matches this well. These come closest."
DIGEST_SEE_ABOVE = "The passages that match this are quoted above."
DIGEST_MORE_SOURCES = "There are too many sources to quote from each. Those left out matched less well."
DIGEST_OTHERS = "From the other sources"
DIGEST_FIGURES = "Figures"


BIBLIOGRAPHY_HEADINGS = {
    *("sources", "quellen", "fuentes", "fontes", "fonti", "bronnen", "источники", "المصادر"),
    *("来源", "來源", "出典", "출처"),
    *(
        "references",
        "bibliography",
        "works cited",
        "citations",
        "key citations",
        "sources cited",
        "source list",
    ),
    *("literatur", "literaturverzeichnis", "références", "bibliographie", "referencias", "bibliografía"),
    *("referências", "bibliografia", "литература", "المراجع", "参考文献", "参考资料", "참고문헌"),
}


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
