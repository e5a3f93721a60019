"""A sheet's questions, each with its headings and the cells that take its answer."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace

from agents.desks.questionnaire import wording
from agents.desks.questionnaire.choices import in_cell, is_unanswered, legend_in
from agents.desks.questionnaire.columns import Layout, reads_as_a_question
from agents.desks.questionnaire.sheet import Cell, Sheet
from agents.language import Language, language_of

_HEADING = re.compile(r"[【■◆●▼<＜\[]|第.{1,3}[章節部]|(section|part) \w{1,3}\b", re.IGNORECASE)
_FOOTNOTE = re.compile(r"[※*]|注\d?[:：)）]|\W?凡例|(notes?|legend):|以上$", re.IGNORECASE)
_NUMBER = re.compile(r"\W*\w{0,4}[-. ]?\d[\d\W]*")
_LIMIT = re.compile(r"(\d[\d,]+) ?(?:文?字(?:以内|まで|以下)|char)", re.IGNORECASE)
_USUAL_CHOICES = {"ja": ("○", "×"), "en": ("Yes", "No")}


@dataclass(frozen=True)
class Slot:
    """A cell that is ours to answer in."""

    cell: Cell
    text: str = ""  # as the customer sent it
    is_open: bool = True


@dataclass(frozen=True)
class Row:
    sheet: str
    cell: Cell
    question: str
    about: str = ""  # its section heading, its category and the customer's guidance
    verdict: Slot | None = None
    answer: Slot | None = None
    choices: tuple[str, ...] = ()
    legend: str = ""  # what the customer says that the choices mean
    limit: int | None = None
    has_control: bool = False

    @property
    def place(self) -> str:
        return f"{self.sheet}!{self.cell.name}" if self.sheet else str(self.cell.row)

    def where(self, language: Language) -> str:
        """As a person would say it."""
        return f"{self.sheet} {wording.ROW(language, number=self.cell.row)}".strip()

    @property
    def is_open(self) -> bool:
        return self.has_control or any(s and s.is_open for s in (self.verdict, self.answer))


def rows_of(sheet: Sheet, layout: Layout) -> Iterator[Row]:
    last: Row | None = None
    for cell, heading in _questions(sheet, layout):
        row = _row(sheet, layout, cell, heading)
        if last and (row.verdict, row.answer) == (last.verdict, last.answer):  # a merged answer
            if row.question != last.question:
                last = replace(last, question=f"{last.question}\n{row.question}")
        elif not last or (row.cell, row.about) != (last.cell, last.about):
            yield from [last] if last else []
            last = row
    yield from [last] if last else []


def _questions(sheet: Sheet, layout: Layout) -> Iterator[tuple[Cell, str]]:
    """Each question's cell, with the section heading above it."""
    target = layout.verdict or layout.answer or 0
    body = [n for n in sorted(sheet.rows) if n > layout.header.row and n not in sheet.hidden_rows]
    lone = {number for number in body if len(sheet.rows[number]) == 1}
    title, heading = layout.header.titles.get(layout.question), ""
    for number in body:
        cell = Cell(number, layout.question)
        text = sheet.text(cell)
        stands_out = (
            _HEADING.match(text)
            or cell in sheet.bold
            or (number in lone and 2 * len(lone) < len(body))
            or _is_section_number(sheet, number, layout.question)
        )
        if text == title or (number in lone and _FOOTNOTE.match(text) and "?" not in text):
            continue
        if not text or sheet.anchor(cell) == sheet.anchor(Cell(number, target)):
            heading = " ".join(sheet.rows[number].values())
        elif stands_out and not reads_as_a_question(text) and not _invites(sheet, number, target):
            heading = text
        else:
            yield cell, heading


def _is_section_number(sheet: Sheet, row: int, question: int) -> bool:
    """As 2 is, above 2.1 or 2-1."""
    number, following = (
        next((text for c, text in sheet.rows.get(n, {}).items() if c < question), "")
        for n in (row, row + 1)
    )
    return bool(number and re.match(rf"{re.escape(number.rstrip('.'))}[-.]\d", following))


def _invites(sheet: Sheet, row: int, column: int) -> bool:
    return bool(sheet.text(Cell(row, column)))


def _row(sheet: Sheet, layout: Layout, cell: Cell, heading: str) -> Row:
    verdict, answer = (_slot(sheet, cell.row, column) for column in (layout.verdict, layout.answer))
    if verdict and answer and verdict.cell == answer.cell:
        verdict = None  # merged into one, for a question that has no yes or no
    if answer and not verdict and (in_cell(answer.text) or sheet.dropdown(answer.cell)):
        verdict, answer = answer, None
    has_control = bool((first := verdict or answer) and sheet.has_control(first.cell))
    if has_control:
        verdict, answer = None, answer if verdict else None

    choices: tuple[str, ...] = ()
    if verdict:
        listed = tuple(value for value in sheet.dropdown(verdict.cell) if not is_unanswered(value))
        choices = in_cell(verdict.text) or listed or legend_in(layout.legend)
        if not choices and not any(area.holds(verdict.cell) for area, _ in sheet.dropdowns):
            choices = _USUAL_CHOICES[language_of(sheet.text(cell))]

    first_answer = min(filter(None, [layout.verdict, layout.answer]))
    beside = [
        sheet.text(Cell(cell.row, column))
        for column, role in layout.header.roles.items()
        if column < first_answer and column != layout.question and role != "other"
    ]
    about = [text for text in [heading, *beside] if text and not _NUMBER.fullmatch(text)]
    return Row(
        sheet.name,
        sheet.anchor(cell),
        sheet.text(cell),
        " / ".join(dict.fromkeys(about)),
        verdict,
        answer,
        choices,
        layout.legend,
        _limit(sheet, layout, cell, answer) if answer else None,
        has_control,
    )


def _slot(sheet: Sheet, row: int, column: int | None) -> Slot | None:
    if not column:
        return None
    cell = sheet.anchor(Cell(row, column))
    text = sheet.text(cell)
    return Slot(cell, text, is_unanswered(text) and cell not in sheet.formulas)


def _limit(sheet: Sheet, layout: Layout, question: Cell, answer: Slot) -> int | None:
    said = [layout.header.titles.get(answer.cell.column, "")]
    # In a question, "8 characters" is more likely to be about passwords.
    said += re.findall(r"\d+ ?文?字以内で(?:ご?記|ご?説明|ご?回答)", sheet.text(question))
    written = _LIMIT.findall(unicodedata.normalize("NFKC", " ".join(said)))
    enforced = [length for area, length in sheet.lengths if area.holds(answer.cell)]
    return min([*(int(n.replace(",", "")) for n in written), *enforced], default=None)
