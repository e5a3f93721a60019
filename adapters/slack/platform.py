"""The connection to one workspace."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import AsyncExitStack

from aiohttp import ClientSession, ClientTimeout, web
from slack_bolt.adapter.aiohttp import to_aiohttp_response, to_bolt_request
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_bolt.authorization import AuthorizeResult
from slack_sdk.signature import SignatureVerifier
from slack_sdk.web.async_client import AsyncWebClient

from adapters.delivery import ChatOptions
from adapters.job import Gone, Job, Store, Submit, Upload
from adapters.post import Post
from adapters.slack import files, wording
from adapters.slack.api import Api, Json, Refused, SlackError
from adapters.slack.buttons import Buttons
from adapters.slack.conversations import channel_for, direct_channel
from adapters.slack.credentials import Credentials, wrong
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
from agents.errors import SodanError
from agents.language import language_of

log = logging.getLogger(__name__)

TIMEOUT = 30  # seconds, for a call or for opening the socket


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

    async def start(self) -> None:
        self._session = ClientSession(timeout=ClientTimeout(total=TIMEOUT))
        self._open.push_async_callback(self._session.close)
        self._api = self._api_for(self._credentials.bot_token)
        identity = await _checked(self._api, "auth.test", "SLACK_BOT_TOKEN")
        if not identity.get("bot_id"):
            raise wrong("SLACK_BOT_TOKEN", "not a bot's token")
        self.directory = Workspace(self._api, identity, self._options)
        self._open.push_async_callback(self.directory.close)
        self._app = self._bolt(identity)
        self._listen(identity)
        if self._credentials.app_token:
            await self._open_socket(self._credentials.app_token)

    async def stop(self) -> None:
        await self._open.aclose()

    def routes(self) -> list[web.RouteDef]:
        signed = self._credentials.signing_secret
        return [web.post("/slack/events", self._receive)] if signed else []

    async def thread(self, job: Job) -> Thread:
        return Thread(job.id, await self._place(job), self._store)

    async def surroundings(self, job: Job) -> str:
        return await self._inbox.talk.before(job)

    async def download(self, job: Job, upload: Upload, max_bytes: int) -> bytes:
        return await files.download(self._api, upload, max_bytes, language_of(job.text))

    async def in_private(self, job: Job) -> Job:
        if job.address.get("by_command"):  # Sodan posted the question, so Sodan takes it down
            language = language_of(job.text)
            place = SlackPlace(self._api, job.address["channel"])
            await place.edit(
                job.address["ts"], Post("notice", language, wording.TAKEN_DOWN(language))
            )
        address = {"direct": await direct_channel(self._api, job.user)}
        moved = {"id": f"{job.id}-private", "conversation": self._inbox.id(job.user)}
        return job.model_copy(update=moved | {"private": True, "address": address})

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
        try:
            found = await self._api.call("conversations.info", {"channel": channel})
        except Refused:
            return None
        return None if found["channel"].get("is_ext_shared") else self._top_of(channel, job)

    async def _place(self, job: Job) -> Place:
        if "thread_ts" in job.address:
            channel, thread_ts = job.address["channel"], job.address["thread_ts"]
            return SlackPlace(self._api, channel, thread_ts, lambda: job.id in self._inbox.deleted)
        try:
            return await self._new_direct_thread(job)
        except (SlackError, Gone) as error:
            if not job.address.get("response_url"):
                raise
            log.warning("No DM could be started (%s), so the answer is ephemeral", error)
            return EphemeralPlace(self._session, job.address["response_url"])

    async def _new_direct_thread(self, job: Job) -> SlackPlace:
        """The DM holds no message to reply to, so the question is posted as one."""
        channel = job.address.get("direct") or await direct_channel(self._api, job.user)
        heading = wording.FROM_A_CHANNEL if "direct" in job.address else wording.YOUR_QUESTION
        asked = "\n".join(filter(None, [job.text, *(upload.name for upload in job.uploads)]))
        language = language_of(job.text)
        question = Post("notice", language, quoted(asked), heading(language))
        root, *_ = (await self._top_of(channel, job).add("question", question)).split()
        return SlackPlace(self._api, channel, root)

    def _top_of(self, channel: str, job: Job) -> Thread:
        return Thread(job.id, SlackPlace(self._api, channel), self._store)

    def _listen(self, identity: Json) -> None:
        api, store, options = self._api, self._store, self._options
        talk = Talk(api, store, identity["user_id"])
        self._inbox = Inbox(api, self._submit, store, options, talk, identity["team_id"])
        self._inbox.listen(self._app)
        Buttons(api, store, self._submit).listen(self._app)
        home = Home(api, store, self._welcome, self.directory, options.allow_outsiders)
        self._app.event("app_home_opened")(home.opened)

    def _api_for(self, token: str) -> Api:
        url = self._credentials.api_url
        client = AsyncWebClient(token, url, session=self._session, retry_handlers=[])
        return Api(client, self._session, self._options.retry_delay)

    def _bolt(self, identity: Json) -> AsyncApp:
        # Left to itself, Bolt asks again with the first event, and drops it if that call fails.
        async def authorize() -> AuthorizeResult:
            return AuthorizeResult(
                enterprise_id=identity.get("enterprise_id"),
                team_id=identity["team_id"],
                bot_user_id=identity["user_id"],
                bot_id=identity["bot_id"],
                bot_token=self._credentials.bot_token,
            )

        # Bolt warns that it is not using the token in os.environ, which is as intended.
        logger = logging.getLogger("slack_bolt.sodan")
        logger.setLevel(logging.ERROR)
        return AsyncApp(
            name="sodan",
            logger=logger,
            client=self._api.client,
            authorize=authorize,
            process_before_response=True,  # a job is stored before Slack hears that we have it
            request_verification_enabled=False,  # _receive does it, before anything is parsed
        )

    async def _open_socket(self, token: str) -> None:
        # Given a wrong token, the SDK would try for ever.
        opened = await _checked(self._api_for(token), "apps.connections.open", "SLACK_APP_TOKEN")
        socket = AsyncSocketModeHandler(self._app, token).client
        self._open.push_async_callback(socket.close)
        socket.wss_uri = opened["url"]
        try:
            await asyncio.wait_for(socket.connect(), TIMEOUT)  # type: ignore[no-untyped-call]
        except TimeoutError:
            raise SodanError(
                "Cannot open a WebSocket to Slack. Allow it in the firewall, or use HTTP."
            ) from None

    async def _receive(self, request: web.Request) -> web.Response:
        verifier = SignatureVerifier(self._credentials.signing_secret)
        try:
            genuine = verifier.is_valid_request(await request.read(), dict(request.headers))
        except (ValueError, TypeError):  # a header or a body that Slack would never send
            genuine = False
        if not genuine:
            raise web.HTTPUnauthorized
        response = await self._app.async_dispatch(await to_bolt_request(request))
        return await to_aiohttp_response(response)


async def _checked(api: Api, method: str, variable: str) -> Json:
    try:
        return await api.call_once(method, {})
    except Refused as error:
        raise wrong(variable, error.code) from None
    except SlackError as error:
        raise SodanError(
            f"Cannot reach Slack ({error.code}). Check the network, HTTPS_PROXY and SLACK_API_URL."
        ) from None
