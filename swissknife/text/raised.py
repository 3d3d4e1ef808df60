"""Raised and lowered characters in plain text, so that a footnote mark never passes for one more digit."""

_RAISED = str.maketrans(
    "0123456789+-−–=()abcdefghijklmnoprstuvwxyz", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ"
)
_LOWERED = str.maketrans("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎")
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")


def raised(text: str) -> str:
    return text if text.strip() in _ORDINAL_ENDINGS else text.translate(_RAISED)


def lowered(text: str) -> str:
    return text.translate(_LOWERED)
