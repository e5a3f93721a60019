"""What goes into the customer's cells, and what a person is told about each row."""

from collections.abc import Iterator
from dataclasses import dataclass

from agents.desks.questionnaire import wording
from agents.desks.questionnaire.answering import Outcome
from agents.desks.questionnaire.choices import allowed, chosen, marked
from agents.desks.questionnaire.placeholders import has_a_blank
from agents.desks.questionnaire.rows import Row
from agents.desks.questionnaire.sheet import Cell
from agents.language import Language
from agents.wording import TROUBLES


@dataclass(frozen=True)
class Result:
    row: Row
    outcome: Outcome | None  # None for a row that was answered already, or is in doubt

    @property
    def cells(self) -> dict[Cell, str]:
        row, outcome, cells = self.row, self.outcome, {}
        if not outcome or self._disagrees:
            return {}
        if row.verdict and row.verdict.is_open and outcome.verdict:
            cells[row.verdict.cell] = marked(row.verdict.text, outcome.verdict)
        if row.answer and row.answer.is_open and outcome.text:
            cells[row.answer.cell] = outcome.text
        return cells

    def flags(self, language: Language) -> list[str]:
        """Why a person must look at this row."""
        if doubt := self.row.doubt:
            return [wording.DOUBTS[doubt](language)]
        return list(self._flags(self.outcome, language)) if self.outcome else []

    @property
    def _disagrees(self) -> bool:
        """An explanation of "no" must not be written beside somebody's "yes"."""
        slot, ours = self.row.verdict, self.outcome and self.outcome.verdict
        theirs = slot and not slot.is_open and chosen(slot.text)
        return bool(ours and theirs and not allowed(theirs, [ours]))

    def _flags(self, outcome: Outcome, language: Language) -> Iterator[str]:
        row = self.row
        if outcome.trouble:
            yield TROUBLES[outcome.trouble](language)
        elif outcome.status != "answered":
            yield wording.STATUSES[outcome.status](language)
        elif outcome.gap:
            yield wording.NARROWER(language, gap=outcome.gap)
        elif row.verdict and row.verdict.is_open and not outcome.verdict:
            yield (wording.NO_VERDICT if row.choices else wording.UNKNOWN_CHOICES)(language)
        if self._disagrees:
            yield wording.DISAGREES(language)
        elif outcome.text and row.answer and not row.answer.is_open:
            yield wording.OCCUPIED(language)
        elif self.cells and not all(slot.is_open for slot in row.slots):
            yield wording.HALF_ANSWERED(language)
        if self.cells and has_a_blank(outcome.verdict or ""):
            yield wording.BLANK(language)
        if row.has_control:
            yield wording.CONTROL(language)
        if any(source.origin == "web" for source in outcome.sources):
            yield wording.FROM_THE_WEB(language)
        if outcome.unchecked_link:
            yield wording.UNCHECKED_LINK(language)
