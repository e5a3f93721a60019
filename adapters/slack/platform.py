"""Slack as a platform: its parts put together, and the ways to a conversation."""

import logging
from collections.abc import Sequence
from contextlib import AsyncExitStack

from aiohttp import web
from slack_bolt.async_app import AsyncApp

from adapters.delivery import ChatOptions
from adapters.job import Gone, Job, Overheard, Store, Submit, Upload
from adapters.post import Post
from adapters.slack import files, wording
from adapters.slack.api import Json, SlackError
from adapters.slack.buttons import Buttons
from adapters.slack.connection import Connection
from adapters.slack.conversations import channel_for, direct_channel
from adapters.slack.credentials import Credentials
from adapters.slack.directory import Workspace
from adapters.slack.ephemeral import EphemeralPlace
from adapters.slack.home import Home
from adapters.slack.inbox import NAME, Inbox
from adapters.slack.people import full_name
from adapters.slack.place import SlackPlace
from adapters.slack.talk import Talk
from adapters.slack.text import quoted
from adapters.thread import Place, Thread
from adapters.welcome import Welcome

log = logging.getLogger(__name__)


class Slack:
    name = NAME

    def __init__(
        self,
        credentials: Credentials,
        options: ChatOptions,
        submit: Submit,
        store: Store,
        welcome: Welcome,
    ) -> None:
        self._credentials = credentials
        self._options = options
        self._submit = submit
        self._store = store
        self._welcome = welcome
        self._open = AsyncExitStack()
        self._connection = Connection(credentials, options.retry_delay, self._open)

    async def start(self) -> None:
        identity = await self._connection.log_in()
        self._api = self._connection.api
        self.directory = Workspace(self._api, identity, self._options)
        self._open.push_async_callback(self.directory.close)
        self._listen(self._connection.app, identity)
        if self._credentials.app_token:
            await self._connection.open_socket(self._credentials.app_token)

    async def stop(self) -> None:
        await self._open.aclose()

    def routes(self) -> list[web.RouteDef]:
        return self._connection.routes()

    async def thread(self, job: Job) -> Thread:
        return Thread(job.id, await self._place(job), self._store)

    async def surroundings(self, job: Job) -> Overheard | None:
        """A message that the asker forwarded says better than the thread what is meant."""
        return job.quoted or await self._inbox.talk.before(job)

    async def download(self, job: Job, upload: Upload, max_bytes: int) -> bytes:
        return await files.download(self._api, upload, max_bytes, job.language)

    async def in_private(self, job: Job) -> Job:
        if job.address.get("by_command"):  # Sodan posted the question, so Sodan takes it down
            language = job.language
            place = SlackPlace(self._api, job.address["channel"])
            await place.edit(
                job.address["ts"], Post("notice", language, wording.TAKEN_DOWN(language))
            )
        address = {"direct": await direct_channel(self._api, job.user)}
        return job.moved_to(self._inbox.id(job.user), address)

    async def name_of(self, job: Job) -> str:
        return await full_name(self._api, job.user)

    async def contact_thread(self, job: Job, addresses: Sequence[str]) -> Thread | None:
        for address in addresses:
            if channel := await channel_for(self._api, address.strip()):
                return self._top_of(channel, job)
        return None

    async def share_thread(self, job: Job) -> Thread | None:
        """Asked again now: the channel may have been opened to another organisation since."""
        channel = job.address["typed_in"]
        found = await self._api.call("conversations.info", {"channel": channel})
        return None if found["channel"].get("is_ext_shared") else self._top_of(channel, job)

    async def _place(self, job: Job) -> Place:
        if "thread_ts" in job.address:
            return SlackPlace(self._api, job.address["channel"], job.address["thread_ts"])
        try:
            return await self._new_direct_thread(job)
        except (SlackError, Gone) as error:
            if not job.address.get("response_url"):
                raise
            log.warning("No DM could be started (%s), so the answer is ephemeral", error)
            return EphemeralPlace(self._api.session, job.address["response_url"])

    async def _new_direct_thread(self, job: Job) -> SlackPlace:
        """The DM holds no message to reply to, so the question is posted as one."""
        channel = job.address.get("direct") or await direct_channel(self._api, job.user)
        heading = wording.FROM_A_CHANNEL if "direct" in job.address else wording.YOUR_QUESTION
        asked = "\n".join(filter(None, [job.text, *(upload.name for upload in job.uploads)]))
        language = job.language
        question = Post("notice", language, quoted(asked), heading(language))
        root, *_ = (await self._top_of(channel, job).add("question", question)).split()
        return SlackPlace(self._api, channel, root)

    def _top_of(self, channel: str, job: Job) -> Thread:
        return Thread(job.id, SlackPlace(self._api, channel), self._store)

    def _listen(self, app: AsyncApp, identity: Json) -> None:
        api, store, options = self._api, self._store, self._options
        talk = Talk(api, store, identity["user_id"])
        self._inbox = Inbox(api, self._submit, store, options, talk, identity["team_id"])
        self._inbox.listen(app)
        Buttons(api, store, self._submit).listen(app)
        home = Home(api, store, self._welcome, self.directory, options.allow_outsiders)
        app.event("app_home_opened")(home.opened)
