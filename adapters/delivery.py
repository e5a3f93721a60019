"""The order of posts in a thread, which is the same on every platform."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from pydantic import Field

from adapters.job import Gone
from adapters.post import Button, Post
from adapters.posts import conclusion_post, post_for
from adapters.progress import Progress
from adapters.thread import Thread
from agents.events import Conclusion, Event, File, Reply
from agents.records import Options

log = logging.getLogger(__name__)

Buttons = Callable[[Sequence[Event], Conclusion], tuple[Button, ...]]


class ChatOptions(Options):
    """The `[chat]` table of sodan.toml."""

    progress_interval: float = Field(3, ge=0)  # seconds between edits of the progress message
    retry_delay: float = Field(1, ge=0)  # seconds before a failed post is first tried again
    conclusion_only: bool = False  # post no expert's reply, and so nothing unchecked
    command_in_channel: bool = False  # /policy answers where it was typed, not in a DM
    attachment_mb: float = Field(20, gt=0)
    allow_outsiders: bool = False  # guests and other organisations get company-wide documents
    access_interval: float = Field(240, ge=0, le=300)  # seconds for which a membership is trusted
    access_timeout: float = Field(5, gt=0)  # seconds to wait for one to be looked up


async def deliver(
    events: AsyncIterator[Event], thread: Thread, options: ChatOptions, buttons: Buttons
) -> list[Event]:
    """Post events in order, and return them.

    The pipeline runs ahead, so a slow platform never holds it up.
    """
    queue: asyncio.Queue[Event | None] = asyncio.Queue()

    async def run_ahead() -> None:
        try:
            async for event in events:
                queue.put_nowait(event)
        finally:
            queue.put_nowait(None)

    pipeline = asyncio.create_task(run_ahead())
    progress = Progress(thread, options.progress_interval)
    try:
        while event := await queue.get():
            await progress.show(event)
            if isinstance(event, Conclusion):
                await _conclude(thread, progress.events, event, options, buttons)
            elif not isinstance(event, File) and not (
                isinstance(event, Reply) and options.conclusion_only
            ):
                await _best_effort(thread.add, event)
        await progress.finish()  # even if the pipeline failed, so that no edit is left in flight
        await pipeline
        return progress.events
    except Gone:
        progress.cancel()
        with suppress(Exception):  # or it would say for ever that work is going on
            await thread.remove("progress")
        raise
    finally:
        pipeline.cancel()
        progress.cancel()


async def _conclude(
    thread: Thread,
    events: Sequence[Event],
    conclusion: Conclusion,
    options: ChatOptions,
    buttons: Buttons,
) -> None:
    for correction in () if options.conclusion_only else conclusion.corrections:
        await _best_effort(thread.revise, correction)
    post = replace(conclusion_post(conclusion), buttons=buttons(events, conclusion))
    if conclusion.replaces and not options.conclusion_only:
        await thread.revise(conclusion.replaces, post)  # the same words are not posted twice
    else:
        await thread.add(conclusion.key, post)
    for file in events:  # last, because a file shows up late
        if isinstance(file, File):
            await thread.add(file.key, Post("notice", file.language, file.name, file=file))


async def _best_effort(show: Callable[[str, Post], Awaitable[object]], event: Event) -> None:
    try:
        if post := post_for(event):
            await show(event.key, post)
    except Gone:
        raise
    except Exception as error:
        log.warning("%s was not posted, but the conclusion may still be: %s", event.key, error)
