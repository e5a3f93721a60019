"""All that the orchestrator is told. It keeps no state of its own."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date

from agents.events import Conclusion, Event
from agents.knowledge.folder import Audience
from agents.language import Language, language_of


@dataclass(frozen=True)
class Asker:
    """Who is asking, as the platform vouches for it. No model can change this."""

    platform: str  # "slack", "teams" or "terminal"
    id: str  # a Slack member id, an Entra object id or a login name


@dataclass(frozen=True)
class Turn:
    """An earlier message in the conversation, and the events that answered it."""

    text: str
    events: Sequence[Event]

    @property
    def conclusion(self) -> Conclusion | None:
        return next((event for event in self.events if isinstance(event, Conclusion)), None)

    @property
    def answer(self) -> str:
        return self.conclusion.text if self.conclusion else ""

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

    @property
    def language(self) -> Language:
        """A message with no words of its own, such as "3?", goes on in the last one's language."""
        texts = [self.text, *(turn.text for turn in reversed(self.history))]
        return language_of(next((text for text in texts if any(map(str.isalpha, text))), ""))


def remembered(history: Sequence[Turn], open_folders: Iterable[str], budget: int) -> list[Turn]:
    """The latest turns since a reset that fit the budget and that this audience may see.

    Old turns are dropped whole, never summarised, so that each keeps its provenance.
    """
    visible = frozenset(open_folders)
    kept: list[Turn] = []
    for turn in reversed(history):
        courtesy = turn.conclusion.courtesy if turn.conclusion else None
        if courtesy == "reset":
            break
        refused = turn.conclusion and turn.conclusion.status == "refused"
        if courtesy or refused or not turn.folders <= visible:
            continue
        budget -= len(turn.text) + len(turn.answer)
        if budget < 0:
            break
        kept.append(turn)
    return kept[::-1]
