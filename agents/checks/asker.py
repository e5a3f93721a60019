"""When an answer may repeat a figure that only the asker gave."""

from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from functools import cached_property

from agents.checks.addresses import ADDRESS_UNITS
from agents.checks.bounds import Bound
from agents.checks.cue import Cue
from agents.checks.evidence import Evidence, evidence_in
from agents.checks.figure import Day, Figure
from agents.checks.figures import mentions_in
from agents.numbers import pattern, plain
from agents.question import Question

# Negative in form, but they say yes.
_NO_OBJECTION = (
    r"(?:問題|心配|支障|差し?支え|間違い)[はも]?(?:あり|ござい|な[いく])|(?:構|かま)[いわ]"
)
_NIGHTS_AND_DAYS = r"(?:\d\d?日)?"  # the rest of 2泊3日
_DENIED = Cue(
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
_SITUATION = Cue(
    r"(?:\b(?:your|if|since|as|because|given|when|having|for an?|on an?"
    r"|you(?:['’]ve|['’]re| are| were| have (?:been|worked|used|taken)| (?:work|live|\w+ed)))"
    rf"|^\W*(?:with|at|for|after|on|from)){_FILLER}"
    r"|\b(?:if|since|as|because) (?:your|the|it)(?: \w+){0,2} (?:is|was) (?:about |only )?"
    r"|勤続|入社|ご質問の|片道",
    rf"{_NIGHTS_AND_DAYS}[^、。\d]{{0,14}}"
    r"(?:なら|場合|であれば|ですと|だと|でしたら|ので|ため|の方|時点|たら|[すあ]れば|ると|ても)"
    r"|目|[a-z -]{0,20} (?:falls?|counts?|qualif|puts?|means|would|exceeds?|is (?:\w+ )?"
    r"(?:in|under|over|within|above|below|more|less|fine|enough))",
)
# These also introduce a rule, so they count only beside a figure that the passage gives.
_MAYBE_SITUATION = Cue(
    rf"\b(?:with|at|for|after|on|from){_FILLER}",
    rf"{_NIGHTS_AND_DAYS}"
    r"間?(?:で[はも]?(?![すき])|[はだに]|から|の[^、。\d]{1,8}[はでに]|[^、。\d]{1,4}で(?![すき]))",
)
_THE_OCCASION = Cue(r"\b(?:spent|paid|bought|incurred) (?:in|on) ", r"\)?の?分|の(?:経費|支出)")
_AS_THE_RULE = Cue(
    r"(?:\b(?:up to|within|at least|at most|entitled to|maximum of|limit of|you (?:get|receive))"
    r"|\b(?:limit|cap|maximum|minimum|deadline|allowance|rule|period) is) "
    r"|(?:上限|限度|期限|最大|最長|最低)額?[はが]? ?",
    r"(?:前?まで|以内)(?!なら|の|であれば)|が(?:上限|限度)|です(?!と|ので|から)|で合って|で正し"
    r"|(?:の[^、。\d]{1,6})?[はがを]?(?:もらえ|付与|与え)"
    r"|(?!なら|の場合|であれば)[^、。\d]{0,8}(?:なければ|必要)"
    r"|以上が| (?:and|or) (?:up|over|older)\b",
)
_SUGGESTED = Cue(
    r"\b(?:is it|isn['’]t it|is the [a-z ]{1,25}|(?:heard|says|told)[a-z'’ ]{0,25}) ",
    r"[^、。.,\d]{0,12}(?:よね|でしたっけ|だっけ|って本当|で合って|と聞)"
    r"|[^.\d]{0,25}\b(?:right|correct)\?",
)
_COMPARES = pattern(
    r"超え|上回|下回|満た|範囲|以内|以上|未満|以下|該当|区分|当た[りる]|収ま|足り|過ぎ|"
    r"\b(?:exceed|over|under|above|below|within|than|falls?|between|band|bracket|range|short)"
)
# The thing that the figure measures, as the subject of a rule: "a 2-day absence needs…".
_THE_CASE = Cue(
    r"\b(?:purchase|expense|order|payment|absence|trip|stay) of ",
    r"間?の[^、。\d]{1,8}[はも][^。\d]{1,20}(?:必要|不要|承認|決裁|[要い]りま)"
    r"|(?: (?!and|but|which|that)[a-z]+){1,3} (?:needs|requires|is approved by)\b",
)
_APPROVED = Cue(
    r"\bno problem (?:with|taking) ",
    rf"[^、。\d]{{0,10}}(?:{_NO_OBJECTION}|大丈夫|安心|(?:取得でき|取れ|使え|認められ)(?:ます|るので))"
    r"|[a-z -]{0,20} (?:is|are)(?:(?: not|n['’]t| no) (?:an? )?(?:problem|issue)"
    r"| (?:fine|ok|okay|covered|allowed))\b",
)
_SAID_TO_BE_UNDER = Cue(
    trailing=r"[a-z ]{0,12} (?:is|are|falls?) (?:well |still )?(?:within|under|below|less than)\b"
    r"|(?:は|なら)、?[^、。は]{0,20}(?:以内|以下|未満|範囲内)(?:です|なので|のため|に収まります)"
)
_SAID_TO_BE_OVER = Cue(
    trailing=r"[a-z ]{0,12} (?:(?:is|are) (?:well )?(?:over|above|more than)|exceeds?)\b"
    r"|は、?[^、。は]{0,20}(?:以上(?:です|なので)|を超え(?:ます|てい[るま]す?|るので))"
)
_AGREES = pattern(
    r"(?:[\s.,!、。]|はい|ええ|そうです|その(?:とおり|通り)です|合って(?:い)?ます|正しいです|間違いありません"
    r"|yes|correct|right|exactly|it is|(?:that|you)(?: is| are|['’]s|['’]re))++"
)


class AskedFigures:
    """The figures in a question and in the turns before it."""

    def __init__(self, question: Question) -> None:
        self._texts = [question.text, *(turn.text for turn in question.history)]
        self.words = plain("\n".join(self._texts))

    @cached_property
    def _figures(self) -> list[tuple[Figure, str]]:
        return [(f, text) for text in map(plain, self._texts) for f in mentions_in(text)]

    @cached_property
    def _evidence(self) -> Evidence:
        # 週3 is three days.
        loose = frozenset(("day", f.value) for f, _ in self._figures if not f.unit)
        # Two nights away are three days.
        nights = _values_like(Figure("night", ""), (f for f, _ in self._figures))
        days = frozenset(("day", count + 1) for count in nights)
        return Evidence.pooled([Evidence(loose | days), *map(evidence_in, self._texts)])

    @cached_property
    def _suggested(self) -> set[Figure]:
        return {figure for figure, text in self._figures if _SUGGESTED.marks(figure, text)}

    @cached_property
    def dates(self) -> set[Day]:
        return {v for f, _ in self._figures for _, v in f.readings if isinstance(v, Day)}

    def agreed_to(self, opening: str) -> list[Figure]:
        """The figures put forward in the question, if the answer opens with a bare yes."""
        if not _AGREES.fullmatch(opening) or not any(map(str.isalpha, opening)):
            return []
        asked = plain(self._texts[0])
        return [
            figure
            for figure in mentions_in(asked)
            if figure.firm and _SUGGESTED.marks(figure, asked) and not _is_case(figure, asked)
        ]

    def gave(self, figure: Figure) -> bool:
        is_uncounted = Evidence().holds(figure)
        is_address = figure.unit in ADDRESS_UNITS
        return not is_uncounted and not is_address and self._evidence.holds(figure)

    def may_repeat(
        self,
        figure: Figure,
        claim: str,
        proven: Sequence[Figure],
        stated: Collection[Bound],
        cited: Collection[Bound],
    ) -> bool:
        """`proven` is what passages bear out in this claim.

        `stated` are the ranges that the whole answer gives, and `cited` those of its passages.
        """
        if figure.unit == "code":
            return True
        if _APPROVED.marks(figure, claim):
            fits = {b.admits(figure) for b in cited if b.is_ceiling and b.measures(figure)}
            if fits == {False}:
                return False
            if fits == {True} and figure not in self._suggested and not proven:
                return not _AS_THE_RULE.marks(figure, claim)
        elif _DENIED.marks(figure, claim):
            return True
        if _compares_wrongly(figure, claim, proven) or _is_echoed(figure, claim):
            return False
        if _THE_CASE.marks(figure, claim) and any(b.measures(figure) for b in cited):
            return True
        if figure.unit == "date" and _THE_OCCASION.marks(figure, claim):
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
            or any(bound.admits(figure) for bound in stated)
        )


def _is_case(figure: Figure, text: str) -> bool:
    return _SITUATION.marks(figure, text) or _THE_CASE.marks(figure, text)


def _is_echoed(figure: Figure, claim: str) -> bool:
    """As in "Yes, 30 days, which is more than usual"."""
    is_agreed = _AGREES.fullmatch(claim, 0, figure.start) and claim[: figure.start].strip()
    return bool(is_agreed) and claim[figure.end :].startswith((",", "、"))


def _compares_wrongly(figure: Figure, claim: str, proven: Sequence[Figure]) -> bool:
    """As in "20,000 yen is within the 14,000 yen limit"."""
    others = _values_like(figure, (other for other in proven if other.start > figure.start))
    if not others or not isinstance(figure.value, Fraction):
        return False
    if _SAID_TO_BE_UNDER.marks(figure, claim):
        return figure.value > max(others)
    return _SAID_TO_BE_OVER.marks(figure, claim) and figure.value < min(others)


def _values_like(figure: Figure, others: Iterable[Figure]) -> list[Fraction]:
    return [f.value for f in others if f.unit == figure.unit and isinstance(f.value, Fraction)]
