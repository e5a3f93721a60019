"""Answering a command where it was typed, for the asker's eyes only."""

from dataclasses import dataclass, replace

from aiohttp import ClientSession
from slack_sdk.webhook.async_client import AsyncWebhookClient

from adapters.post import Post
from adapters.slack.api import Refused
from adapters.slack.messages import messages_for
from adapters.slack.text import escaped
from adapters.thread import NotEditable


@dataclass(frozen=True)
class EphemeralPlace:
    """A command's `response_url` works five times, so only the last word is sent to it."""

    session: ClientSession
    response_url: str

    async def send(self, post: Post, tag: str) -> str:
        if post.kind in ("conclusion", "notice"):
            webhook = AsyncWebhookClient(self.response_url, session=self.session)
            for message in messages_for(replace(post, buttons=())):
                response = await webhook.send(
                    text=escaped(message.text),
                    blocks=message.blocks,
                    response_type="ephemeral",
                    unfurl_links=False,
                    unfurl_media=False,
                )
                if response.status_code != 200:
                    raise Refused("response_url", f"HTTP {response.status_code}")
        return tag

    async def resend(self, post: Post, tag: str) -> str:
        return await self.send(post, tag)

    async def delete(self, message_id: str) -> None:
        """It goes by itself, when the asker reloads Slack."""

    async def edit(self, message_id: str, post: Post) -> None:
        raise NotEditable
