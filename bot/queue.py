"""Running jobs in the background, in order within each conversation."""

import asyncio
from collections.abc import Awaitable, Callable

from adapters.job import Job
from bot.store.journal import Journal


class Queue:
    def __init__(self, journal: Journal, run: Callable[[str], Awaitable[None]]) -> None:
        self._journal = journal
        self._run = run
        self._tasks: set[asyncio.Task[None]] = set()
        self._latest: dict[str, asyncio.Task[None]] = {}

    async def submit(self, job: Job) -> None:
        if await self._journal.add_job(job):
            self._enqueue(job)

    async def start(self) -> None:
        for job in await self._journal.unfinished():
            self._enqueue(job)

    async def stop(self) -> None:
        """Unfinished jobs stay in the journal, and go on at the next start."""
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _enqueue(self, job: Job) -> None:
        task = asyncio.create_task(self._run_after(self._latest.get(job.conversation), job))
        self._latest[job.conversation] = task
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _run_after(self, earlier: asyncio.Task[None] | None, job: Job) -> None:
        if earlier:
            await asyncio.wait([earlier])
        await self._run(job.id)
        if self._latest[job.conversation] is asyncio.current_task():
            del self._latest[job.conversation]
