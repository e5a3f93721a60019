"""The route that Teams calls, and the way back to a conversation.

The SDK's CloudAdapter is left out. It answers bad tokens with 500, logs in again for each turn,
and hides failed sends, so its validator, schema and connector client are used directly.
"""

import logging

from aiohttp import web
from botbuilder.schema import Activity, ActivityTypes, ConversationReference
from msrest.exceptions import DeserializationError  # type: ignore[attr-defined]

from adapters.delivery import ChatOptions
from adapters.job import Job, Store, Submit
from adapters.teams.connector import Connector
from adapters.teams.directory import NoTenant, Tenant
from adapters.teams.gate import DevGate, Gate
from adapters.teams.incoming import is_question, job_for
from adapters.teams.login import Login
from adapters.teams.place import Conversation
from adapters.teams.registration import Registration
from adapters.thread import Thread

log = logging.getLogger(__name__)


class Teams:
    """With no registration, this is the mode for local test clients."""

    def __init__(
        self, registration: Registration | None, options: ChatOptions, submit: Submit, store: Store
    ) -> None:
        # Two names, so that a job nobody signed is never resumed with the real credentials.
        self.name = "teams" if registration else "teams-dev"
        self._gate = Gate(registration) if registration else DevGate()
        self.directory: Tenant | NoTenant = NoTenant()
        login = None
        if registration:
            login = Login(registration)
            self.directory = Tenant(registration, login, options)
        self._connector = Connector(login, options.retry_delay)
        self._submit = submit
        self._store = store

    def routes(self) -> list[web.RouteDef]:
        return [web.post("/api/messages", self._receive)]

    async def start(self) -> None:
        await self._connector.check_login()

    async def stop(self) -> None:
        await self.directory.close()
        await self._connector.close()

    async def surroundings(self, job: Job) -> str:
        return ""

    async def thread(self, job: Job) -> Thread:
        reference = ConversationReference.deserialize(job.address)
        return Thread(job.id, Conversation(reference, self._connector), self._store)

    async def _receive(self, request: web.Request) -> web.Response:
        activity = await _activity(request)
        await self._gate.admit(activity, request.headers.get("Authorization", ""))
        if activity.type == ActivityTypes.invoke:
            raise web.HTTPNotImplemented  # nothing that Sodan posts can be pressed
        if activity.type == ActivityTypes.message:
            await self._take_message(activity)
        return web.Response()

    async def _take_message(self, activity: Activity) -> None:
        parties = (activity, activity.conversation, activity.from_property, activity.recipient)
        if not all(party and party.id for party in parties):
            raise web.HTTPBadRequest(text="A message needs id, conversation, from and recipient.")
        if is_question(activity):
            await self._submit(job_for(activity, self.name))


async def _activity(request: web.Request) -> Activity:
    # A web page can post other types to a loopback port without the browser asking first.
    if request.content_type != "application/json":
        raise web.HTTPUnsupportedMediaType(text="Send application/json.")
    try:
        body = await request.json()
        if isinstance(body, dict):
            return Activity.deserialize(body)
    except (ValueError, LookupError, RecursionError, DeserializationError) as error:
        log.debug("Teams: unreadable activity (%s)", type(error).__name__)
    raise web.HTTPBadRequest(text="The body is not an activity.")
