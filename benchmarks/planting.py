"""Errors planted in a right answer. Nothing here shares code with the checks that it measures."""

import re
import unicodedata
from calendar import month_name
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

_MONTHS = list(month_name)[1:]
_LINK = r"https?://[\w\-./?#=&%~+:@]*[\w/]|[\w.+-]+@[\w.-]+\w"
_NUMBER = r"(?<![\w.,])\d+(?:,\d{3})*(?:\.\d+)?"
# Each unit's spellings, then what a writer might put by mistake in Japanese and in English.
_UNITS = [
    ("営業日|business days?|working days?", "週間", "weeks"),
    ("日間?|days?", "か月", "months"),
    ("週間?|weeks?", "日", "days"),
    ("[かヶヵカ箇]月|months?", "週間", "weeks"),
    ("年間?|years?", "か月", "months"),
    ("時間|hours?", "日", "days"),
    ("分|minutes?", "時間", "hours"),
    ("円|yen", "ドル", "dollars"),
    ("km", "m", "miles"),
]
_MONTH_OR_DAY = rf"\d+(?=月)|(?<=月)\d+(?=日)|\b(?:{'|'.join(_MONTHS)})\b|\b\d+(?=th\b)|\b20\d\d\b"


@dataclass(frozen=True)
class Planted:
    kind: str
    text: str
    is_present: bool  # the cited passages have the new value too, somewhere


def plant(answer: str, cited: str, chance: Random) -> Iterator[Planted]:
    """One error of each kind that the answer has room for."""
    answer = unicodedata.normalize("NFKC", answer)
    cited = re.sub(r"(?<=\d),(?=\d{3})", "", unicodedata.normalize("NFKC", cited))
    prose = _blanked(rf"\[\d+\]|{_LINK}|^ *\d+\. ", answer)
    undated = _blanked(_MONTH_OR_DAY, prose)
    for kind, changes in {
        "figure": _figures(undated, cited, chance),
        "unit": _units(undated, cited),
        "date": _dates(prose, cited, chance),
        "link": _links(answer, cited),
        "borrowed figure": _borrowed(undated, cited),
    }.items():
        if choices := list(changes):
            (start, end), new, is_present = chance.choice(choices)
            yield Planted(kind, answer[:start] + new + answer[end:], is_present)


_Changes = Iterator[tuple[tuple[int, int], str, bool]]


def _figures(prose: str, cited: str, chance: Random) -> _Changes:
    for found in re.finditer(_NUMBER, prose, re.ASCII):
        old = float(found[0].replace(",", ""))
        step = 10 ** (len(found[0]) - len(found[0].rstrip("0"))) if old < 100 else 100
        new = chance.choice([n for n in (old + step, old - step, old * 2, old + 5) if 0 < n != old])
        written = f"{new:,.10g}" if "," in found[0] else f"{new:.10g}"
        yield found.span(), written, _has(f"{new:.10g}", cited)


def _units(prose: str, cited: str) -> _Changes:
    for spellings, japanese, english in _UNITS:
        for found in re.finditer(rf"({_NUMBER})[ -]?({spellings})(?![a-z])", prose, re.ASCII):
            new = english if found[2].isascii() and prose.isascii() else japanese
            same = next((unit for unit, *_ in _UNITS if re.fullmatch(unit, new)), new)
            number = re.escape(found[1].replace(",", ""))
            yield found.span(2), new, _has(rf"{number}[ -]?(?:{same})", cited)
    for found in re.finditer(r"[$£¥](?=\d)", prose):
        yield found.span(), "€", "€" in cited


def _dates(prose: str, cited: str, chance: Random) -> _Changes:
    for found in re.finditer(_MONTH_OR_DAY, prose, re.ASCII):
        if found[0] in _MONTHS:
            new = chance.choice([month for month in _MONTHS if month != found[0]])
            yield found.span(), new, new in cited or _has(f"{_MONTHS.index(new) + 1}月", cited)
        else:
            new = str(int(found[0]) + (-1 if int(found[0]) > 1 else 1))
            yield found.span(), new, _has(new, cited)


def _links(answer: str, cited: str) -> _Changes:
    for found in re.finditer(_LINK, answer, re.ASCII):
        link = found[0]
        for new in (link.replace(".", "-hr.", 1), link.rstrip("/")[:-1]):
            yield found.span(), new, new in re.findall(_LINK, cited, re.ASCII)


def _borrowed(prose: str, cited: str) -> _Changes:
    """Another figure of the same unit from the same passages, as from a neighbouring cell."""
    for spellings, *_ in _UNITS:
        measured = rf"({_NUMBER})[ -]?(?:{spellings})"
        others = sorted(set(re.findall(measured, cited, re.ASCII)))
        for found in re.finditer(measured, prose, re.ASCII):
            old = found[1].replace(",", "")
            yield from ((found.span(1), other, True) for other in others if other != old)


def _blanked(pattern: str, text: str) -> str:
    return re.sub(pattern, lambda found: " " * len(found[0]), text, flags=re.ASCII | re.MULTILINE)


def _has(value: str, cited: str) -> bool:
    """List numbers do not count."""
    return bool(re.search(rf"(?<![\d.]){value}(?!\.?\d)", _blanked(r"^ *\d+\. ", cited)))
