"""Excel workbooks: the visible cells of each visible sheet, as they are shown.

The sheets' XML is read directly. openpyxl either leaves out hidden rows and merged cells, or makes
an object for every cell of a merged range, however large.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from openpyxl.utils.cell import coordinate_to_tuple, get_column_letter, range_boundaries
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

from agents.knowledge.readers.document import Document, Unreadable
from agents.knowledge.readers.excel_formats import BUILT_IN, shown
from agents.knowledge.readers.office import (
    FALLBACK,
    Element,
    Package,
    R,
    child,
    is_true,
    open_package,
)
from agents.knowledge.readers.office_drawing import A, drawn_text
from agents.knowledge.readers.outline import Outline

S = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"

MAX_CELLS = 5_000_000  # in a sheet: the rows that hold anything, times the columns that do

_ESCAPE = re.compile(r"_x(00[0-9A-Fa-f]{2})_")


@dataclass
class _Sheet:
    rows: dict[int, dict[int, str]] = field(default_factory=dict)
    headers: set[int] = field(default_factory=set)  # rows that hold only bold words
    uncalculated: list[str] = field(default_factory=list)


def read_excel(data: bytes) -> Document:
    outline = Outline()
    with open_package(data, "Excel", ".xlsx") as package:
        book, links = package.xml(package.main), package.links(package.main)
        cells = _Cells(package, book)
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


class _Cells:
    """The strings, formats and calendar that all of a workbook's cells refer to."""

    def __init__(self, package: Package, book: Element) -> None:
        self._strings = [_string(s) for s in package.companion(package.main, "sharedStrings")]
        styles = package.companion(package.main, "styles")
        codes = BUILT_IN | {
            int(custom.get("numFmtId", "0")): custom.get("formatCode", "")
            for custom in styles.findall(f"{S}numFmts/{S}numFmt")
        }
        bold_fonts = {
            str(index)
            for index, font in enumerate(styles.findall(f"{S}fonts/*"))
            if any(is_true(bold.get("val", "1")) for bold in font.iter(S + "b"))
        }
        self._formats: dict[str, str] = {}
        self._bold = set()
        for index, style in enumerate(styles.findall(f"{S}cellXfs/{S}xf")):
            self._formats[str(index)] = codes.get(int(style.get("numFmtId", "0")), "")
            if style.get("fontId") in bold_fonts:
                self._bold.add(str(index))
        from_1904 = any(is_true(p.get("date1904")) for p in book.iter(S + "workbookPr"))
        self._epoch = MAC_EPOCH if from_1904 else WINDOWS_EPOCH

    def text(self, cell: Element) -> str:
        kind, value = cell.get("t", "n"), cell.findtext(S + "v")
        if kind == "inlineStr":
            return "".join(map(_string, cell.iter(S + "is")))
        if not value:
            return ""
        match kind:
            case "s":
                return self._strings[int(value)]
            case "b":
                return "TRUE" if is_true(value) else "FALSE"
            case "n":
                return shown(float(value), self._formats.get(cell.get("s", "0"), ""), self._epoch)
            case "d":
                return value.removesuffix("T00:00:00").replace("T", " ")
        return value

    def is_bold_word(self, cell: Element) -> bool:
        return cell.get("s") in self._bold and cell.get("t") in ("s", "inlineStr")


def _string(item: Element) -> str:
    """Without its furigana, which is in `rPh`."""
    pieces = item.findall(S + "t") + item.findall(f"{S}r/{S}t")
    text = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), "".join(t.text or "" for t in pieces))
    return " ".join(text.splitlines()).strip()


def _read_sheet(xml: Element, cells: _Cells) -> _Sheet:
    sheet, number = _Sheet(), 0
    hidden_rows = set()
    hidden_columns = {
        column
        for span in xml.findall(f"{S}cols/{S}col")
        if is_true(span.get("hidden"))
        for column in range(int(span.get("min", "0")), min(int(span.get("max", "0")), 2**14) + 1)
    }
    for row in xml.iter(S + "row"):
        number, column = int(row.get("r", number + 1)), 0
        if is_true(row.get("hidden")):
            hidden_rows.add(number)
        texts, all_bold = {}, True
        for cell in row.iter(S + "c"):
            column = coordinate_to_tuple(place)[1] if (place := cell.get("r")) else column + 1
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
        number: {column: text for column, text in row.items() if column not in hidden_columns}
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
