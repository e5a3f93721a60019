"""Posting each thing once, however often a job is run."""

from typing import Protocol

from adapters.job import Store
from adapters.post import Post


class Place(Protocol):
    """One thread or chat on one platform. It retries what is worth retrying, then raises."""

    async def send(self, post: Post, tag: str) -> str:
        """Post, and return the message's id. `tag` is unique to this job and post."""

    async def edit(self, message_id: str, post: Post) -> None: ...


class Thread:
    def __init__(self, job_id: str, place: Place, store: Store) -> None:
        self._job_id = job_id
        self._place = place
        self._store = store

    async def put(self, key: str, post: Post) -> str:
        """Post, or edit what was posted under this key. Returns the message's id."""
        if (message_id := await self._store.message_id(self._job_id, key)) is not None:
            await self._place.edit(message_id, post)
            return message_id
        message_id = await self._place.send(post, f"{self._job_id}/{key}")
        await self._store.record_message(self._job_id, key, message_id)
        return message_id
