"""What an adapter hands over, and what it needs from the rest of the program."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, Protocol

from agents.records import Record

if TYPE_CHECKING:
    from aiohttp import web

    from adapters.thread import Thread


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


Submit = Callable[[Job], Awaitable[None]]
"""Stores a job and returns at once. Submitting the same id again does nothing."""


class Store(Protocol):
    async def message_id(self, job_id: str, key: str) -> str | None:
        """The message that was posted under this key, if one was."""

    async def record_message(self, job_id: str, key: str, message_id: str) -> None: ...


class Directory(Protocol):
    """What a platform knows about the person who asked."""

    def group_id(self, written: str) -> str | None:
        """A group from the settings, as this platform spells it. None if it is not one of its."""

    async def is_outsider(self, job: Job) -> bool | None:
        """True for a guest or someone from another organisation. None if it cannot be told."""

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
