"""From a grid of cells, as people lay one out, to the lines of a table."""

import re

from agents.knowledge.readers.tiers import joined

_NUMBER = re.compile(r"[-+¥￥$]?\d[\d,./:-]*[%円]?")
_YEAR = re.compile(r"(?:19|20)\d\d")
LONGEST_LABEL = 80


def table_lines(rows: list[list[str]], header: bool | None) -> list[str]:
    """The cells are single lines already. Title rows come first, as prose."""
    if header and rows and not any(rows[0]):
        header = None
    rows = _trimmed(rows)
    count = 0 if header is False else _title_rows(rows)
    if header is not False:
        for at in range(max(count - 1, 0), min(count + 1, len(rows) - 2)):
            if both := joined(*rows[at : at + 3]):  # a sparse upper row looks like a title
                rows[at : at + 2], count, header = [both], at, True
                break
    titles = [" ".join(dict.fromkeys(filter(None, row))) for row in rows[:count]]
    rows = _trimmed(rows[count:])
    lines = [_line(row) for row in rows]
    if len(rows) > 1 and (_looks_like_header(rows[0]) if header is None else header):
        lines.insert(1, _line(["---"] * len(rows[0])))
    return titles + lines


def _trimmed(rows: list[list[str]]) -> list[list[str]]:
    used = sorted({at for row in rows for at, cell in enumerate(row) if cell})
    return [[row[at] if at < len(row) else "" for at in used] for row in rows if any(row)]


def _title_rows(rows: list[list[str]]) -> int:
    """A title fills one cell, merged or not. Above a wide table, it may fill two."""
    widest = max((sum(map(bool, row)) for row in rows), default=0)
    for at, row in enumerate(rows):
        filled = sum(map(bool, row))
        merged = row[0] and len(set(row) - {""}) == 1 and widest > 1
        if not (merged or (filled <= 2 and filled * 2 < widest)):
            return at if at < len(rows) - 1 or at == 1 else 0
    return 0


def _looks_like_header(row: list[str]) -> bool:
    numbers = [cell for cell in row if _NUMBER.fullmatch(cell) and not _YEAR.fullmatch(cell)]
    # One figure marks a record, but a run of them is a scale: years of service, say.
    return len(numbers) not in (1, 2) and max(map(len, row)) <= LONGEST_LABEL


def _line(row: list[str]) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |"
