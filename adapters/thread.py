"""Posting each thing once, however often a job is run."""

from typing import Protocol

from adapters.job import Store
from adapters.post import Post


class Place(Protocol):
    """One thread or chat on one platform. It retries what is worth retrying, then raises.

    It raises Gone if there is no longer anyone to post to. If an id has spaces in it, each piece
    names one message of the post, and can be deleted by itself.
    """

    async def send(self, post: Post, tag: str) -> str:
        """Post, and return the message's id. `tag` is unique to this job and post."""

    async def resend(self, post: Post, tag: str) -> str:
        """As `send`, for a post that may have arrived already, whole or in part. Where the
        platform cannot say, post it: twice is better than never."""

    async def edit(self, message_id: str, post: Post) -> None: ...

    async def delete(self, message_id: str) -> None: ...


class Thread:
    def __init__(self, job_id: str, place: Place, store: Store) -> None:
        self._job_id = job_id
        self._place = place
        self._store = store
        self._posted: dict[str, str] = {}

    async def put(self, key: str, post: Post) -> str:
        """Post, or edit what was posted under this key. Returns the message's id."""
        message_id, is_new = await self._once(key, post)
        if not is_new:
            await self._place.edit(message_id, post)
        return message_id

    async def add(self, key: str, post: Post) -> str:
        """Post, unless something stands under this key: it may have been corrected since."""
        return (await self._once(key, post))[0]

    async def remove(self, key: str) -> None:
        """Delete what stands under this key, whichever run of the job posted it."""
        standing = self._posted.get(key) or (await self._store.claim_post(self._job_id, key))[1]
        if standing:
            await self._place.delete(standing)

    async def _once(self, key: str, post: Post) -> tuple[str, bool]:
        if key in self._posted:
            return self._posted[key], False
        first_try, standing = await self._store.claim_post(self._job_id, key)
        ours = None
        if standing is None:
            send = self._place.send if first_try else self._place.resend
            ours = await send(post, f"{self._job_id}/{key}")
            standing = await self._store.record_message(self._job_id, key, ours)
            # Two workers may each have sent some parts of one post, and found the rest.
            if surplus := [part for part in ours.split() if part not in standing.split()]:
                await self._place.delete(" ".join(surplus))
        self._posted[key] = standing
        return standing, first_try and standing == ours
