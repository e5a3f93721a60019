"""The order of posts in a thread, which is the same on every platform."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from pydantic import Field

from adapters.job import Gone
from adapters.post import Button, Post
from adapters.posts import conclusion_post, post_for, progress_post
from adapters.thread import Thread
from agents.events import Conclusion, Event, File, Reply, Started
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
        await _best_effort(thread.put, correction)
    post = replace(conclusion_post(conclusion), buttons=buttons(events, conclusion))
    if conclusion.replaces and not options.conclusion_only:
        await thread.put(conclusion.replaces, post)  # the same words are not posted twice
    else:
        await thread.add(conclusion.key, post)
    for file in events:  # last, because a file shows up late
        if isinstance(file, File):
            await thread.add(file.key, Post("notice", file.language, file.name, file=file))


async def _best_effort(show: Callable[[str, Post], Awaitable[str]], event: Event) -> None:
    try:
        if post := post_for(event):
            await show(event.key, post)
    except Gone:
        raise
    except Exception as error:
        log.warning("%s was not posted, but the conclusion may still be: %s", event.key, error)


class Progress:
    """The one message that is edited in place. Edits are best effort, and hold up no post."""

    def __init__(self, thread: Thread, interval: float) -> None:
        self._thread = thread
        self._interval = interval
        self.events: list[Event] = []
        self._changed = asyncio.Event()
        self._concluded = asyncio.Event()
        self._editor: asyncio.Task[None] | None = None

    async def show(self, event: Event) -> None:
        self.events.append(event)
        if isinstance(event, Started):
            await self._put()  # awaited only this once, to stand first in the thread
            self._editor = asyncio.create_task(self._keep_editing())
        else:
            self._changed.set()

    async def finish(self) -> None:
        self._concluded.set()
        self._changed.set()
        if self._editor:
            await self._editor

    def cancel(self) -> None:
        if self._editor:
            self._editor.cancel()

    async def _keep_editing(self) -> None:
        while not self._concluded.is_set():
            await self._changed.wait()
            self._changed.clear()
            if not isinstance(self.events[-1], Conclusion):
                await self._put()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._concluded.wait(), self._interval)
        await self._put()

    async def _put(self) -> None:
        try:
            await self._thread.put("progress", progress_post(self.events))
        except Gone:
            if not self._editor:
                raise  # no work is worth starting; later, the next post finds it out
        except Exception as error:
            log.warning("The progress message was not updated: %s", error)
