"""Posting in one chat or channel thread."""

import logging
from itertools import zip_longest

from botbuilder.core import TurnContext
from botbuilder.schema import Activity, ConversationReference

from adapters.post import Post
from adapters.teams.connector import CallFailed, Connector
from adapters.teams.messages import Message, messages_for

log = logging.getLogger(__name__)

_REFUSED = (400, 413)


class Conversation:
    """A long post takes several messages, so a post's id is theirs, joined by commas.

    A message that Teams accepted without giving an id has an empty one, and cannot be edited.
    """

    def __init__(self, reference: ConversationReference, connector: Connector) -> None:
        self._reference = reference
        self._connector = connector

    async def send(self, post: Post, tag: str) -> str:
        """Teams has nowhere to keep a tag, and no way for a bot to look one up."""
        return ",".join([await self._put(message) for message in messages_for(post)])

    async def edit(self, message_id: str, post: Post) -> None:
        for part_id, message in zip_longest(message_id.split(","), messages_for(post)):
            if message and part_id != "":
                await self._put(message, part_id)
            elif part_id:
                await self._connector.call(self._reference, "delete_activity", part_id)

    async def _put(self, message: Message, replacing: str | None = None) -> str:
        try:
            return await self._write(message.rich, replacing)
        except CallFailed as failure:
            if failure.status not in _REFUSED:
                raise
            log.warning("%s. Sending plain text.", failure)
            return await self._write(message.plain, replacing)

    async def _write(self, activity: Activity, replacing: str | None) -> str:
        to = self._reference
        TurnContext.apply_conversation_reference(activity, to)
        activity.id = replacing
        operation = "update_activity" if replacing else "reply_to_activity"
        receipt = await self._connector.call(to, operation, replacing or to.activity_id, activity)
        return getattr(receipt, "id", None) or ""
