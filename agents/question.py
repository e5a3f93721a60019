"""All that the orchestrator is told. It keeps no state of its own."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from agents.events import Conclusion, Desk, Event
from agents.knowledge.folder import Audience
from agents.language import Language, language_of

ANSWER_CHARS = 2000  # recalled of an answer; only a desk's are longer, and it keeps its own state

PASTED = "pasted.txt"  # the name of an attachment that was typed into the message


@dataclass(frozen=True)
class Asker:
    """Who is asking, as the platform vouches for it. No model can change this."""

    platform: str  # "slack", "teams" or "terminal"
    id: str  # a Slack member id, an Entra object id or a login name
    name: str = ""  # as colleagues know them, where that was looked up


@dataclass(frozen=True)
class Attachment:
    """A file in a conversation. It never enters the company's index."""

    name: str
    data: bytes = field(default=b"", repr=False)
    problem: str | None = None  # why it cannot be read
    pasted: bool = False  # it is the message itself, which was too long for a question


@dataclass(frozen=True)
class Turn:
    """An earlier message in the conversation, and the events that answered it."""

    text: str
    events: Sequence[Event]
    attachments: Sequence[Attachment] = ()

    @property
    def conclusion(self) -> Conclusion | None:
        return next((event for event in self.events if isinstance(event, Conclusion)), None)

    @property
    def answer(self) -> str:
        text = self.conclusion.text if self.conclusion else ""
        return text if len(text) <= ANSWER_CHARS else f"{text[:ANSWER_CHARS]}…"

    @property
    def folders(self) -> frozenset[str]:
        return frozenset(folder for event in self.events for folder in event.folders)


@dataclass(frozen=True)
class Question:
    text: str
    history: Sequence[Turn] = ()  # oldest first
    audience: Audience = field(default_factory=Audience)
    experts: Sequence[str] = ()  # overrides the planner's choice
    asker: Asker | None = None
    today: date = field(default_factory=date.today)
    attachments: Sequence[Attachment] = ()
    earlier: Sequence[Turn] = ()  # set by the pipeline: all of the history, fitting a prompt or not
    locale: Language = "en"  # of the asker's app, for a conversation with no words yet

    @property
    def language(self) -> Language:
        """A message with no words of its own, such as "3?", goes on in the last one's language."""
        texts = [self.text, *(turn.text for turn in reversed(self.history))]
        worded = (text for text in texts if any(map(str.isalpha, text)))
        return next(map(language_of, worded), self.locale)

    @property
    def files(self) -> list[Attachment]:
        """The conversation's readable files, newest first."""
        messages: list[Question | Turn] = [self, *reversed(self.earlier)]
        return [file for message in messages for file in message.attachments if not file.problem]

    @property
    def open_desk(self) -> Desk | None:
        """The desk that gave the last answer."""
        last = next(filter(None, (turn.conclusion for turn in reversed(self.earlier))), None)
        return last.desk.desk if last and last.desk else None

    def desk_data(self, desk: Desk) -> dict[str, Any] | None:
        """Where that desk left off, even if other questions came between."""
        states = (turn.conclusion.desk for turn in reversed(self.earlier) if turn.conclusion)
        return next((state.data for state in states if state and state.desk == desk), None)
