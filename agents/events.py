"""What happens to a question. These events are the API, the journal and the history."""

from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from agents.knowledge.passage import Passage
from agents.language import Language
from agents.records import Record

Status = Literal["answered", "general", "quoted", "not_found", "clarify", "refused", "failed"]
Courtesy = Literal["help", "reset", "thanks"]
Trouble = Literal[
    "no_model", "unreachable", "misconfigured", "timeout", "unusable", "unverified", "unchecked"
]
ReplyStatus = Literal["answered", "general", "quoted", "silent", "failed", "corrected"]


class Citation(Passage):
    """The passage behind `[number]` in the same event's text."""

    number: int
    quote: str  # copied out of the passage by code, never written by a model

    @property
    def passage(self) -> Passage:
        return Passage(**dict(self))


class ModelCall(Record):
    agent: str
    model: str
    seconds: float
    input_tokens: int = 0
    output_tokens: int = 0


class Stage(Record):
    key: str = ""  # unique within a question: `plan`, `reply:rules`, `conclusion`
    language: Language
    folders: frozenset[str] = frozenset()  # whose text went into it, cited or not
    seconds: float = 0
    calls: tuple[ModelCall, ...] = ()


class Started(Stage):
    """Work has begun that is worth a progress message."""

    type: Literal["started"] = "started"


class Plan(Stage):
    type: Literal["plan"] = "plan"
    experts: dict[str, str]  # name: title
    queries: tuple[str, ...] = ()
    clarify: str | None = None  # a question to ask back, in place of consulting anyone
    trouble: Trouble | None = None  # why search scores chose the experts, if they did


class Reply(Stage):
    type: Literal["reply"] = "reply"
    expert: str
    title: str
    status: ReplyStatus
    text: str = ""
    citations: tuple[Citation, ...] = ()
    passages: tuple[Passage, ...] = ()  # all that the expert read
    trouble: Trouble | None = None


class Conclusion(Stage):
    """Always the last event."""

    type: Literal["conclusion"] = "conclusion"
    status: Status
    text: str
    citations: tuple[Citation, ...] = ()
    trouble: Trouble | None = None
    courtesy: Courtesy | None = None  # set when the message was not a question
    corrections: tuple[Reply, ...] = ()  # each replaces the reply with the same key
    partial: bool = False  # the documents answer only part of the question
    conflict: bool = False  # the documents disagree
    below_law: bool = False  # a cited rule may give less than the law requires


Event = Started | Plan | Reply | Conclusion

EVENT_JSON: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="type")])
