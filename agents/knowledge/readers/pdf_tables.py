"""Tables on a PDF page."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass
from functools import reduce
from math import inf

from pdfplumber.page import Page

from agents.knowledge.readers.pdf_forms import forms
from agents.knowledge.readers.pdf_lines import Character, Line, columns, fragments, join

_MOST_RULES = 3000  # more make a drawing, in which the search for cells is very slow

_Box = tuple[float, float, float, float]


@dataclass(frozen=True)
class Table:
    top: float
    rows: list[list[str]]


def split_tables(page: Page, characters: list[Character]) -> tuple[list[Table], list[Character]]:
    """The page's tables, and the characters outside them."""
    tables = []
    ruled = page.filter(_is_rule)
    for found in ruled.find_tables() if len(ruled.edges) <= _MOST_RULES else []:
        xs = sorted({cell[0] for cell in found.cells})
        ys = sorted({cell[1] for cell in found.cells})
        if len(xs) < 2 or len(ys) < 2:  # a frame around text
            continue
        grid: dict[tuple[int, int], _Box] = {
            (row, column): cell
            for cell in found.cells
            for row in range(bisect_left(ys, cell[1]), bisect_left(ys, cell[3]))
            for column in range(bisect_left(xs, cell[0]), bisect_left(xs, cell[2]))
        }
        contents: dict[_Box | None, list[Character]] = defaultdict(list)
        for character in characters:
            x = (character["x0"] + character["x1"]) / 2
            y = (character["top"] + character["bottom"]) / 2
            cell = grid.get((bisect_right(ys, y) - 1, bisect_right(xs, x) - 1))
            contents[cell if cell and x < cell[2] and y < cell[3] else None].append(character)
        characters = contents.pop(None, [])
        texts = {cell: _text(inside) for cell, inside in contents.items()}
        rows = []
        for row in range(len(ys)):
            cells = [grid.get((row, column)) for column in range(len(xs))]
            rows.append([texts.get(c, "") for c in (cells if len(set(cells)) > 1 else cells[:1])])
        if texts:
            tables.append(Table(found.bbox[1], rows))
    for form in forms(ruled.horizontal_edges, characters, page.width):
        top, bottom = form[0].top, form[-1].bottom
        tables.append(Table(top, [[field.label, field.text] for field in form]))
        characters = [c for c in characters if not top < (c["top"] + c["bottom"]) / 2 < bottom]
    return tables, characters


def aligned_rows(lines: list[Line]) -> list[list[str]]:
    """A table without rules: its columns are divided by the gaps that no row crosses."""
    starts: list[float] = []
    reach = -inf
    for part in sorted((part for line in lines for part in line.parts), key=lambda p: p.start):
        if part.start > reach:
            starts.append(part.start)
        reach = max(reach, part.end)
    rows = [[""] * len(starts) for _ in lines]
    for row, line in zip(rows, lines, strict=True):
        for part in line.parts:
            column = bisect_right(starts, part.start) - 1
            row[column] = f"{row[column]} {part.text}".lstrip()
    return rows


def _is_rule(shape: Character) -> bool:
    """Word shades a cell line by line, and the edges of that shading are not the table's."""
    return bool(shape.get("stroke") or min(shape["width"], shape["height"]) < 3)


def _text(characters: list[Character]) -> str:
    lines = [line for column in columns(fragments(characters), 0) for line in column]
    return reduce(join, (line.text.replace("\t", " ") for line in lines), "")
