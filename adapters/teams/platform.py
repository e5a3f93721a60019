"""Teams as a platform: its parts put together, and the ways to a conversation.

The SDK's CloudAdapter is left out. It answers bad tokens with 500, logs in again for each turn,
and hides failed sends, so its validator, schema and connector client are used directly.
"""

import logging
import re
from collections.abc import Sequence
from urllib.parse import unquote

from aiohttp import web
from botbuilder.schema import ChannelAccount, ConversationAccount, ConversationReference

from adapters.access import Access
from adapters.delivery import ChatOptions
from adapters.job import Gone, Job, Overheard, Store, Submit, Upload
from adapters.teams import onedrive, wording
from adapters.teams.connector import CallFailed, Connector
from adapters.teams.directory import NoTenant, Tenant
from adapters.teams.gate import DevGate, Gate
from adapters.teams.inbox import Inbox
from adapters.teams.login import Login
from adapters.teams.place import Conversation
from adapters.teams.registration import Registration, guid
from adapters.thread import Thread
from adapters.welcome import Welcome
from agents.knowledge.readers.document import Unreadable

log = logging.getLogger(__name__)

_CHANNEL_ID = re.compile(r"19:[\w-]+@thread\.(?:tacv2|skype)")


class Teams:
    """With no registration, this is the mode for local test clients."""

    def __init__(
        self,
        registration: Registration | None,
        options: ChatOptions,
        submit: Submit,
        store: Store,
        welcome: Welcome,
    ) -> None:
        # Two names, so that a job nobody signed is never resumed with the real credentials.
        self.name = "teams" if registration else "teams-dev"
        self.directory: Tenant | NoTenant = NoTenant()
        login = None
        if registration:
            login = Login(registration)
            self.directory = Tenant(registration, login, options)
        self._tenant_id = registration.tenant_id if registration else None
        self._connector = Connector(login, options.retry_delay)
        self._store = store
        gate = Gate(registration) if registration else DevGate()
        access = Access(frozenset(), options.allow_outsiders)
        self._inbox = Inbox(
            self.name, gate, self._connector, self.directory, access, submit, store, welcome
        )

    def routes(self) -> list[web.RouteDef]:
        return [web.post("/api/messages", self._inbox.receive)]

    async def start(self) -> None:
        await self._connector.check_login()

    async def stop(self) -> None:
        await self._inbox.errands.close()
        await self.directory.close()
        await self._connector.close()

    async def thread(self, job: Job) -> Thread:
        return Thread(job.id, Conversation(_origin(job), self._connector), self._store)

    async def surroundings(self, job: Job) -> Overheard | None:
        """Only what the asker quoted. The rest of a thread would take Microsoft Graph."""
        return job.quoted

    async def download(self, job: Job, upload: Upload, max_bytes: int) -> bytes:
        if not (url := upload.source.get("url")):
            raise Unreadable(wording.ONLY_IN_CHAT(job.language))
        return await onedrive.download(url, job.address["serviceUrl"], max_bytes, job.language)

    async def in_private(self, job: Job) -> Job:
        chat = await self._chat_with(_origin(job).user, job)
        return job.moved_to(f"{self.name}:{chat.conversation.id}", chat.serialize())

    async def name_of(self, job: Job) -> str:
        return _origin(job).user.name or job.user

    async def contact_thread(self, job: Job, addresses: Sequence[str]) -> Thread | None:
        for address in addresses:
            if to := await self._contact(unquote(address).strip(), job):  # as a link spells it
                return Thread(job.id, Conversation(to, self._connector), self._store)
        return None

    async def share_thread(self, job: Job) -> None:
        """Teams has no /policy, so no job is shareable."""

    async def _contact(self, address: str, job: Job) -> ConversationReference | None:
        if _CHANNEL_ID.fullmatch(address):
            return _elsewhere(job, ConversationAccount(id=address, conversation_type="channel"))
        if person := guid(address):
            try:
                return await self._chat_with(ChannelAccount(id=person), job)
            except (CallFailed, Gone) as error:
                log.warning("Teams: no chat with %s, who must add Sodan first: %s", person, error)
        return None

    async def _chat_with(self, person: ChannelAccount, job: Job) -> ConversationReference:
        chat_id = await self._connector.open_chat(_origin(job), person, self._tenant_id)
        chat = ConversationAccount(id=chat_id, conversation_type="personal")
        return _elsewhere(job, chat, person)


def _origin(job: Job) -> ConversationReference:
    return ConversationReference.deserialize(job.address)


def _elsewhere(
    job: Job, conversation: ConversationAccount, person: ChannelAccount | None = None
) -> ConversationReference:
    reference = _origin(job)
    reference.conversation, reference.user, reference.activity_id = conversation, person, None
    return reference
