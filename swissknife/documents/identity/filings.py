"""Naming an SEC filing from its cover: company, form and period."""

import calendar
import re

from swissknife.documents.identity.front import Front, iso_dates
from swissknife.text.dates import fiscal_year
from swissknife.text.details import Details

_COVER = re.compile(r"securities\s+and\s+exchange\s+commission\W+washington", re.I)
_FORM = re.compile(r"^(?:form (\d{1,2}-[A-Z]{1,3}|[SFN]-\d{1,2})(/A)?|(schedule 1[34][A-Z]))\b", re.I | re.M)
_PERIOD = re.compile(r"(?:year|period|quarter) ended|date of report|for the month of", re.I)
_UNDER_THE_NAME = re.compile(r"\(\s*(?:exact\s+)?name\s+of\s+(?:the\s+)?(?:registrant|issuer)", re.I)
_FILE_NUMBER = re.compile(r"commission file (?:number|no)", re.I)
_COMPANY = re.compile(
    r"(?:(?:The|[A-Z\d][\w.&'’-]*|&|and|of),? ){1,6}?"
    r"(?i:inc\b\.?|incorporated|corporation|corp\b\.?|company|co\.|plc|ltd\b\.?|limited|l\.?p\b\.?|llc|n\.v\.|s\.a\.)"
)
_NOT_A_NAME = re.compile(
    r"commission|transition|\d{3}-\d|exchange act|period|^\W*$|^\(|\.(jpg|png|gif)|logo", re.I
)


def filing(front: Front) -> Details | None:
    for number, lines in enumerate(front.pages):
        page = "\n".join(lines)
        if (start := _COVER.search(page, 0, 1000)) and (form := _FORM.search(page, 0, start.end() + 400)):
            cover = "\n".join(line for lines in front.pages[number : number + 2] for line in lines)
            name = form[3].title().replace("a", "A") if form[3] else f"{form[1]}{form[2] or ''}".upper()
            return _described(_company(page, front), name, cover)
    return None


def _described(company: str, form: str, cover: str) -> Details:
    label = _PERIOD.search(cover, 0, 2500)
    days = iso_dates(" ".join(cover[label.end() :].split())) if label else []
    period = days[0] if days else ""
    # The cover has no day of filing, but counts the shares on a day shortly before it.
    date = period if form.startswith(("8-K", "6-K")) else min((d[:4] for d in days if d > period), default="")
    title = f"{company} {form if ' ' in form else f'Form {form}'}".strip()
    title += f", {_period_name(form, period)}" if period else ""
    return Details(title, company, date=date, form=form, period=period)


def _period_name(form: str, period: str) -> str:
    year, month, day = (*map(int, period.split("-")), 0, 0)[:3]
    if not month:
        return str(year)
    if form.startswith(("10-K", "20-F", "40-F", "11-K")):
        # Companies differ on which year's name one that ends in winter bears.
        is_plain = month > 2 or fiscal_year(period) < year
        return str(fiscal_year(period)) if is_plain else f"year to {calendar.month_name[month]} {year}"
    return f"{calendar.month_name[month]} {f'{day}, ' * bool(day and '8-K' in form)}{year}"


def _company(page: str, front: Front) -> str:
    label, number = _UNDER_THE_NAME.search(page), _FILE_NUMBER.search(page)
    above = page[: label.start()].strip("| \n").splitlines()[-1:] if label else []
    below = page[number.end() :].splitlines()[1:3] if number else []
    names = [line for line in above if not _NOT_A_NAME.search(line)]
    names += [line for line in below if _COMPANY.fullmatch(line)]
    text = " ".join(front.text.split())
    if not names:  # the name is a logo, so it is taken from where the text introduces the company
        introduced = re.search(
            rf"(?<!\S)({_COMPANY.pattern}),? (?:\((?:the|together|[\"“])|is |was |and its )", text
        )
        name = re.sub(r".* (?=The )", "", introduced[1]) if introduced else ""
        return front.tidy(name) if len(name.split()) > 2 else ""
    # The running text has the company's own capitals, and none of the gaps that small capitals leave.
    spelled = re.findall(r"[ .,]{0,2}".join(map(re.escape, re.sub(r"[ .,]", "", names[0]))), text, re.I)
    own = next((name for name in spelled if not name.isupper() and not name[0].islower()), None)
    name = own + "." * names[0].endswith(".") if own else names[0]
    return front.tidy(re.sub(r"\b([B-HJ-Z]|I(?= N)) (?=[A-Z]{3})", r"\1", name))
