"""Posting in one thread, or at the top of one channel."""

import logging
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from adapters.post import Post
from adapters.slack.api import Api, Json, Refused, SlackError
from adapters.slack.messages import TEXT_BYTES, Message, messages_for
from adapters.slack.text import escaped, split

log = logging.getLogger(__name__)

POSTED_TEXT_BYTES = 40_000
_BLOCK_ERRORS = ("invalid_blocks", "invalid_blocks_format", "msg_blocks_too_long", "msg_too_long")


@dataclass(frozen=True)
class SlackPlace:
    """A post's id is the `ts` of each message that it took, with spaces between."""

    api: Api
    channel: str
    thread_ts: str | None = None

    async def send(self, post: Post, tag: str) -> str:
        return " ".join(await self._show(post, tag, []))

    async def edit(self, message_id: str, post: Post) -> None:
        await self._show(post, message_id, message_id.split())

    async def _show(self, post: Post, tag: str, existing: Sequence[str]) -> list[str]:
        waiting = deque(messages_for(post))
        shown: list[str] = []
        while waiting:
            message, at = waiting.popleft(), len(shown)
            ts = existing[at] if at < len(existing) else None
            if existing and not ts:  # the post has grown, perhaps in an earlier edit
                ts = (await self._tagged(f"{tag}/{at}") or {}).get("ts")
            try:
                sending = self._update(ts, message) if ts else self._post(message, f"{tag}/{at}")
                shown.append(await sending)
            except Refused as error:
                if not message.blocks or error.code not in _BLOCK_ERRORS:
                    raise
                log.warning("Slack refused the formatting (%s), so plain text goes out", error)
                waiting.extendleft(reversed(message.without_blocks()))
        for surplus in existing[len(shown) :]:
            await self._delete(surplus)
        return shown

    async def _post(self, message: Message, tag: str) -> str:
        arguments = self._content(message, POSTED_TEXT_BYTES) | {
            "thread_ts": self.thread_ts,
            "mrkdwn": False,
            "unfurl_links": False,
            "unfurl_media": False,
            "metadata": {"event_type": "sodan_post", "event_payload": {"tag": tag}},
        }
        given = {name: value for name, value in arguments.items() if value not in (None, [])}
        posted = await self.api.call("chat.postMessage", given, lambda: self._tagged(tag))
        return str(posted["ts"])

    async def _update(self, ts: str, message: Message) -> str:
        await self.api.call("chat.update", self._content(message, TEXT_BYTES) | {"ts": ts})
        return ts

    async def _delete(self, ts: str) -> None:
        try:
            await self.api.call("chat.delete", {"channel": self.channel, "ts": ts})
        except Refused as error:
            if error.code != "message_not_found":
                raise

    def _content(self, message: Message, text_limit: int) -> Json:
        # Text over the limit occurs only beside blocks, which show all of it.
        text = escaped(split(message.text, text_limit)[0])
        return {"channel": self.channel, "text": text, "blocks": message.blocks, "parse": "none"}

    async def _tagged(self, tag: str) -> Json | None:
        """The message with this tag. None if Slack will not say: twice is better than never."""
        query: Json = {"channel": self.channel, "include_all_metadata": "true", "limit": 200}
        method = "conversations.history"
        if self.thread_ts:
            method, query["ts"] = "conversations.replies", self.thread_ts
        try:
            while True:
                page = await self.api.call(method, query)
                for message in page["messages"]:
                    if message.get("metadata", {}).get("event_payload", {}).get("tag") == tag:
                        return dict(message)
                query["cursor"] = page.get("response_metadata", {}).get("next_cursor")
                # A thread lists its oldest messages first, a channel its newest.
                if not (self.thread_ts and query["cursor"]):
                    return None
        except SlackError as error:
            log.warning("Could not check whether a post had arrived (%s)", error)
            return None
