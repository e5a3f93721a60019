"""Checks that code can make without a model."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from agents.checks.arithmetic import Working, is_reached, is_span, workings_in
from agents.checks.asker import AskedFigures
from agents.checks.bounds import Bound, bounds_in, bounds_of
from agents.checks.days import days_named, is_in_month_after, is_part_of
from agents.checks.evidence import Evidence, evidence_in, evidence_of
from agents.checks.figure import Day, Figure
from agents.checks.figures import figures_in, mentions_in
from agents.checks.outline import Claim, claims_in
from agents.citations import cited_numbers, without_markers
from agents.knowledge.passage import Passage
from agents.numbers import pattern, plain
from agents.question import Question

MAX_FAULTS = 8

# What working may use with no source, if the question or the answer has a word that calls for it.
_CONSTANTS = {
    Fraction(number): pattern(words)
    for number, words in [
        (1, r"[%割泊]|percent|night"),
        (2, r"往復|片道|半[分額日]|折半|round[ -]trip|\breturn\b|(?:both|each|one)[ -]way|\bhalf"),
        (7, r"週|week"),
        (12, r"年|year|annual"),
        (24, r"時間|hour"),
        (60, r"分|時間|minute|hour"),
        (100, r"[%割率]|percent"),
    ]
}
_EXAMPLE = pattern(r"たとえば|例えば|例:|仮に|\b(?:example|instance|e\.g|suppose|say|would)\b")


def faults_in(
    text: str, passages: Sequence[Passage], question: Question, max_length: int
) -> list[str]:
    """Why this text about the company cannot be shown, in words that its writer can act on."""
    cited = cited_numbers(text)
    faults = [
        f"There is no passage [{n}]. Cite only the passages that you were given."
        for n in cited
        if not 1 <= n <= len(passages)
    ]
    if not cited:
        faults.append("It cites no passage. End each sentence with the ids that it rests on.")
    if len(text) > max_length:
        faults.append(f"It is longer than {max_length} characters. Shorten it.")
    faults = faults or [*_Audit(text, passages, question).faults()]
    return list(dict.fromkeys(faults))[:MAX_FAULTS]


def unsupported(text: str, sources: Sequence[str]) -> list[str]:
    """The figures, links and addresses in the text that no source holds, as they are written."""
    evidence = Evidence.pooled(map(evidence_in, sources))
    return list(dict.fromkeys(f.text for f in figures_in(text) if not evidence.holds(f)))


class _Audit:
    def __init__(self, text: str, passages: Sequence[Passage], question: Question) -> None:
        self._passages = dict(enumerate(passages, 1))
        self._all_cited = tuple(cited_numbers(text))
        self._claims = [(claim, mentions_in(claim.text)) for claim in claims_in(text)]
        self._asker = AskedFigures(question)
        self._today = question.today
        self._words = f"{self._asker.words}\n{plain(text)}"
        self._pools: dict[tuple[int, ...], Evidence] = {}
        self._confirmed: list[Working] = []
        self._examples: dict[Claim, list[Working]] = defaultdict(list)
        self._bounds: set[Bound] = set()
        self._periods: set[Figure] = set()

    def faults(self) -> Iterator[str]:
        # Working comes first, because an answer gives its total and then shows how.
        for claim, figures in self._claims:
            yield from self._redo_working(claim, figures)
            proven = [*filter(self._evidence(claim).holds, figures)]
            self._periods.update(proven)
            self._bounds.update(bounds_in(claim.text, proven))
        for claim, figures in self._claims:
            if not claim.cited and claim.needs_source:
                yield f'"{_opening(claim)}" cites no passage. Cite what it rests on, or remove it.'
            else:
                yield from (self._advice(f, claim) for f in self._unproven(claim, figures))
        yield from self._bare_agreement()

    def _bare_agreement(self) -> Iterator[str]:
        """A yes to "30 days, right?" states 30 days, unless the answer gives its own figure."""
        if not self._claims:
            return
        opening = self._claims[0][0]
        answered = {figure.unit for _, figures in self._claims for figure in figures}
        for figure in self._asker.agreed_to(without_markers(opening.text)):
            if figure.unit not in answered and not self._is_given(figure, opening):
                yield (
                    f'"{_opening(opening)}" confirms the employee\'s figure "{figure.text}", which '
                    "no cited passage gives. State the passage's own figure."
                )

    def _is_given(self, figure: Figure, claim: Claim) -> bool:
        evidence = self._evidence(claim)
        return evidence.holds(figure) and not evidence.differs_in_period(figure)

    def _cited_bounds(self, claim: Claim) -> set[Bound]:
        cited = claim.cited or self._all_cited
        return {bound for n in cited for bound in bounds_of(self._passages[n].text)}

    def _evidence(self, claim: Claim) -> Evidence:
        """A lead-in or a caveat cites nothing itself, so it may draw on all that the text cites."""
        cited = claim.cited or self._all_cited
        if cited not in self._pools:
            self._pools[cited] = Evidence.pooled(evidence_of(self._passages[n]) for n in cited)
        return self._pools[cited]

    def _redo_working(self, claim: Claim, figures: Sequence[Figure]) -> Iterator[str]:
        evidence = self._evidence(claim)
        for working in workings_in(claim.text, figures):
            stated, operands = working.stated, working.operands
            sourced = [f for f in operands if evidence.holds(f) or self._is_result(f)]
            rest = [f for f in operands if f not in sourced]
            if stated and not working.gives(stated) and not _continues(stated, claim, figures):
                totals = [Decimal(v.numerator) / v.denominator for v in working.values]
                right = f" It comes to {totals[0]:,.10g}." if totals else ""
                shown = claim.text[operands[0].start : stated.end]
                yield f'The working "{shown}" is wrong.{right} Check its figures and units.'
            elif all(self._asker.gave(f) or _is_constant(f, self._words) for f in rest) and (
                sourced or sum(map(self._asker.gave, rest)) > 1
            ):
                self._confirmed.append(working)
            elif stated and sourced and len(rest) == 1 and _EXAMPLE.search(claim.text):
                self._examples[claim].append(working)

    def _is_result(self, figure: Figure) -> bool:
        return any(working.gives(figure) for working in self._confirmed)

    def _unproven(self, claim: Claim, figures: Sequence[Figure]) -> Iterator[Figure]:
        evidence = self._evidence(claim)
        proven = [figure for figure in figures if evidence.holds(figure)]
        worked = {id(figure) for working in self._confirmed for figure in working.operands}
        for figure in figures:
            if not figure.firm or self._is_given(figure, claim) or id(figure) in worked:
                continue
            if is_span(figure, proven) or any(_is_part(figure, w) for w in self._examples[claim]):
                continue
            if self._is_result(figure) or self._is_reckoned_date(figure, claim, proven):
                continue
            if not self._asker.gave(figure) or not self._asker.may_repeat(
                figure, claim.text, proven, self._bounds, self._cited_bounds(claim)
            ):
                yield figure

    def _is_reckoned_date(self, figure: Figure, claim: Claim, proven: Sequence[Figure]) -> bool:
        evidence = self._evidence(claim)
        named = days_named(claim.text, self._today)
        around_today = named | days_named(self._asker.words, self._today)
        for _, day in figure.readings:
            if not isinstance(day, Day):
                continue
            if any(is_part_of(day, whole) for whole in named):
                return True
            # "Every 1 April" falls this year and next, unless the passage gives it a year.
            yearly = replace(figure, unit="yearly", value=day._replace(year=None), also=())
            if day.year in (self._today.year, self._today.year + 1) and evidence.holds(yearly):
                return True
            starts = self._asker.dates | {f.value for f in proven if isinstance(f.value, Day)}
            if evidence.allows_next_month(day) and any(
                is_in_month_after(day, start, self._today)
                for start in self._asker.dates or around_today
            ):
                return True
            if day.day:
                starts |= around_today
            if any(is_reached(day, s, p, self._today) for s in starts for p in self._periods):
                return True
        return False

    def _advice(self, figure: Figure, claim: Claim) -> str:
        where = f'"{figure.text.strip()}" in "{_opening(claim)}"'
        cited = "".join(f"[{n}]" for n in claim.cited or self._all_cited)
        if self._evidence(claim).differs_in_period(figure):
            return f"{where} is not per {figure.period} in {cited}. Use the passage's own period."
        if self._asker.gave(figure):
            return (
                f"{where} is the employee's figure, and {cited} does not give it. State the "
                "passage's own figure, and repeat theirs only as their situation or to deny it."
            )
        if isinstance(figure.value, str):
            return f"{where} is not in {cited}. Copy it exactly from a passage and cite that one."
        return (
            f"{where} is not in {cited}. Use the figure and unit that the passage gives, cite the "
            "passage that gives this one, or show the working, as in 3 days × $20 = $60."
        )


def _continues(stated: Figure, claim: Claim, figures: Sequence[Figure]) -> bool:
    """In 2 × 3 + 4 = 6 + 4 = 10, the 6 is no result."""
    return any(working.operands[0] is stated for working in workings_in(claim.text, figures))


def _is_part(figure: Figure, example: Working) -> bool:
    """A worked example may suppose one figure, which holds for its own sentence only."""
    return example.gives(figure) or any(
        figure == operand or (not figure.unit and figure.face == operand.face)
        for operand in example.operands
    )


def _is_constant(figure: Figure, words: str) -> bool:
    if figure.unit in ("", "times"):
        return any(figure.value == n and cue.search(words) for n, cue in _CONSTANTS.items())
    return (figure.unit, figure.face) in (("month", Fraction(12)), ("minute", Fraction(60)))


def _opening(claim: Claim) -> str:
    words = without_markers(claim.text)
    return words if len(words) <= 60 else f"{words[:60]}…"
