"""A questionnaire as a file: its rows, and the same file with answers in it."""

import csv
import io
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import PurePath

from openpyxl.utils.cell import get_column_letter

from agents.desks.questionnaire import lists
from agents.desks.questionnaire.columns import (
    Header,
    Named,
    find_header,
    find_layout,
    first_table_row,
)
from agents.desks.questionnaire.patching import patched
from agents.desks.questionnaire.rows import Row, rows_of
from agents.desks.questionnaire.sheet import Cell, Sheet
from agents.desks.questionnaire.workbook import read_workbook
from agents.errors import SodanError
from agents.knowledge.readers import KINDS, check
from agents.knowledge.readers.csv import _DECLARED, SEPARATORS, _fit, _rows
from agents.knowledge.readers.document import Unreadable
from agents.knowledge.readers.text import decode
from agents.language import Language, language_of

Values = Mapping[str, Mapping[Cell, str]]  # by sheet name

MAX_COLUMNS_SHOWN = 15


class ColumnsInDoubt(SodanError):
    def __init__(self, sheet: Sheet, header: Header) -> None:
        titles = header.titles or max(sheet.rows.values(), key=len)
        self.sheet = sheet.name
        self.columns = [f"{get_column_letter(c)}: {title[:40]}" for c, title in titles.items()]
        del self.columns[MAX_COLUMNS_SHOWN:]
        where = f" of sheet {sheet.name}" if sheet.name else ""
        super().__init__(
            f"It is not clear which columns{where} to use ({'; '.join(self.columns)})."
        )


@dataclass(frozen=True)
class Form:
    name: str
    rows: Sequence[Row]
    filled: Callable[[Values], bytes]
    sheets: Sequence[Sheet] = ()  # none for a list in text

    @property
    def language(self) -> Language:
        return language_of("\n".join(row.question for row in self.rows))


def is_table(name: str) -> bool:
    return _kind(name) in ("excel", "csv")


def open_form(name: str, data: bytes, named: Named, max_rows: int) -> Form:
    """Raises Unreadable or ColumnsInDoubt."""
    check(name, len(data))
    match _kind(name):
        case "excel":
            sheets = read_workbook(data)
            form = Form(name, _rows_in(sheets, named, max_rows), partial(patched, data), sheets)
        case "csv":
            sheet, filled = _delimited(decode(data))
            form = Form(name, _rows_in([sheet], named, max_rows), filled, [sheet])
        case "text" | "markdown":
            lines = decode(data).splitlines()
            form = Form(name, lists.questions_in(lines), partial(lists.answered, lines))
        case _:
            raise Unreadable(
                "Only .xlsx, .csv and .txt are filled in. Copy the questions into one of those."
            )
    if not form.rows:
        raise Unreadable("No questions were found in it. Put each on a row or a line of its own.")
    if len(form.rows) > max_rows:
        raise Unreadable(f"It has more than {max_rows:,} questions. Split it, or raise max_rows.")
    return form


def _kind(name: str) -> str | None:
    return KINDS.get(PurePath(name).suffix.lower())


def _rows_in(sheets: Sequence[Sheet], named: Named, max_rows: int) -> list[Row]:
    """A sheet with no header is a cover or a list of notes, unless no sheet has one."""
    sheets = [sheet for sheet in sheets if sheet.rows]
    tables = [(sheet, header) for sheet in sheets if (header := find_header(sheet))]
    if sheets and not tables:
        longest = max(sheets, key=lambda sheet: len(sheet.rows))
        tables = [(longest, first_table_row(longest))]
    layouts = [find_layout(sheet, header, Named()) for sheet, header in tables]
    # Named columns settle the sheets that are in doubt. If none is, they overrule them all.
    overruled = all(layouts)
    found = []
    for (sheet, header), own in zip(tables, layouts, strict=True):
        if not (layout := find_layout(sheet, header, named) if overruled or not own else own):
            raise ColumnsInDoubt(sheet, header)
        found.append(rows_of(sheet, layout))
    return list(islice(chain(*found), max_rows + 1))


def _delimited(text: str) -> tuple[Sheet, Callable[[Values], bytes]]:
    if declared := _DECLARED.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = max(SEPARATORS, key=lambda candidate: _fit(text[:100_000], candidate))
    table = _rows(text.removesuffix("\n"), separator)
    sheet = Sheet()
    for number, row in enumerate(table, 1):
        if texts := {c: " ".join(cell.split()) for c, cell in enumerate(row, 1) if cell.strip()}:
            sheet.rows[number] = texts

    def filled(values: Values) -> bytes:
        rows = [list(row) for row in table]
        for (row, column), value in values.get("", {}).items():
            rows[row - 1] += [""] * (column - len(rows[row - 1]))
            # CSV has no types, so only an apostrophe keeps a spreadsheet from running it.
            rows[row - 1][column - 1] = re.sub(r"^(?=\s*[=+\-@＝＋－＠][\s\S])", "'", value)
        result = io.StringIO()
        result.write(f"sep={separator}\r\n" if declared else "")
        csv.writer(result, delimiter=separator).writerows(rows)
        return result.getvalue().encode("utf-8-sig")  # the mark by which Excel knows UTF-8

    return sheet, filled
