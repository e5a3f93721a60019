"""Dates that a text names by their distance from another: tomorrow, or the next month."""

from datetime import date, timedelta

from agents.checks.figure import Day
from agents.numbers import pattern

_DAYS_FROM_TODAY = [
    (pattern(words), timedelta(days))
    for words, days in [
        (r"一昨日|おととい|\bday before yesterday\b", -2),
        (r"(?<!一)昨日|きのう|(?<!before )\byesterday\b", -1),
        (r"今日|本日|現在|時点|今[年月]|\b(?:today|now|as of|this (?:year|month))\b", 0),
        (r"明日|あした|(?<!after )\btomorrow\b", 1),
        (r"明後日|あさって|\bday after tomorrow\b", 2),
    ]
]


def days_named(text: str, today: date) -> set[Day]:
    days = (today + distance for words, distance in _DAYS_FROM_TODAY if words.search(text))
    return {Day(day.year, day.month, day.day) for day in days}


def is_part_of(part: Day, whole: Day) -> bool:
    return all(given in (None, actual) for given, actual in zip(part, whole, strict=True))


def is_in_month_after(day: Day, start: Day, today: date) -> bool:
    if not start.month:
        return False
    year, month = divmod((start.year or today.year) * 12 + start.month, 12)
    return day.month == month + 1 and day.year in (None, year)
