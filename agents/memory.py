"""How much of a conversation may be used for its next message."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TypeVar

from agents.question import PASTED, Attachment, Question, Turn
from agents.team import Team

PASTE_EDGE_CHARS = 400  # a request comes before a pasted document, or after it

Message = TypeVar("Message", Question, Turn)


def recalled(question: Question, team: Team) -> Question:
    """The question with only the turns that its audience may see, and pastes made into files."""
    limits = team.limits
    folders = {folder.name for folder in team.folders_open_to(question.audience)}
    turns = [_unpasted(turn, limits.question_chars) for turn in usable(question.history, folders)]
    question = _unpasted(question, limits.question_chars)
    return replace(question, history=latest(turns, limits.history_chars), earlier=turns)


def usable(history: Sequence[Turn], open_folders: Collection[str]) -> list[Turn]:
    """The turns since the last reset that drew on no folder but these."""
    turns: list[Turn] = []
    for turn in history:
        ending = turn.conclusion
        if ending and ending.courtesy == "reset":
            turns.clear()
        elif ending and (ending.courtesy or ending.moved or ending.status == "refused"):
            continue
        elif turn.folders.issubset(open_folders):
            turns.append(turn)
    return turns


def latest(turns: Sequence[Turn], budget: int) -> list[Turn]:
    """Old turns are dropped whole, never summarised, so that each keeps its provenance."""
    kept: list[Turn] = []
    for turn in reversed(turns):
        budget -= len(turn.text) + len(turn.answer)
        if budget < 0:
            break
        kept.append(turn)
    return kept[::-1]


def _unpasted(message: Message, limit: int) -> Message:
    text = message.text
    if len(text) <= limit:
        return message
    paste = Attachment(PASTED, text.encode(), pasted=True)
    edges = f"{text[:PASTE_EDGE_CHARS]}\n…\n{text[-PASTE_EDGE_CHARS:]}"
    return replace(message, text=edges, attachments=(*message.attachments, paste))
