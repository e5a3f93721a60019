"""Blocks as an Adaptive Card, the only way to show a table.

Every word is in a TextRun, which unlike a TextBlock is not read as Markdown.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from adapters.markup import Line, Span, Table
from adapters.teams.layout import Block, Note, address, lead, shown

Json = dict[str, Any]

_STYLES: dict[str, Json] = {
    "bold": {"weight": "Bolder"},
    "code": {"fontType": "Monospace"},
    "inserted": {"color": "Good"},
    "deleted": {"color": "Attention", "strikethrough": True},
}


def card(blocks: Sequence[Block]) -> Json:
    gap = Line(())
    body = [
        {**element(block), "spacing": "Medium" if before == gap else "Small"}
        for before, block in pairwise([None, *blocks])
        if block and block != gap
    ]
    return {"type": "AdaptiveCard", "version": "1.5", "msteams": {"width": "Full"}, "body": body}


def element(block: Block) -> Json:
    if isinstance(block, Table):
        return _table(block)
    start = ("│ " if block.kind == "quote" else "") + lead(block)
    return _rich_text(Span(start), *block.spans)


def _table(table: Table) -> Json:
    def row(cells: tuple[str, ...], header: bool) -> Json:
        texts = [_rich_text(Span(cell or " ", "bold" if header else "plain")) for cell in cells]
        return {"type": "TableRow", "cells": [{"type": "TableCell", "items": [t]} for t in texts]}

    return {
        "type": "Table",
        "columns": [{"width": 1} for _ in table.rows[0]],
        "rows": [row(cells, header=at == 0) for at, cells in enumerate(table.rows)],
    }


def _rich_text(*spans: Span) -> Json:
    return {"type": "RichTextBlock", "inlines": [_run(span) for span in spans if span.text]}


def _run(span: Span) -> Json:
    text = shown(span).replace("{{", "{\u2060{")  # or the card would evaluate {{DATE(...)}}
    run = {"type": "TextRun", "text": text, **_STYLES.get(span.style, {})}
    if isinstance(span, Note):
        run["isSubtle"] = True
    if url := address(span):
        run["selectAction"] = {"type": "Action.OpenUrl", "url": url}
    return run
