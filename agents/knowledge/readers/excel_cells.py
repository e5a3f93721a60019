"""A worksheet's XML: where its rows and cells are, and the text that each cell shows."""

import re
from collections.abc import Iterator

from openpyxl.utils.cell import coordinate_to_tuple
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

from agents.knowledge.readers.excel_formats import BUILT_IN, shown
from agents.knowledge.readers.office import Element, Package, is_true

S = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"

LAST_ROW, LAST_COLUMN = 2**20, 2**14

_ESCAPE = re.compile(r"_x(00[0-9A-Fa-f]{2})_")


class Cells:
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


def numbered_rows(sheet: Element) -> Iterator[tuple[int, Element]]:
    return _numbered(sheet, "{*}row")


def numbered_cells(row: Element) -> Iterator[tuple[int, Element]]:
    return _numbered(row, "{*}c")


def _numbered(parent: Element, tag: str) -> Iterator[tuple[int, Element]]:
    """A row or a cell may leave its place unsaid, if it is the next."""
    number = 0
    for element in parent.iter(tag):
        place = element.get("r") or str(number + 1)
        number = int(place) if place.isdigit() else coordinate_to_tuple(place)[1]
        yield number, element


def column_spans(sheet: Element) -> Iterator[tuple[range, Element]]:
    """Each run of columns that has a width or a format of its own."""
    for span in sheet.iterfind("{*}cols/{*}col"):
        yield (
            range(int(span.get("min", "0")), min(int(span.get("max", "0")), LAST_COLUMN) + 1),
            span,
        )


def hidden_columns(sheet: Element) -> set[int]:
    return {
        c for columns, span in column_spans(sheet) if is_true(span.get("hidden")) for c in columns
    }
