"""Answering one stored job, from wherever it had got to."""

import logging
from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing
from dataclasses import dataclass, replace

from adapters import wording
from adapters.access import Access, Refusal
from adapters.delivery import ChatOptions, deliver
from adapters.job import Job, Platform
from adapters.post import Post
from agents.events import Conclusion, Event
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
    access: Access

    async def run(self, job_id: str) -> None:
        logs.job_id.set(job_id)
        job = await self.journal.job(job_id)
        if job.platform not in self.platforms:
            log.warning("The job waits for a start with %s set up", job.platform)
            return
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
        done = await self.journal.events(job.id)
        events = self._recorded(job, self._events(job, done), done)
        await deliver(events, await self.platforms[job.platform].thread(job), self.options)

    async def _events(self, job: Job, done: Mapping[str, Event]) -> AsyncGenerator[Event, None]:
        stored = done.get("conclusion")
        if isinstance(stored, Conclusion) and stored.status == "refused" and not stored.folders:
            yield stored  # a resumed refusal stands, with no expert's reply before it
            return
        question = Question(job.text, await self.journal.history(job))
        verdict = await self.access.decide(job, self.platforms[job.platform].directory)
        if isinstance(verdict, Refusal):
            language = question.language
            text = verdict.reason(language)
            yield Conclusion(key="conclusion", language=language, status="refused", text=text)
            return
        async with aclosing(answer(replace(question, audience=verdict), self.team, done)) as events:
            async for event in events:
                yield event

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
