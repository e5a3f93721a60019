"""A questionnaire as a file: its rows, and the same file with answers in it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice

from openpyxl.utils.cell import get_column_letter

from agents.desks.files import kind_of
from agents.desks.questionnaire import delimited, lists
from agents.desks.questionnaire.columns import Header, Named, find_layout
from agents.desks.questionnaire.patching import patched
from agents.desks.questionnaire.rows import Row, rows_of
from agents.desks.questionnaire.sheet import Sheet, Values
from agents.desks.questionnaire.tables import tables_in
from agents.desks.questionnaire.workbook import read_workbook
from agents.errors import SodanError
from agents.knowledge.readers import check
from agents.knowledge.readers.csv import table_in
from agents.knowledge.readers.decoding import decode
from agents.knowledge.readers.document import Unreadable
from agents.language import Language, language_of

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


def open_form(name: str, data: bytes, named: Named, max_rows: int) -> Form:
    """Raises Unreadable or ColumnsInDoubt."""
    check(name, len(data))
    match kind_of(name):
        case "excel":
            sheets = read_workbook(data)
            form = Form(name, _rows_in(sheets, named, max_rows), partial(patched, data), sheets)
        case "csv":
            table = table_in(data)
            sheet, filled = delimited.as_sheet(table), partial(delimited.answered, table)
            form = Form(name, _rows_in([sheet], named, max_rows), filled, [sheet])
        case "text" | "markdown":
            lines = decode(data).splitlines()
            form = Form(name, lists.questions_in(lines), partial(lists.answered, lines))
        case _:
            raise Unreadable(
                "Only .xlsx, .csv and .txt are filled in. Copy the questions into one of those.",
                "記入できるのは .xlsx、.csv、.txt です。質問をそのいずれかに写してください。",
            )
    if not form.rows:
        raise Unreadable(
            "No questions were found in it. Put each on a row or a line of its own.",
            "質問が見つかりません。1行に1問ずつ書いてください。",
        )
    if len(form.rows) > max_rows:
        raise Unreadable(
            f"It has more than {max_rows:,} questions. Split it, or raise max_rows.",
            f"質問が上限の{max_rows:,}問（max_rows）を超えています。分けて送ってください。",
        )
    return form


def _rows_in(sheets: Sequence[Sheet], named: Named, max_rows: int) -> list[Row]:
    tables = list(tables_in(sheets))
    layouts = [find_layout(t.sheet, t.header, t.legend, Named()) for t in tables]
    # Named columns settle the tables that are in doubt. If none is, they overrule them all.
    overruled = all(layouts)
    found = []
    for table, layout in zip(tables, layouts, strict=True):
        if overruled or not layout:
            layout = find_layout(table.sheet, table.header, table.legend, named)
        if not layout:
            raise ColumnsInDoubt(table.sheet, table.header)
        found.append(rows_of(table.sheet, layout))
    return list(islice(chain(*found), max_rows + 1))
