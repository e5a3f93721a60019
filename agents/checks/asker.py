"""When an answer may repeat a figure that only the asker gave."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

from agents.checks.evidence import Evidence, evidence_in
from agents.checks.figure import Day, Figure, after, before
from agents.checks.figures import mentions_in
from agents.checks.numbers import pattern, plain
from agents.knowledge.passage import Passage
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
    r"(?! (?:more|less|later|fewer|exceed|go over))(?: (?!than|but|until)[a-z]+){0,4} [\"“]?",
    r"」?(?:まで|以内|前|間|分)?(?:で(?:は)?な[くい]|じゃな|ではありません"
    r"|(?:という|と|の|は|に|も|を)[^、。\d]{0,16}(?:ません|ない|なく|誤り|不可))"
    r"|[^,.;\d]{0,20}\b(?:(?:is|are|does|do)(?: not|n['’]t)|is (?:wrong|incorrect|too))",
)
_SITUATION = _Cue(
    r"\b(?:your|with|at|for|if|since|as|because|given|after|on|from|once|when|having"
    r"|you(?:['’]ve|['’]re| are| were| have (?:been|worked|used|taken)| (?:work|live|\w+ed)))"
    r"(?: (?!can|may|must|get|is|have to)[a-z'’]+){0,4} |勤続|入社|ご質問の|片道",
    r"[^、。\d]{0,14}(?:なら|場合|であれば|ですと|だと|でしたら|ので|ため|の方|時点|たら|れば|ると|ても)"
    r"|目|間?(?:で[はも]?(?![すき])|は|だ|の[^、。\d]{1,8}[はでに])"
    r"|[a-z -]{0,20} (?:falls?|counts?|qualif|puts?|means|would|exceeds?|is (?:\w+ )?"
    r"(?:in|under|over|within|above|below|more|less|fine|enough))",
)
_AS_THE_RULE = _Cue(
    r"(?:\b(?:up to|within|at least|at most|entitled to|maximum of|limit of)"
    r"|\b(?:limit|cap|maximum|minimum|deadline|allowance|rule|period) is) "
    r"|(?:上限|限度|期限|最大|最長|最低)額?[はが]? ?",
    r"(?:前?まで|以内)(?!なら|の|であれば)|が(?:上限|限度)|(?:です|で合って|で正し)",
)
_SUGGESTED = _Cue(
    r"\b(?:is it|isn['’]t it|is the [a-z ]{1,25}|I heard[a-z'’ ]{0,25}) ",
    r"[^、。.,\d]{0,12}(?:よね|でしたっけ|だっけ|って本当|で合って|と聞)|[^.\d]{0,25}\b(?:right|correct)\?",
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
        # People leave out their own units: "I'm 45", 週3.
        loose = frozenset(("any unit", f.value) for f, _ in self._figures if not f.unit)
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
        is_address = isinstance(figure.value, str) and figure.unit != "article"
        return not is_uncounted and not is_address and self._evidence.holds(figure)

    def may_repeat(
        self, figure: Figure, claim: str, proven: Sequence[Figure], cited: Sequence[Passage]
    ) -> bool:
        """`proven` holds the figures of the same claim that its passages do give."""
        if _DENIED.marks(figure, claim):
            return True
        if _AS_THE_RULE.marks(figure, claim):
            return False
        if _COMPARES.search(claim) and any(other.unit == figure.unit for other in proven):
            return True
        if figure in self._suggested:
            return False
        return _SITUATION.marks(figure, claim) or any(_is_in_range(figure, p) for p in cited)


def _is_in_range(figure: Figure, passage: Passage) -> bool:
    text = plain(passage.text)
    return isinstance(figure.value, Fraction) and any(
        (_CEILING if figure.value < bound.value else _FLOOR).marks(bound, text)
        for bound in mentions_in(text)
        if bound.unit == figure.unit and isinstance(bound.value, Fraction)
    )
