"""Dates as spreadsheets write them, turned into years with a fraction."""

import re
from datetime import datetime, timedelta

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.files.cells import spelling

_MONTHS = {
    name: number
    for names in (
        "jan feb mar apr may jun jul aug sep oct nov dec",
        "sty lut mar kwi maj cze lip sie wrz paź lis gru",
        "янв фев мар апр май июн июл авг сен окт ноя дек",
    )
    for number, name in enumerate(names.split(), 1)
} | {"мая": 5}
MONTH = rf"(?i:{'|'.join(_MONTHS)})[^\W\d]{{0,9}}"
DATE = re.compile(
    r"(?:\d{1,4}[-./]\d\d?[-./]\d{1,4}|\d{4}-\d\d|\d{4}[- ]?Q[1-4]"
    rf"|\d\d?[-. ]{MONTH}[-., ]+\d{{2,4}}|{MONTH}[-. ]+(?:\d\d?(?:,? |-))?\d{{4}})(?:[ T,].*)?"
)
_CLOCK = re.compile(r"(?:^|[ T])(\d{1,4}):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)?", re.IGNORECASE)
_PART = re.compile(r"\d+|[^\W\d]{3,}")


def readings(texts: list[str]) -> list[Floats]:
    """The dates with the day before the month, and the other way round where that differs.

    What is no date in a reading is NaN, and a time of day alone is in hours.
    """
    day_first = np.array([_year(text, False) for text in texts])
    if not re.match(r"\d\d?[-/]\d", texts[0]):
        return [day_first]
    month_first = np.array([_year(text, True) for text in texts])
    return [day_first] if np.array_equal(day_first, month_first) else [day_first, month_first]


def month_number(text: str) -> float:
    """From 1 to 12, or NaN for a text that names no month."""
    text = spelling(text)
    return _MONTHS.get(text[:3].lower(), np.nan) if re.fullmatch(MONTH, text) else np.nan


def _year(text: str, month_first: bool) -> float:
    hours = 0.0
    if clock := _CLOCK.search(text):
        hours = int(clock[1]) % 12 + 12 * (clock[4][0] in "pP") if clock[4] else int(clock[1])
        hours += int(clock[2]) / 60 + float(clock[3] or 0) / 3600
        if not (text := text[: clock.start()]):
            return hours
    if "Q" in text:
        text = re.sub("Q([1-4])", lambda quarter: f"-{3 * int(quarter[1]) - 2}", text)
    parts = _PART.findall(text)[:3]
    try:
        if len(parts[0]) == 4 and parts[0].isdecimal():
            year, month, day = [*parts, "1"][:3]
        elif len(parts) == 2:
            month, year, day = *parts, "1"
        elif month_first or parts[0].isalpha():
            month, day, year = parts
        else:
            day, month, year = parts
        full_year = int(year) if len(year) > 2 else 1940 + (int(year) - 40) % 100
        moment = datetime(full_year, _MONTHS.get(month[:3].lower()) or int(month), int(day))
        moment += timedelta(hours=hours)
        start, end = datetime(moment.year, 1, 1), datetime(moment.year + 1, 1, 1)
    except (ValueError, IndexError, OverflowError):
        return np.nan
    return moment.year + (moment - start) / (end - start)
