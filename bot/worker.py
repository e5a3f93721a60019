"""Answering one stored job, from wherever it had got to."""

import logging
from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing
from dataclasses import dataclass

from adapters import wording
from adapters.delivery import ChatOptions, deliver
from adapters.job import Job, Platform
from adapters.post import Post
from agents.events import Event
from agents.language import language_of
from agents.orchestrator import answer
from agents.question import Question
from agents.team import Team
from bot import logs
from bot.store.journal import Journal

log = logging.getLogger(__name__)


class Overtaken(Exception):
    """Another worker has stored an event of this job, so this one stops."""


@dataclass(frozen=True)
class Worker:
    team: Team
    journal: Journal
    platforms: Mapping[str, Platform]
    options: ChatOptions

    async def run(self, job_id: str) -> None:
        logs.job_id.set(job_id)
        job = await self.journal.job(job_id)
        try:
            await self._answer(job)
        except Overtaken:
            return
        except Exception:
            log.exception("The job failed")
            if not await self._apologise(job):
                return  # still owed an answer, so it stays unfinished and runs again
        await self.journal.finish(job_id)

    async def _answer(self, job: Job) -> None:
        platform = self.platforms[job.platform]
        question = Question(job.text, await self.journal.history(job), await platform.audience(job))
        done = await self.journal.events(job.id)
        events = self._recorded(job, answer(question, self.team, done), done)
        await deliver(events, await platform.thread(job), self.options)

    async def _recorded(
        self, job: Job, events: AsyncGenerator[Event, None], done: Mapping[str, Event]
    ) -> AsyncGenerator[Event, None]:
        """An event is stored before it is shown."""
        async with aclosing(events):
            async for event in events:
                if event.key not in done and not await self.journal.add_event(job.id, event):
                    raise Overtaken
                yield event

    async def _apologise(self, job: Job) -> bool:
        language = language_of(job.text)
        apology = Post("notice", language, wording.APOLOGY(language, reference=job.id))
        try:
            thread = await self.platforms[job.platform].thread(job)
            await thread.put("apology", apology)
        except Exception:
            log.exception("The apology could not be posted either")
            return False
        return True
