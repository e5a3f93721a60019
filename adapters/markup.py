"""The little Markdown that a post may use, parsed so that each platform can draw it natively.

It is read line by line, not as CommonMark, whose bold fails beside Japanese punctuation. Whatever
is not listed here stays text, and a link always shows its address, so none can be disguised.
"""

import re
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from agents.links import URL

Style = Literal["plain", "bold", "link", "inserted", "deleted"]

_LABELLED_LINK = re.compile(r"!?\[([^\[\]\n]{0,300})\]\((https?://[^\s()]{1,2000})\)")
_STYLED = re.compile(
    r"\*\*(?P<bold>[^*\n]{1,2000})\*\*"
    r"|<\+\+(?P<inserted>(?:(?!<\+\+).)+?)\+\+>"
    r"|<--(?P<deleted>(?:(?!<--).)+?)-->"
    rf"|(?P<link>{URL.pattern})"
)
_ITEM = re.compile(r"( *)(?:[-*•]|(\d{1,3})[.)]) +(.*)")
_TABLE_RULE = re.compile(r"[\s|:]*-[\s|:-]*")


@dataclass(frozen=True)
class Span:
    text: str
    style: Style = "plain"


@dataclass(frozen=True)
class Line:
    """A line of prose (empty between paragraphs), of a quotation, or of a list."""

    spans: tuple[Span, ...]
    kind: Literal["text", "quote", "item"] = "text"
    marker: str = ""  # an item's "•" or "2."
    depth: int = 0

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


@dataclass(frozen=True)
class Table:
    rows: tuple[tuple[str, ...], ...]  # the header first, all of one width


def parse(text: str) -> list[Line | Table]:
    blocks: list[Line | Table] = []
    lines = _LABELLED_LINK.sub(r"\1 (\2)", text).strip().splitlines()
    for is_table, run in groupby(lines, _is_table_row):
        rows = list(run)
        blocks += [_table(rows)] if is_table else map(_line, rows)
    return blocks


def plain(text: str) -> str:
    """For notifications, and for a platform that refuses the rich form."""
    return "\n".join(map(plain_block, parse(text)))


def _is_table_row(line: str) -> bool:
    return line.removeprefix("> ").strip().startswith("|")


def _table(lines: list[str]) -> Table:
    bare = [line.removeprefix("> ").strip().removeprefix("|").removesuffix("|") for line in lines]
    rows = [
        [cell.strip().replace("**", "").replace(r"\|", "|") for cell in re.split(r"(?<!\\)\|", row)]
        for at, row in enumerate(bare)
        if not (at == 1 and _TABLE_RULE.fullmatch(row))
    ]
    width = max(map(len, rows))
    return Table(tuple((*row, *[""] * (width - len(row))) for row in rows))


def _line(line: str) -> Line:
    if line.startswith("> "):
        return Line(_spans(line[2:]), "quote")
    if item := _ITEM.fullmatch(line):
        indent, number, text = item.groups()
        return Line(_spans(text), "item", f"{number}." if number else "•", min(len(indent) // 2, 3))
    return Line(_spans(re.sub(r"^#{1,6} +(.+)", r"**\1**", line)))


def _spans(text: str) -> tuple[Span, ...]:
    spans, at = [], 0
    for found in _STYLED.finditer(text):
        style: Style = found.lastgroup  # type: ignore[assignment]  # the groups are named as styles
        spans += [Span(text[at : found.start()]), Span(found[style], style)]
        at = found.end()
    return tuple(span for span in [*spans, Span(text[at:])] if span.text)


def plain_block(block: Line | Table) -> str:
    if isinstance(block, Table):
        return "\n".join(" | ".join(row) for row in block.rows)
    forms = {"inserted": "<++{}++>", "deleted": "<--{}-->"}
    text = "".join(forms.get(span.style, "{}").format(span.text) for span in block.spans)
    lead = {"text": "", "quote": "> ", "item": f"{'  ' * block.depth}{block.marker} "}
    return lead[block.kind] + text
