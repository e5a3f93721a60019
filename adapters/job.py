"""What an adapter hands over, and what it needs from the rest of the program."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, Protocol

from agents.knowledge.folder import Audience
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


Submit = Callable[[Job], Awaitable[None]]
"""Stores a job and returns at once. Submitting the same id again does nothing."""


class Store(Protocol):
    async def message_id(self, job_id: str, key: str) -> str | None:
        """The message that was posted under this key, if one was."""

    async def record_message(self, job_id: str, key: str, message_id: str) -> None: ...


class Platform(Protocol):
    name: str

    def routes(self) -> "list[web.RouteDef]": ...

    async def start(self) -> None:
        """Connect. Raises SodanError if the credentials are wrong."""

    async def stop(self) -> None: ...

    async def thread(self, job: Job) -> "Thread":
        """Where this job's posts go."""

    async def audience(self, job: Job) -> Audience:
        """Who will see them."""
