"""The App Home tab, and the welcome on first opening the DM."""

from dataclasses import dataclass

from adapters import wording
from adapters.job import Store
from adapters.post import Post
from adapters.slack.api import Api, Json
from adapters.slack.directory import Workspace
from adapters.slack.messages import messages_for
from adapters.slack.people import language_for
from adapters.slack.place import SlackPlace
from adapters.welcome import Welcome


@dataclass(frozen=True)
class Home:
    api: Api
    store: Store
    welcome: Welcome
    workspace: Workspace
    allow_outsiders: bool

    async def opened(self, event: Json) -> None:
        user = event["user"]
        # The welcome names documents, so it is only for those who would be answered.
        outsider = False if self.allow_outsiders else await self.workspace.is_outside(user)
        if event.get("tab") == "home":
            post = await self._greeting(user, outsider)
            blocks = [block for message in messages_for(post) for block in message.blocks]
            view = {"type": "home", "blocks": blocks}
            await self.api.call("views.publish", {"user_id": user, "view": view})
        elif outsider is False and await self.store.first_meeting(user):
            post = await self._greeting(user, outsider)
            await SlackPlace(self.api, event["channel"]).send(post, f"{user}/welcome")

    async def _greeting(self, user: str, outsider: bool | None) -> Post:
        language = await language_for(self.api, user)
        if outsider is False:
            return self.welcome(language)
        refusal = wording.MEMBERS_ONLY if outsider else wording.NOT_CONFIRMED
        return Post("notice", language, refusal(language))
