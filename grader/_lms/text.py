"""Reading what an LMS writes for people: headings, names, numbers and times."""

import re
import unicodedata
from datetime import datetime

_MONTH_NAMES = (
    "january february march april may june july august september october november december",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "januar februar märz april mai juni juli august september oktober november dezember",
)
_MONTHS = {name: number for year in _MONTH_NAMES for number, name in enumerate(year.split(), 1)}
_DATES = (
    re.compile(r"(?P<year>\d{4}) ?[-/年] ?(?P<month>\d\d?) ?[-/月] ?(?P<day>\d\d?)"),
    re.compile(r"(?P<day>\d\d?)(?: de|\.)? (?P<month>[a-zà-ü]{3,})\.?(?: de|,)? (?P<year>\d{4})"),
    re.compile(r"(?P<month>[a-z]{3,})\.? (?P<day>\d\d?),? (?P<year>\d{4})"),
)
_CLOCK = re.compile(
    r"(?P<half_before>上午|下午)? ?(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d))?(?:\.\d+)?"
    r" ?(?P<half_after>am|pm|上午|下午)?$"
)


def letters_and_digits(text: str) -> str:
    """With no accents or capitals, so that spellings of one heading or name compare equal."""
    return "".join(c for c in unicodedata.normalize("NFKD", text).casefold() if c.isalnum())


def name_words(name: str) -> frozenset[str]:
    """Without their order, which differs between lists. Each Chinese character counts as a word."""
    words = re.findall(r"[\u3400-\u9fff]|[^\s,\u3400-\u9fff]+", name)
    return frozenset(map(letters_and_digits, words)) - {""}


def read_number(text: str) -> float | None:
    """Marks are written without groups of thousands, so a lone comma is a decimal one."""
    return float(text.replace(",", ".")) if re.fullmatch(r"-?[0-9]+([.,][0-9]+)?", text) else None


def parse_time(written: str) -> datetime:
    """A time with no zone, from `Friday, 5 March 2027, 11:59 PM` or its like in another language, or in ISO form."""
    text = unicodedata.normalize("NFKC", written).casefold().strip()
    dates = [found for form in _DATES if (found := form.search(text))]
    clock = _CLOCK.search(text)
    if not dates or not clock:
        raise ValueError(written)
    if text[: clock.start("hour")].endswith(("+", "-")):  # a zone's offset, and not the time of day
        raise ValueError(written)
    hour = int(clock["hour"])
    if half := clock["half_before"] or clock["half_after"]:
        hour = hour % 12 + (12 if half in ("pm", "下午") else 0)
    day = int(dates[0]["year"]), _month(dates[0]["month"]), int(dates[0]["day"])
    return datetime(*day, hour, int(clock["minute"]), int(clock["second"] or 0))  # noqa: DTZ001


def _month(written: str) -> int:
    if written.isdigit():
        return int(written)
    fitting = {number for name, number in _MONTHS.items() if name.startswith(written)}
    if len(fitting) != 1:
        raise ValueError(written)
    return fitting.pop()
