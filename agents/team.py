"""Who answers, with what, and within which limits."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from pydantic import Field

from agents.desks.options import DeskOptions
from agents.knowledge.folder import Audience, Folder
from agents.knowledge.library import Library
from agents.language import Phrase
from agents.model import Models
from agents.question import Question
from agents.records import Options
from agents.tools import Tool

if TYPE_CHECKING:
    from agents.web import Web


class Limits(Options):
    """The `[answers]` table of sodan.toml."""

    min_experts: int = Field(2, ge=1)
    speculate: int = Field(3, ge=0)  # experts that start before the plan is made
    max_length: int = Field(2000, ge=200)  # characters in a reply or a conclusion
    question_chars: int = Field(4000, ge=1)
    paste_chars: int = Field(50_000, ge=1)  # of a document pasted for a desk
    personal_contact: str | None = None  # for harassment, health and the like
    max_searches: int = Field(1, ge=0)  # further searches that an expert may ask for
    max_tool_calls: int = Field(4, ge=0)  # by one expert for one question
    max_revisions: int = Field(2, ge=0)  # times that a conclusion is sent back
    passage_chars: int = Field(6000, ge=500)  # of documents in an expert's prompt
    history_chars: int = Field(6000, ge=0)  # of earlier turns in any prompt


@dataclass(frozen=True)
class Expert:
    name: str
    title: Phrase
    description: str  # the planner chooses by this
    instructions: str = ""
    folders: tuple[Folder, ...] = ()
    tools: tuple[Tool, ...] = ()
    contact: str | None = None
    forward_to: tuple[str, ...] = ()  # where the contact is, as each platform names it
    timeout: float | None = None

    @property
    def is_general(self) -> bool:
        """The one expert that answers from the model's knowledge, and never for the company."""
        return self.name == "general"

    def folders_open_to(self, audience: Audience) -> list[Folder]:
        return [folder for folder in self.folders if folder.is_open_to(audience)]

    def tools_open_to(self, question: Question) -> list[Tool]:
        return [tool for tool in self.tools if tool.is_open_to(question)]


@dataclass(frozen=True)
class Team:
    experts: Mapping[str, Expert]
    library: Library
    models: Models
    limits: Limits = field(default_factory=Limits)
    web: "Web | None" = None
    desks: DeskOptions = field(default_factory=DeskOptions)
    playbook: tuple[Folder, ...] = ()  # read by the contract desk alone

    @property
    def folders(self) -> list[Folder]:
        read = [folder for expert in self.experts.values() for folder in expert.folders]
        return list(dict.fromkeys([*read, *self.playbook]))

    def folders_open_to(self, audience: Audience) -> list[Folder]:
        return [folder for folder in self.folders if folder.is_open_to(audience)]

    def experts_open_to(self, audience: Audience) -> list[Expert]:
        """An expert with no sources for this audience has nothing to say, so is not named."""
        return [
            e
            for e in self.experts.values()
            if e.is_general or e.tools or e.folders_open_to(audience)
        ]


DEFAULT_EXPERTS = (
    Expert(
        "rules",
        Phrase(ja="社内規定", en="Company rules"),
        "Work rules and company policies: hours, leave, pay, benefits, expenses, conduct, security",
    ),
    Expert(
        "sales",
        Phrase(ja="営業", en="Sales"),
        "Sales practice: customers, proposals, pricing, contracts, entertaining, sales tools",
    ),
    Expert(
        "general",
        Phrase(ja="一般知識", en="General knowledge"),
        "Knowledge from outside the company: the law, terms, technology, business manners",
    ),
)
