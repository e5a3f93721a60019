"""What happens to a question. These events are the API, the journal and the history."""

from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, TypeAdapter

from agents.knowledge.passage import Passage
from agents.language import Language
from agents.records import Record

Status = Literal["answered", "general", "quoted", "not_found", "clarify", "refused", "failed"]
Courtesy = Literal["help", "reset", "thanks"]
Trouble = Literal[
    "no_model",
    "over_budget",
    "unreachable",
    "misconfigured",
    "timeout",
    "unusable",
    "unverified",
    "unchecked",
]
Desk = Literal["contract", "questionnaire"]
Holder = Literal["triage", Desk]
ReplyStatus = Literal["answered", "general", "quoted", "silent", "failed", "corrected"]

QUOTE_MODE: tuple[Trouble, ...] = ("no_model", "over_budget")  # no call is even tried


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
    desk: Desk | None = None  # work on a document, in place of the experts
    personal: bool = False  # harassment, health: answered in private, and kept out of reports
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


class Notice(Stage):
    """Something to say beside the answer, such as a file that could not be read."""

    type: Literal["notice"] = "notice"
    text: str


class Handoff(Stage):
    type: Literal["handoff"] = "handoff"
    source: Holder = "triage"
    target: Holder


class Step(Stage):
    """A finished piece of a desk's work, such as `row:17`. Only that desk reads its data."""

    type: Literal["step"] = "step"
    data: dict[str, Any] = {}
    total: int = 0  # of steps whose keys begin as this one's does, for showing progress


class File(Stage):
    """A desk's result, under a key that begins with `file:`. It is posted after the conclusion."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    type: Literal["file"] = "file"
    name: str
    data: bytes = Field(repr=False)


class DeskState(Record):
    """What a desk needs for the conversation's next message. Only that desk reads its data."""

    desk: Desk
    data: dict[str, Any]


class Conclusion(Stage):
    """Always the last event."""

    type: Literal["conclusion"] = "conclusion"
    status: Status
    text: str
    citations: tuple[Citation, ...] = ()
    trouble: Trouble | None = None
    courtesy: Courtesy | None = None  # set when the message was not a question
    corrections: tuple[Reply, ...] = ()  # each replaces the reply with the same key
    replaces: str | None = None  # the key of a lone reply that it repeats, and so stands in for
    partial: bool = False  # the documents answer only part of the question
    conflict: bool = False  # the documents disagree
    below_law: bool = False  # a cited rule may give less than the law requires
    moved: bool = False  # the matter is not one for a channel, so the answer goes to the asker's DM
    desk: DeskState | None = None


Event = Started | Plan | Reply | Notice | Handoff | Step | File | Conclusion

EVENT_JSON: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="type")])
