"""Excel workbooks: the visible cells of each visible sheet, as they are shown.

The sheets' XML is read directly. openpyxl either leaves out hidden rows and merged cells, or makes
an object for every cell of a merged range, however large.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from openpyxl.utils.cell import get_column_letter, range_boundaries

from agents.knowledge.readers.document import Document, Unreadable
from agents.knowledge.readers.excel_cells import (
    Cells,
    S,
    hidden_columns,
    numbered_cells,
    numbered_rows,
)
from agents.knowledge.readers.office import (
    FALLBACK,
    Element,
    R,
    child,
    is_true,
    open_package,
)
from agents.knowledge.readers.office_drawing import A, drawn_text
from agents.knowledge.readers.outline import Outline

MAX_CELLS = 5_000_000  # in a sheet: the rows that hold anything, times the columns that do


@dataclass
class _Sheet:
    rows: dict[int, dict[int, str]] = field(default_factory=dict)
    headers: set[int] = field(default_factory=set)  # rows that hold only bold words
    uncalculated: list[str] = field(default_factory=list)


def read_excel(data: bytes) -> Document:
    outline = Outline()
    with open_package(data, "Excel", ".xlsx") as package:
        book, links = package.xml(package.main), package.links(package.main)
        cells = Cells(package, book)
        for entry in child(book, S + "sheets"):
            if entry.get("state", "visible") != "visible":
                continue
            name, part = entry.get("name", ""), links[entry.get(R + "id", "")]
            sheet = _read_sheet(package.xml(part), cells)
            _add(outline, name, sheet, package.companion(part, "drawing"))
    # With no title given, a lone sheet's name would become one, and that is often just Sheet1.
    return replace(outline.document("Workbook"), title="")


def _add(outline: Outline, name: str, sheet: _Sheet, drawing: Element) -> None:
    boxes = list(filter(None, _text_boxes(drawing)))
    if boxes or any(sheet.rows.values()):
        outline.heading(1, name)
    elif drawing.find(f".//{A}blip") is not None:
        outline.warn(f"Sheet {name} has only pictures. Add their text to its cells.")
    for table in _tables(sheet):
        if any(sum(map(bool, row)) > 1 for row in table):
            outline.table(table)
        else:  # prose, a line to a row
            outline.paragraph("\n".join(map("".join, table)))
    outline.paragraph("\n".join(boxes))
    if missing := sheet.uncalculated:
        places = ", ".join(missing[:3]) + (f" and {len(missing) - 3} more" if missing[3:] else "")
        outline.warn(
            f"Sheet {name} has formulas with no saved result ({places}). "
            "Open it in Excel and save it again."
        )


def _read_sheet(xml: Element, cells: Cells) -> _Sheet:
    sheet, hidden_rows, hidden = _Sheet(), set(), hidden_columns(xml)
    for number, row in numbered_rows(xml):
        if is_true(row.get("hidden")):
            hidden_rows.add(number)
        texts, all_bold = {}, True
        for column, cell in numbered_cells(row):
            if text := cells.text(cell):
                texts[column] = text
                all_bold &= cells.is_bold_word(cell)
            elif _is_uncalculated(cell):
                sheet.uncalculated.append(f"{get_column_letter(column)}{number}")
        if texts:
            sheet.rows[number] = texts
            if all_bold and len(texts) > 1:
                sheet.headers.add(number)
    _fill_merged(sheet.rows, [merged.get("ref", "") for merged in xml.iter(S + "mergeCell")])
    sheet.rows = {
        number: {column: text for column, text in row.items() if column not in hidden}
        for number, row in sheet.rows.items()
        if number not in hidden_rows
    }
    return sheet


def _is_uncalculated(cell: Element) -> bool:
    is_empty_text = cell.get("t") == "str" and cell.find(S + "v") is not None
    return cell.find(S + "f") is not None and not is_empty_text and not cell.findtext(S + "v")


def _fill_merged(rows: dict[int, dict[int, str]], ranges: list[str]) -> None:
    """Repeats each merged value in the rows and columns it covers, so that a row stands alone."""
    numbers, columns = sorted(rows), sorted({column for row in rows.values() for column in row})
    if len(numbers) * len(columns) > MAX_CELLS:
        raise Unreadable(
            f"A sheet has more than the limit of {MAX_CELLS:,} cells. Split it into smaller sheets."
        )
    titles = {number for number, row in rows.items() if len(row) == 1}
    for merged in ranges:
        left, top, right, bottom = (edge or 1 for edge in range_boundaries(merged))
        if text := rows.get(top, {}).get(left):
            covered = columns[bisect_left(columns, left) : bisect_right(columns, right)]
            for number in numbers[bisect_left(numbers, top) : bisect_right(numbers, bottom)]:
                rows[number] |= dict.fromkeys([left] if top in titles else covered, text)


def _tables(sheet: _Sheet) -> Iterator[list[list[str]]]:
    """A bold header below a gap or a caption starts another table, which takes the caption."""
    tables: list[list[dict[int, str]]] = [[]]
    for number, row in sorted(sheet.rows.items()):
        if number in sheet.headers and len(sheet.rows.get(number - 1, ())) < 2:
            above = tables[-1]
            tables.append([above.pop()] if above and len(above[-1]) == 1 else [])
        tables[-1].append(row)
    for table in filter(None, tables):
        columns = sorted({column for row in table for column in row})
        yield [[row.get(column, "") for column in columns] for row in table]


def _text_boxes(drawing: Element) -> Iterator[str]:
    for element in drawing:
        if element.tag == A + "p":
            yield drawn_text(element)
        elif element.tag != FALLBACK and not any(
            is_true(properties.get("hidden")) for properties in element.findall("*/{*}cNvPr")
        ):
            yield from _text_boxes(element)
