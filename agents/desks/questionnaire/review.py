"""What goes into the customer's cells, and what a person is told about each row."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from io import BytesIO

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils.cell import get_column_letter
from openpyxl.worksheet.properties import PageSetupProperties

from agents.desks.questionnaire import wording
from agents.desks.questionnaire.answering import Outcome
from agents.desks.questionnaire.choices import allowed, chosen, marked
from agents.desks.questionnaire.patching import printable
from agents.desks.questionnaire.rows import Row
from agents.desks.questionnaire.sheet import Cell
from agents.events import Citation
from agents.language import Language
from agents.wording import TROUBLES

MAX_ROW_HEIGHT = 409  # Excel's own limit

_WIDTHS = (16, 40, 36, 8, 44, 50, 50)


@dataclass(frozen=True)
class Result:
    row: Row
    outcome: Outcome | None  # None for a row that was answered already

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
        return list(self._flags(self.outcome, language)) if self.outcome else []

    @property
    def _disagrees(self) -> bool:
        """An explanation of "no" must not be written beside somebody's "yes"."""
        slot, ours = self.row.verdict, self.outcome and self.outcome.verdict
        theirs = slot and not slot.is_open and chosen(slot.text)
        return bool(ours and theirs and not allowed(theirs, [ours]))

    def _flags(self, outcome: Outcome, language: Language) -> Iterator[str]:
        row, slots = self.row, [slot for slot in (self.row.verdict, self.row.answer) if slot]
        if outcome.trouble:
            yield TROUBLES[outcome.trouble](language)
        elif outcome.status != "answered":
            yield wording.STATUSES[outcome.status](language)
        elif outcome.gap:
            yield wording.NARROWER(language, gap=outcome.gap)
        elif row.verdict and row.verdict.is_open and not outcome.verdict:
            yield wording.NO_VERDICT(language)
        if self._disagrees:
            yield wording.DISAGREES(language)
        elif self.cells and not all(slot.is_open for slot in slots):
            yield wording.HALF_ANSWERED(language)
        if row.has_control:
            yield wording.CONTROL(language)
        if any(source.origin == "web" for source in outcome.sources):
            yield wording.FROM_THE_WEB(language)
        if outcome.unchecked_link:
            yield wording.UNCHECKED_LINK(language)


def review_file(results: Sequence[Result], language: Language) -> bytes:
    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title = wording.REVIEW_SHEET(language)
    sheet.append(wording.REVIEW_COLUMNS(language).split("|"))
    for number, result in enumerate(results, 2):
        texts = _line(result, language)
        sheet.row_dimensions[number].height = _height(texts)
        for column, text in enumerate(texts, 1):
            cell = sheet.cell(number, column, printable(text))
            cell.data_type = "s"  # or a question that begins with = would become a formula
            cell.alignment = Alignment(wrap_text=True, vertical="top")
        if result.flags(language):
            sheet.cell(number, 3).fill = PatternFill("solid", fgColor="FFF2CC")
    for column, width in enumerate(_WIDTHS, 1):
        sheet.column_dimensions[get_column_letter(column)].width = width
        sheet.cell(1, column).font = Font(bold=True)
    sheet.freeze_panes, sheet.auto_filter.ref = "A2", sheet.dimensions
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
    saved = BytesIO()
    book.save(saved)
    return saved.getvalue()


def _line(result: Result, language: Language) -> list[str]:
    row, outcome = result.row, result.outcome
    if not outcome:
        kept = [slot.text if slot else "" for slot in (row.verdict, row.answer)]
        return [row.place, row.question, "", *kept, wording.KEPT(language)]
    flags, verdict = "\n".join(result.flags(language)), outcome.verdict or ""
    evidence = map(_quoted, (outcome.sources, outcome.leads))
    return [row.place, row.question, flags, verdict, outcome.text, *evidence]


def _height(texts: Sequence[str]) -> int:
    """In points, for wrapped text. A Japanese character is two columns wide."""
    lines = (
        sum(1 + len(line.encode("cp932", "replace")) // width for line in text.split("\n"))
        for text, width in zip(texts, _WIDTHS, strict=False)
    )
    return min(15 * max(lines) + 5, MAX_ROW_HEIGHT)


def _quoted(citations: Sequence[Citation]) -> str:
    return "\n\n".join(f"{c.label} ({c.url or c.document})\n{c.quote}" for c in citations)
