"""Blocks as an Adaptive Card, the only way to show a table or a button.

Every word is in a TextRun, which unlike a TextBlock is not read as Markdown.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from adapters.markup import Line, Span, Table
from adapters.post import Button
from adapters.presses import MAX_REASON_CHARS
from adapters.teams.layout import Block, Excerpt, Footnote, Note, address, lead
from adapters.teams.wording import EXCERPTS
from adapters.wording import SEND, WHAT_WAS_WRONG
from agents.language import Language

Json = dict[str, Any]

_CARD = {"type": "AdaptiveCard", "version": "1.5"}
_STYLES: dict[str, Json] = {
    "bold": {"weight": "Bolder"},
    "code": {"fontType": "Monospace"},
    "inserted": {"color": "Good", "weight": "Bolder", "underline": True},
    "deleted": {"color": "Attention", "strikethrough": True},
}


def card(
    blocks: Sequence[Block], buttons: Sequence[Button] = (), language: Language = "en"
) -> Json:
    gap = Line(())
    body = [
        {**element(block), "spacing": "Medium" if before == gap else "Small"}
        for before, block in pairwise([None, *blocks])
        if block and block != gap
    ]
    actions = [_action(button, language) for button in buttons]
    if folded := [part for part in body if "isVisible" in part]:
        for at, part in enumerate(folded):
            part["id"] = f"excerpt{at}"
        unfold = {"type": "Action.ToggleVisibility", "targetElements": [p["id"] for p in folded]}
        actions.append({**unfold, "title": EXCERPTS(language)})
    return {**_CARD, "msteams": {"width": "Full"}, "body": body, "actions": actions}


def _action(button: Button, language: Language) -> Json:
    """👎 unfolds a box for the reason, which may be sent empty."""
    press = {"type": "Action.Execute", "verb": "press", "data": button.press.model_dump()}
    if button.press.action != "unhelpful":
        return {**press, "title": button.label, "associatedInputs": "none"}
    reason = {
        "type": "Input.Text",
        "id": "reason",
        "placeholder": WHAT_WAS_WRONG(language),
        "maxLength": MAX_REASON_CHARS,
    }
    form = {**_CARD, "body": [reason], "actions": [{**press, "title": SEND(language)}]}
    return {"type": "Action.ShowCard", "title": button.label, "card": form}


def element(block: Block) -> Json:
    if isinstance(block, Table):
        return _table(block)
    start = ("│ " if block.kind == "quote" else "") + lead(block)
    line = _rich_text(Span(start), *block.spans)
    if isinstance(block, Footnote):
        line["inlines"] = [{**run, "size": "Small"} for run in line["inlines"]]
    return {**line, "isVisible": False} if isinstance(block, Excerpt) else line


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
    text = span.text.replace("{{", "{\u2060{")  # or the card would evaluate {{DATE(...)}}
    run = {"type": "TextRun", "text": text, **_STYLES.get(span.style, {})}
    if isinstance(span, Note):
        run["isSubtle"] = True
    if url := address(span):
        run["selectAction"] = {"type": "Action.OpenUrl", "url": url}
    return run
