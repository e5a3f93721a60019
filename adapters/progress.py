"""The one message that is edited in place. Edits are best effort, and hold up no post."""

import asyncio
import logging
from contextlib import suppress

from adapters.job import Gone
from adapters.posts import progress_post
from adapters.thread import NotEditable, Thread
from agents.events import Conclusion, Event, Started

log = logging.getLogger(__name__)


class Progress:
    """An answer with no Started event comes at once, and gets no such message."""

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
        except NotEditable:
            pass
        except Exception as error:
            log.warning("The progress message was not updated: %s", error)
