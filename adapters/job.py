"""What an adapter hands over, and what it needs from the rest of the program."""

from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING, Any, Literal, Protocol, Self

from agents.events import Event
from agents.language import Language, language_of
from agents.records import Record

if TYPE_CHECKING:
    from aiohttp import web

    from adapters.thread import Thread

Action = Literal["helpful", "unhelpful", "ask_person", "confirm_ask", "share"]


class Upload(Record):
    """A file on a message. The worker fetches it, after the message has been acknowledged."""

    name: str
    size: int | None = None
    source: dict[str, Any]  # what the platform needs in order to fetch it


class Press(Record):
    action: Action
    about: str  # the id of the job under whose answer the button stood


class Overheard(Record):
    """What was said around a question, and not to Sodan."""

    text: str
    people: frozenset[str] = frozenset()  # who said it, where the platform tells


class Job(Record):
    """A message that is owed an answer. It is stored, so any replica can take it up later."""

    id: str  # made from the message, so that a redelivery has the same id
    platform: str
    conversation: str  # a thread, or a whole DM
    user: str
    text: str
    private: bool  # nobody but the asker will see the answer
    address: dict[str, Any]  # what the platform needs in order to reply
    external: bool = False  # asked in a channel that another organisation may share
    closed: bool = False  # asked in a private channel or a group chat, or in what may be one
    shareable: bool = False  # typed in a channel, though answered in private
    mentions: tuple[str, ...] = ()  # the names in its text that the platform marked as people
    uploads: tuple[Upload, ...] = ()
    quoted: Overheard | None = None  # kept only until the job is finished
    press: Press | None = None  # set for a button, which is owed its effect
    locale: Language = "en"  # of the asker's app, for a message with no words
    moved_from: str | None = None  # the id of the job in a channel that this one goes on with

    @property
    def language(self) -> Language:
        return language_of(self.text) if has_words(self.text) else self.locale

    def moved_to(self, conversation: str, address: dict[str, Any]) -> Self:
        """The same message, as a new job in the asker's DM."""
        ids = {"id": f"{self.id}-private", "moved_from": self.id, "conversation": conversation}
        return self.model_copy(update=ids | {"private": True, "address": address})


def has_words(text: str) -> bool:
    return any(map(str.isalpha, text))


Submit = Callable[[Job], Awaitable[None]]
"""Stores a job and returns at once. Submitting the same id again does nothing."""


class Gone(Exception):
    """The question was deleted or the bot removed. Nobody is waiting, so the job stops quietly."""


class Unconfirmed(Exception):
    """The platform is too busy, or down, to say who the asker is. The job is tried again."""


class Store(Protocol):
    async def job(self, job_id: str) -> Job | None: ...

    async def events(self, job_id: str) -> dict[str, Event]: ...

    async def last_job(self, conversation: str) -> Job | None:
        """The conversation's latest message to Sodan."""

    async def claim_post(self, job_id: str, key: str) -> tuple[bool, str | None]:
        """Whether this is the first try at a post, and its message's id if one is recorded."""

    async def record_message(self, job_id: str, key: str, message_id: str) -> str:
        """Returns the id that stands, which is another's if another worker was first."""

    async def rate(self, job_id: str, user: str, helpful: bool, reason: str) -> None: ...

    async def first_meeting(self, user: str) -> bool:
        """True once for each person, so that nobody is welcomed twice."""


class Directory(Protocol):
    """What a platform knows about the person who asked."""

    def group_id(self, written: str) -> str | None:
        """A group from the settings, as this platform spells it. None if it is not one of its."""

    async def is_outsider(self, job: Job) -> bool | None:
        """True for a guest or someone from another organisation. None if it cannot be told.

        Raises Unconfirmed if a later try may tell.
        """

    async def groups_of(self, job: Job, among: frozenset[str]) -> frozenset[str]:
        """Those that the asker is known to be in."""


class Platform(Protocol):
    name: str

    @property
    def directory(self) -> Directory:
        """Ready once the platform has started."""

    def routes(self) -> "list[web.RouteDef]": ...

    async def start(self) -> None:
        """Connect. Raises SodanError if the credentials are wrong."""

    async def stop(self) -> None: ...

    async def thread(self, job: Job) -> "Thread":
        """Where this job's posts go."""

    async def surroundings(self, job: Job) -> Overheard | None:
        """What people had said in the thread where Sodan was mentioned, if it can be read."""

    async def download(self, job: Job, upload: Upload, max_bytes: int) -> bytes:
        """Raises Unreadable, with the cause."""

    async def in_private(self, job: Job) -> Job:
        """Open the asker's DM, and return the job moved to it."""

    async def name_of(self, job: Job) -> str:
        """The asker, as a colleague could find them."""

    async def contact_thread(self, job: Job, addresses: Sequence[str]) -> "Thread | None":
        """The first of these channels or people that is on this platform."""

    async def share_thread(self, job: Job) -> "Thread | None":
        """The channel that a shareable job was typed in. None if outsiders may read it."""
