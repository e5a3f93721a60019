"""Posting in one chat or channel thread."""

import logging
from collections.abc import Callable
from itertools import zip_longest

from botbuilder.core import TurnContext
from botbuilder.schema import Activity, ConversationReference

from adapters.job import Gone
from adapters.post import Post
from adapters.teams.connector import CallFailed, Connector
from adapters.teams.messages import Message, file_offer, messages_for

log = logging.getLogger(__name__)

_REFUSED = (400, 413)


class Conversation:
    """A long post takes several messages, so a post's id is theirs, with spaces between.

    A message that Teams accepted without giving an id has an empty one, and cannot be edited.
    """

    def __init__(
        self,
        reference: ConversationReference,
        connector: Connector,
        withdrawn: Callable[[], bool] = lambda: False,
    ) -> None:
        self._reference = reference
        self._connector = connector
        self._withdrawn = withdrawn

    async def send(self, post: Post, tag: str) -> str:
        if post.file:
            return await self.put(file_offer(post.file, tag.removesuffix(f"/{post.file.key}")))
        return " ".join([await self.put(message) for message in messages_for(post)])

    async def resend(self, post: Post, tag: str) -> str:
        """A bot cannot read a conversation, so it cannot tell whether the first one arrived."""
        return await self.send(post, tag)

    async def edit(self, message_id: str, post: Post) -> None:
        for part_id, message in zip_longest(message_id.split(" "), messages_for(post)):
            if message and part_id != "":
                await self.put(message, part_id)
            elif part_id:
                await self.delete(part_id)

    async def delete(self, message_id: str) -> None:
        for part_id in message_id.split():
            try:
                await self._connector.call(self._reference, "delete_activity", part_id)
            except CallFailed as failure:
                if failure.status != 404:
                    raise

    async def put(self, message: Message, replacing: str | None = None) -> str:
        if self._withdrawn():
            raise Gone("The question was deleted")
        try:
            return await self._write(message.rich, replacing)
        except CallFailed as failure:
            if failure.status not in _REFUSED:
                raise
            log.warning("%s. Sending plain text.", failure)
            return await self._write(message.plain, replacing)

    async def _write(self, activity: Activity, replacing: str | None) -> str:
        to, call = self._reference, self._connector.call
        TurnContext.apply_conversation_reference(activity, to)
        activity.id = replacing
        if replacing:
            receipt = await call(to, "update_activity", replacing, activity)
        elif to.activity_id:
            receipt = await call(to, "reply_to_activity", to.activity_id, activity)
        else:
            receipt = await call(to, "send_to_conversation", activity)
        return getattr(receipt, "id", None) or ""
