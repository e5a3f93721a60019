"""From the files on a message to attachments, each readable or with the reason why not."""

from collections.abc import AsyncIterable

from adapters import wording
from adapters.delivery import ChatOptions
from adapters.job import Job, Platform, Upload
from agents.knowledge.readers import KINDS, check
from agents.knowledge.readers.document import Unreadable
from agents.language import Language
from agents.question import Attachment

MAX_FILES = 5


async def fetched(job: Job, platform: Platform, options: ChatOptions) -> list[Attachment]:
    language, limit = job.language, options.attachment_mb

    async def fetch(position: int, upload: Upload) -> Attachment:
        try:
            if position >= MAX_FILES:
                raise Unreadable(wording.TOO_MANY_FILES(language, limit=MAX_FILES))
            if not upload.name.lower().endswith(tuple(KINDS)):
                raise Unreadable(wording.UNREADABLE_KIND(language))
            if (upload.size or 0) > limit * 2**20:
                raise Unreadable(wording.FILE_TOO_BIG(language, limit=limit))
            data = await platform.download(job, upload, int(limit * 2**20))
            check(upload.name, len(data))
        except Unreadable as error:
            return Attachment(upload.name, problem=error.cause(language))
        return Attachment(upload.name, data)

    return [await fetch(position, upload) for position, upload in enumerate(job.uploads)]


async def read_at_most(chunks: AsyncIterable[bytes], max_bytes: int, language: Language) -> bytes:
    """The size that a message states for its file is only a claim."""
    data = bytearray()
    async for chunk in chunks:
        data += chunk
        if len(data) > max_bytes:
            raise Unreadable(wording.FILE_TOO_BIG(language, limit=round(max_bytes / 2**20, 3)))
    return bytes(data)
