"""The ends of the ranges that a text gives."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from agents.checks.cue import Cue
from agents.checks.figure import Figure
from agents.checks.figures import mentions_in
from agents.numbers import plain

_CEILING = Cue(
    r"(?:up to|within|under|less than|at most|max\w*|limit|cap|上限|最大|最長|限度)\D{0,12}",
    r"間?(?:以内|以下|未満|まで|を(?:上限|限度|超えない))| or (?:less|fewer)",
)
_FLOOR = Cue(
    r"(?:at least|more than|over|after|minimum of) ", r"間?(?:以上|を?超|以降)| or more|\+"
)


class Bound(NamedTuple):
    """One end of a range, such as "up to 40 days"."""

    figure: Figure
    is_ceiling: bool

    def measures(self, other: Figure) -> bool:
        return other.unit == self.figure.unit

    def admits(self, other: Figure) -> bool:
        end, value = self.figure.value, other.value
        if not (isinstance(end, Fraction) and isinstance(value, Fraction)):
            return False
        return self.measures(other) and (value < end) == self.is_ceiling


def bounds_in(claim: str, figures: Sequence[Figure]) -> Iterator[Bound]:
    for figure in figures:
        for cue in (_CEILING, _FLOOR):
            if cue.marks(figure, claim):
                yield Bound(figure, cue is _CEILING)


@lru_cache(maxsize=512)
def bounds_of(source: str) -> frozenset[Bound]:
    text = plain(source)
    return frozenset(bounds_in(text, mentions_in(text)))
