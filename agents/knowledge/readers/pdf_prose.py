"""From a PDF's lines to its title, headings, paragraphs and tables."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from agents.knowledge.readers.outline import Outline
from agents.knowledge.readers.pdf_lines import Line, is_wide, join, usual_size
from agents.knowledge.readers.pdf_tables import Table, aligned_rows

_DIVISION = re.compile(r"第\s*[\d一二三四五六七八九十百]+\s*[編章節条](の\d+)?")
OPENING = re.compile(
    rf"{_DIVISION.pattern}(\s|$|[（(【][^）)】]*[）)】](\s|$))|[①-⑳•●○■◆※▪]|[-–・]\s"
    r"|[(（](\d{1,2}|[a-zア-ン一-十]|[ivx]+)[)）]|[（(][^）)。]+[）)]$"
    r"|\d{1,2}(\.\d{1,2})*([.．）)](?!\d)|\u3000)|[a-z][.)]\s"
)
_SECTION_NUMBER = re.compile(r"\d{1,2}([.．]\d{1,2})*[.．]?\s")
# Without a last dot, 8.1 may as well be a figure or a cross-reference that wrapped.
_CLAUSE_NUMBER = re.compile(r"\d{1,2}(\.\d{1,2})+\s+[^a-z\s]")
_SENTENCE_END = re.compile(r"([.。:：;]|; (and|or))[”\"’)）」\]]*$")
_CONTENTS = re.compile(r"[.…・·]{5}\s*\d+$|^(目\s*次|(table of )?contents)$", re.IGNORECASE)


@dataclass
class PageText:
    number: int
    height: float
    lines: list[Line] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    has_columns: bool = False
    is_scan: bool = False
    is_garbled: bool = False


_Block = tuple[int, Line | Table]  # with the page that it starts on


def fill(outline: Outline, pages: list[PageText]) -> str:
    """Returns the title, if the first page has one."""
    headings = _Headings(pages)
    title, blocks = _take_title(_paragraphs(pages), headings)
    for (outline.page, is_row), group in groupby(blocks, lambda b: (b[0], _is_row(b[1]))):
        run = [block for _, block in group]
        if is_row and len(run) > 1:
            outline.table(aligned_rows([line for line in run if isinstance(line, Line)]))
            continue
        for block in run:
            if isinstance(block, Table):
                outline.table(block.rows)
            elif level := headings.level(block, outline.page):
                outline.heading(level, block.text)
            else:
                outline.paragraph(block.text)
    return title


class _Headings:
    """A heading is short, and either large, or numbered and in a font of its own."""

    def __init__(self, pages: list[PageText]) -> None:
        lines = [line for page in pages for line in page.lines]
        body = usual_size(lines)
        self._body = {
            page.number: max(body, usual_size(page.lines) if page.lines[10:] else 0)
            for page in pages
        }
        fonts = Counter(line.font for line in lines if len(line.text) > 25)
        self._body_fonts = {font for font, count in fonts.items() if count > fonts.total() / 10}
        # Sizes found only on a cover would put the whole document under its last line.
        inside = [line for page in pages[len(pages) > 3 :] for line in page.lines]
        self._sizes = sorted({line.size for line in inside}, reverse=True)

    def is_large(self, line: Line, page: int) -> bool:
        return line.size > 1.12 * self._body[page]

    def level(self, line: Line, page: int) -> int | None:
        text = line.text
        if len(text) > 80 or "。" in text or _is_row(line) or line.size not in self._sizes:
            return None
        number = _SECTION_NUMBER.match(text)
        stands_out = self._body_fonts and line.font not in self._body_fonts
        if self.is_large(line, page) or (number and stands_out and len(text) < 50):
            depth = len(re.findall(r"\d+", number[0])) if number else 1
            return 10 * self._sizes.index(line.size) + depth
        return None


def _take_title(blocks: list[_Block], headings: _Headings) -> tuple[str, list[_Block]]:
    """The largest text, if it is all together near the start."""
    lines = {at: block for at, (_, block) in enumerate(blocks) if isinstance(block, Line)}
    size = max((line.size for line in lines.values()), default=0)
    places = [at for at, line in lines.items() if line.size == size]
    if not places or places[-1] > 5 or places[-1] - places[0] != len(places) - 1:
        return "", blocks
    # What stands above a title is no heading, however large.
    above = [(n, replace(b, size=0) if isinstance(b, Line) else b) for n, b in blocks[: places[0]]]
    first, rest = lines[places[0]], above + blocks[places[-1] + 1 :]
    if rest and headings.is_large(first, blocks[places[0]][0]) and not OPENING.match(first.text):
        return " ".join(lines[at].text for at in places), rest
    return "", blocks


def _paragraphs(pages: list[PageText]) -> list[_Block]:
    blocks: list[_Block] = []
    previous: Line | Table | None = None
    for page in pages:
        for block in _in_order(page):
            if isinstance(block, Line) and _CONTENTS.search(block.text):
                previous = None
                continue
            number, paragraph = blocks[-1] if blocks else (0, None)
            if (
                isinstance(paragraph, Line)
                and isinstance(previous, Line)
                and isinstance(block, Line)
                and _wraps(previous, block)
                and not paragraph.text[0] == block.text[0] == "・"
            ):
                blocks[-1] = number, replace(paragraph, text=join(paragraph.text, block.text))
            else:
                blocks.append((page.number, block))
            previous = block
    return blocks


def _in_order(page: PageText) -> Iterator[Line | Table]:
    tables = sorted(page.tables, key=lambda table: table.top)
    for line in page.lines:
        while tables and tables[0].top < line.top:
            yield tables.pop(0)
        yield line
    yield from tables


def _wraps(line: Line, following: Line) -> bool:
    """Whether the line ended only because the next word would not fit."""
    if _is_row(line) or "\t" in following.text or OPENING.match(following.text):
        return False
    if _CLAUSE_NUMBER.match(following.text) and _SENTENCE_END.search(line.text):
        return False
    if abs(line.size - following.size) > 1 or following.top - line.bottom > 1.6 * line.size:
        return False
    if line.text.endswith(("。", ".")) and (
        following.top < line.top or _DIVISION.match(following.text) or following.text[0] == "・"
    ):
        return False
    word = following.text.split()[0]
    needed = 2.5 if any(map(is_wide, word)) else 1 + 0.6 * len(word)
    return line.margin - line.end < needed * line.size


def _is_row(block: Line | Table) -> bool:
    """Whether it is a row of a table without rules, rather than a number and its text."""
    if isinstance(block, Table) or "\t" not in block.text or _DIVISION.match(block.text):
        return False
    label = block.text.partition("\t")[0] + " "
    is_marker = OPENING.fullmatch(label.strip()) or _SECTION_NUMBER.fullmatch(label)
    return block.text.count("\t") > 1 or not (is_marker or len(label) == 2)
