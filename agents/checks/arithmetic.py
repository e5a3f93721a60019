"""Working that a text shows, done again by code."""

import re
from calendar import monthrange
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from fractions import Fraction
from itertools import pairwise
from math import ceil, floor

from agents.checks.days import is_part_of
from agents.checks.figure import Day, Figure
from agents.checks.units import MONEY
from agents.numbers import pattern

MAX_OPERANDS = 12

_OPERATORS = {
    "*": r"[×✕*]|\b(?:x|times|multiplied by)\b",
    "/": r"÷| / |\bdivided by\b",
    "+": r"\+|\bplus\b",
    "-": r"−| [-–] |^-$|\bminus\b",
}
_OPERATOR = pattern("|".join(f"({spelling})" for spelling in _OPERATORS.values()))
_EQUALS = pattern(r"[^\d=≈≒。]{0,30}(?:[=≈≒]|\bequals\b)[^\d=。]{0,20}")
_ASIDE = pattern(r"\([^()×*÷+−]*\)|\[\d+\]")


@dataclass(frozen=True)
class Working:
    """3日 × 2,500円, and the figure after its equals sign if there is one."""

    operands: tuple[Figure, ...]
    signs: tuple[str, ...]  # the operators and brackets before, between and after the operands
    stated: Figure | None

    @property
    def values(self) -> list[Fraction]:
        """Its result with operands as written, in their common unit, and with minutes as hours."""
        ways = zip(*map(_amounts, self.operands), strict=True)
        return [value for way in ways if (value := _evaluate(way, self.signs)) is not None]

    def gives(self, figure: Figure) -> bool:
        units = {unit for operand in self.operands for unit, _ in operand.readings}
        if "time" in units:
            units.add("minute")
        if len(units.intersection(MONEY)) > 1 and not any("*" in sign for sign in self.signs):
            return False
        is_quotient = any("/" in sign for sign in self.signs)
        if not isinstance(figure.value, Fraction) or not (
            figure.unit in units or not figure.unit or is_quotient
        ):
            return False
        written, common, _ = _amounts(figure)
        return any(value == common or _rounds_to(value, written) for value in self.values)


def workings_in(text: str, figures: Sequence[Figure]) -> Iterator[Working]:
    numbers = [figure for figure in figures if isinstance(figure.value, Fraction)]
    run: list[Figure] = []
    signs: list[str] = []
    for at, figure in enumerate(numbers):
        run.append(figure)
        following = numbers[at + 1] if at + 1 < len(numbers) else None
        gap = text[figure.end : following.start] if following else ""
        if sign := _sign_in(gap):
            signs.append(sign)
            continue
        if 1 < len(run) <= MAX_OPERANDS:
            stated = following if _EQUALS.fullmatch(gap) else None
            yield Working(tuple(run), _balanced(signs), stated)
        run, signs = [], []


def is_span(figure: Figure, ends: Sequence[Figure]) -> bool:
    """Whether it is the time from one of these times of day to the next one named."""
    times = [end.value for end in ends if end.unit == "time" and isinstance(end.value, Fraction)]
    spans = [(last - first) % (24 * 60) for first, last in pairwise(times)]
    return figure.unit == "minute" and figure.value in spans


def is_reached(target: Day, start: Day, period: Figure, today: date) -> bool:
    """Whether the target lies this period before or after the start, or is its last day."""
    if not (start.month and start.day and target.month and isinstance(period.value, Fraction)):
        return False
    for year in [start.year] if start.year else [today.year, today.year + 1, today.year - 1]:
        try:
            origin = date(year, start.month, start.day)
            ends = [
                end
                for unit, length in period.readings
                if isinstance(length, Fraction) and length.denominator == 1 and length < 1000
                for end in _ends(origin, unit, int(length))
            ]
        except ValueError:  # no such date
            continue
        if any(is_part_of(target, Day(end.year, end.month, end.day)) for end in ends):
            return True
    return False


def _ends(origin: date, unit: str, length: int) -> list[date]:
    if unit == "business day":
        return [_weekdays_from(origin, length, step) for step in (1, -1)]
    if unit == "day":
        later, earlier = origin + timedelta(length), origin - timedelta(length)
    elif unit == "month":
        later, earlier = _months_from(origin, length), _months_from(origin, -length)
    else:
        return []
    return [later, later - timedelta(1), earlier]


def _months_from(origin: date, months: int) -> date:
    year, month = divmod(origin.year * 12 + origin.month - 1 + months, 12)
    return date(year, month + 1, min(origin.day, monthrange(year, month + 1)[1]))


def _weekdays_from(day: date, count: int, step: int) -> date:
    while count:
        day += timedelta(step)
        count -= day.weekday() < 5
    return day


def _sign_in(gap: str) -> str | None:
    if len(gap) > 50:
        return None
    gap = _ASIDE.sub("", gap)
    found = list(_OPERATOR.finditer(gap))
    if len(found) != 1 or re.search(r"[=≈≒。、,;]", gap):
        return None
    operator = list(_OPERATORS)[(found[0].lastindex or 1) - 1]
    closed, opened = gap[: found[0].start()].count(")"), gap[found[0].end() :].count("(")
    return ")" * closed + operator + "(" * opened


def _balanced(signs: Sequence[str]) -> tuple[str, ...]:
    depth = lowest = 0
    for mark in "".join(signs):
        depth += (mark == "(") - (mark == ")")
        lowest = min(lowest, depth)
    return ("(" * -lowest, *signs, ")" * (depth - lowest))


def _amounts(figure: Figure) -> tuple[Fraction, Fraction, Fraction]:
    common = figure.value if isinstance(figure.value, Fraction) else Fraction(0)
    written = common if figure.unit in ("ratio", "time") or figure.face is None else figure.face
    if figure.unit == "ratio":  # "× 25%増し" multiplies by 1.25
        rates = [v for unit, v in figure.readings if unit == "ratio" and isinstance(v, Fraction)]
        return written, common, max(rates)
    return written, common, common / 60 if figure.unit in ("minute", "time") else common


def _evaluate(amounts: Sequence[Fraction], signs: Sequence[str]) -> Fraction | None:
    tokens: list[str | Fraction] = [*signs[0]]
    for amount, sign in zip(amounts, signs[1:], strict=True):
        tokens += [amount, *sign]
    tokens.reverse()

    def total() -> Fraction:
        value = product()
        while tokens and tokens[-1] in ("+", "-"):
            value += product() if tokens.pop() == "+" else -product()
        return value

    def product() -> Fraction:
        value = factor()
        while tokens and tokens[-1] in ("*", "/"):
            value *= factor() if tokens.pop() == "*" else 1 / factor()
        return value

    def factor() -> Fraction:
        token = tokens.pop()
        if isinstance(token, Fraction):
            return token
        value = total()
        tokens.pop()
        return value

    try:
        return total()
    except ZeroDivisionError:
        return None


def _rounds_to(value: Fraction, written: Fraction) -> bool:
    """Up or down, at the last place that was written."""
    places = next((10**n for n in range(4) if (written * 10**n).denominator == 1), 1)
    return value == written or written * places in (floor(value * places), ceil(value * places))
