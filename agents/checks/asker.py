"""When an answer may repeat a figure that only the asker gave."""

import re
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from agents.checks.addresses import ADDRESS_UNITS
from agents.checks.evidence import Evidence, evidence_in
from agents.checks.figure import Day, Figure, after, before
from agents.checks.figures import mentions_in
from agents.checks.numbers import pattern, plain
from agents.question import Question


class _Cue:
    """Words that come just before a figure, or just after it."""

    def __init__(self, leading: str, trailing: str) -> None:
        self._leading, self._trailing = pattern(f"(?:{leading})$"), pattern(trailing)

    def marks(self, figure: Figure, text: str) -> bool:
        return bool(
            self._leading.search(before(text, figure.start))
            or self._trailing.match(after(text, figure.end))
        )


_DENIED = _Cue(
    r"(?:\bnot|n['’]t|\bcannot|\bno|\bnever|\brather than|\binstead of|\bnothing)"
    r"(?! (?:more|less|later|fewer|exceed|go over))"
    r"(?: (?!than|but|until|unless|you|for|within|after|before)[a-z]+){0,4} [\"“]?",
    r"」?(?:まで|以内|前|間|分)?(?:で(?:は)?な[くい]|じゃな|ではありません"
    r"|(?:と|の|は|に|も)[^、。\d]{0,10}(?:記載|規定|定め|決まり|ルール|根拠|制度|書かれ)"
    r"[^、。\d]{0,8}(?:ません|ない|なく)"
    r"|(?:は|も|には?|では)(?![^、。]{0,5}(?:超え|なけれ))[^、。\d]{0,7}(?:ません|ない|誤り|不可))"
    r"|[^,.;\d]{0,20}\b(?:(?:is|are|does|do)(?: not|n['’]t)|is (?:wrong|incorrect|too))",
)
_FILLER = r"(?: (?!(?:can|may|must|get|is|are|need|receive)\b)[a-z\d'’]+){0,4} "
_SITUATION = _Cue(
    r"(?:\b(?:your|if|since|as|because|given|when|having|for an?|on an?"
    r"|you(?:['’]ve|['’]re| are| were| have (?:been|worked|used|taken)| (?:work|live|\w+ed)))"
    rf"|^\W*(?:with|at|for|after|on|from)){_FILLER}"
    r"|\b(?:if|since|as|because) (?:your|the|it)(?: \w+){0,2} (?:is|was) (?:about |only )?"
    r"|勤続|入社|ご質問の|片道",
    r"[^、。\d]{0,14}(?:なら|場合|であれば|ですと|だと|でしたら|ので|ため|の方|時点|たら|[すあ]れば|ると|ても)"
    r"|目|[a-z -]{0,20} (?:falls?|counts?|qualif|puts?|means|would|exceeds?|is (?:\w+ )?"
    r"(?:in|under|over|within|above|below|more|less|fine|enough))",
)
# These also introduce a rule, so they count only beside a figure that the passage gives.
_MAYBE_SITUATION = _Cue(
    rf"\b(?:with|at|for|after|on|from){_FILLER}",
    r"間?(?:で[はも]?(?![すき])|[はだに]|から|の[^、。\d]{1,8}[はでに]|[^、。\d]{1,4}で(?![すき]))",
)
_AS_THE_RULE = _Cue(
    r"(?:\b(?:up to|within|at least|at most|entitled to|maximum of|limit of|you (?:get|receive))"
    r"|\b(?:limit|cap|maximum|minimum|deadline|allowance|rule|period) is) "
    r"|(?:上限|限度|期限|最大|最長|最低)額?[はが]? ?",
    r"(?:前?まで|以内)(?!なら|の|であれば)|が(?:上限|限度)|です(?!と|ので|から)|で合って|で正し"
    r"|(?:の[^、。\d]{1,6})?[はがを]?(?:もらえ|付与|与え)|[^、。\d]{0,8}(?:なければ|必要)"
    r"|以上が| (?:and|or) (?:up|over|older)\b",
)
_SUGGESTED = _Cue(
    r"\b(?:is it|isn['’]t it|is the [a-z ]{1,25}|(?:heard|says|told)[a-z'’ ]{0,25}) ",
    r"[^、。.,\d]{0,12}(?:よね|でしたっけ|だっけ|って本当|で合って|と聞)"
    r"|[^.\d]{0,25}\b(?:right|correct)\?",
)
_COMPARES = pattern(
    r"超え|上回|下回|満た|範囲|以内|以上|未満|以下|該当|区分|当た[りる]|収ま|足り|過ぎ|"
    r"\b(?:exceed|over|under|above|below|within|than|falls?|between|band|bracket|range|short)"
)
_CEILING = _Cue(
    r"(?:up to|within|under|less than|at most|max\w*|limit|cap|上限|最大|最長|限度)\D{0,12}",
    r"間?(?:以内|以下|未満|まで|を(?:上限|限度|超えない))| or (?:less|fewer)",
)
_FLOOR = _Cue(
    r"(?:at least|more than|over|after|minimum of) ", r"間?(?:以上|を?超|以降)| or more|\+"
)


class Asker:
    """The figures in a question and in the turns before it."""

    def __init__(self, question: Question) -> None:
        self._texts = [question.text, *(turn.text for turn in question.history)]

    @cached_property
    def _figures(self) -> list[tuple[Figure, str]]:
        return [(f, text) for text in map(plain, self._texts) for f in mentions_in(text)]

    @cached_property
    def _evidence(self) -> Evidence:
        # 週3 is three days.
        loose = frozenset(("day", f.value) for f, _ in self._figures if not f.unit)
        return Evidence.pooled([Evidence(loose), *map(evidence_in, self._texts)])

    @cached_property
    def _suggested(self) -> set[Figure]:
        return {figure for figure, text in self._figures if _SUGGESTED.marks(figure, text)}

    @cached_property
    def dates(self) -> set[Day]:
        return {v for f, _ in self._figures for _, v in f.readings if isinstance(v, Day)}

    def speaks_of(self, words: re.Pattern[str]) -> bool:
        return any(map(words.search, self._texts))

    def gave(self, figure: Figure) -> bool:
        is_uncounted = Evidence().holds(figure)
        is_address = figure.unit in ADDRESS_UNITS
        return not is_uncounted and not is_address and self._evidence.holds(figure)

    def may_repeat(
        self, figure: Figure, claim: str, proven: Sequence[Figure], bounds: Collection["Bound"]
    ) -> bool:
        """`proven` is what passages bear out in this claim, and `bounds` in the whole answer."""
        if figure.unit == "code" or _DENIED.marks(figure, claim):
            return True
        if _AS_THE_RULE.marks(figure, claim):
            return False
        if _COMPARES.search(claim) and any(other.unit == figure.unit for other in proven):
            return True
        if figure in self._suggested:
            return False
        return (
            _SITUATION.marks(figure, claim)
            or (bool(proven) and _MAYBE_SITUATION.marks(figure, claim))
            or any(bound.admits(figure) for bound in bounds)
        )


class Bound(NamedTuple):
    """One end of a range, such as "up to 40 days"."""

    figure: Figure
    is_ceiling: bool

    def admits(self, other: Figure) -> bool:
        end, value = self.figure.value, other.value
        if not (isinstance(end, Fraction) and isinstance(value, Fraction)):
            return False
        return other.unit == self.figure.unit and (value < end) == self.is_ceiling


def bounds_in(claim: str, figures: Sequence[Figure]) -> Iterator[Bound]:
    for figure in figures:
        for cue in (_CEILING, _FLOOR):
            if cue.marks(figure, claim):
                yield Bound(figure, cue is _CEILING)
