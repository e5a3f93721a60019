"""The summarizer: a draft of the conclusion, out of the experts' replies."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from pydantic import BaseModel

from agents import wording
from agents.citations import renumbered, tidy_markers
from agents.events import Reply, Trouble
from agents.knowledge.passage import Passage
from agents.language import Language
from agents.prompts import conversation, instructions, numbered, prompt, sent_back, tagged, write_in
from agents.question import Question
from agents.team import Team


class Summary(BaseModel):
    status: Literal["answered", "partial", "not_found", "general", "clarify"]
    answer: str
    agreements: str | None
    disagreements: str | None
    below_law: bool

    @classmethod
    def of(cls, answer: str) -> "Summary":
        return cls(
            status="answered", answer=answer, agreements=None, disagreements=None, below_law=False
        )

    def text(self, language: Language) -> str:
        if self.status == "not_found":
            return wording.NOT_FOUND(language)
        parts = [self.answer]
        if self.agreements and self.status != "clarify":
            parts.append(wording.AGREEMENTS(language, text=self.agreements))
        if self.disagreements and self.status != "clarify":
            parts.append(wording.DISAGREEMENTS(language, text=self.disagreements))
        return tidy_markers("\n\n".join(parts)).strip()


@dataclass(frozen=True)
class Testimony:
    """What the experts said and all that they read, under one numbering."""

    replies: Sequence[Reply]

    @cached_property
    def passages(self) -> list[Passage]:
        return list(dict.fromkeys(passage for reply in self.replies for passage in reply.passages))

    @cached_property
    def spoken(self) -> dict[str, Reply]:
        return {reply.expert: reply for reply in self.replies if reply.text}

    @property
    def from_company(self) -> bool:
        return any(reply.status == "answered" for reply in self.replies)

    @property
    def unheard(self) -> list[Reply]:
        """The company's experts that failed."""
        return [reply for reply in self.replies if reply.trouble and reply.expert != "general"]

    @property
    def setback(self) -> Trouble | None:
        """The failure that leaves nothing to conclude from. General knowledge must not stand in
        for documents that nobody managed to read."""
        if self.from_company:
            return None
        failed = self.unheard if self.spoken else [*self.unheard, *self.replies]
        return next((reply.trouble for reply in failed if reply.trouble), None)

    def without(self, withdrawn: Collection[str]) -> "Testimony":
        """The same passages, with these experts' words taken back."""
        silence = {"status": "silent", "text": ""}
        return Testimony(
            [r.model_copy(update=silence) if r.expert in withdrawn else r for r in self.replies]
        )

    def text_of(self, reply: Reply) -> str:
        """A reply, citing by this numbering."""

        def pieces(number: int) -> list[int]:
            cited = reply.citations[number - 1].passage
            return [
                n
                for n, passage in enumerate(self.passages, 1)
                if passage.text in cited.text and passage.whereabouts == cited.whereabouts
            ]

        return renumbered(reply.text, pieces)


async def summarize(
    question: Question,
    language: Language,
    testimony: Testimony,
    team: Team,
    rejected: str = "",
    objections: Sequence[str] = (),
) -> Summary:
    replies = [
        tagged("reply", testimony.text_of(reply), expert=reply.expert, title=reply.title)
        for reply in testimony.spoken.values()
    ]
    messages = prompt(
        instructions("summarizer"),
        numbered(testimony.passages),
        *replies,
        conversation(question),
        sent_back(rejected, objections),
        write_in(language),
    )
    return await team.models.ask("summarizer", Summary, messages)
