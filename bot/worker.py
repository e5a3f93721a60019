"""Carrying out one stored job, from wherever it had got to."""

import logging
from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace

from adapters import wording
from adapters.access import Access, Refusal
from adapters.delivery import ChatOptions, deliver
from adapters.job import Gone, Job, Platform, Press, Submit
from adapters.post import Button, Post
from adapters.presses import Answer
from adapters.uploads import fetched
from agents.events import Conclusion, Event
from agents.language import language_of
from agents.orchestrator import answer
from agents.question import Asker, Attachment, Question, Turn
from agents.reception import ended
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
    submit: Submit

    async def run(self, job_id: str) -> None:
        logs.job_id.set(job_id)
        if not (job := await self.journal.job(job_id)):
            return
        if not (platform := self.platforms.get(job.platform)):
            log.warning("The job waits for a start with %s set up", job.platform)
            return
        try:
            await (self._act(job.press, platform) if job.press else self._answer(job, platform))
        except Overtaken:
            return
        except Gone:
            log.info("The question or the bot is gone, so the job stops")
        except Exception:
            log.exception("The job failed")
            if not await self._apologise(job, platform):
                return  # still owed an answer, so it stays unfinished and runs again
        await self.journal.finish(job_id)

    async def _answer(self, job: Job, platform: Platform) -> None:
        def buttons(events: Sequence[Event], conclusion: Conclusion) -> tuple[Button, ...]:
            return Answer(job, events, conclusion, self.team).buttons()

        done = await self.journal.events(job.id)
        events = self._recorded(job, self._events(job, platform, done), done)
        await deliver(events, await platform.thread(job), self.options, buttons)

    async def _act(self, press: Press, platform: Platform) -> None:
        job, events = await self.journal.job(press.about), await self.journal.events(press.about)
        if job and isinstance(conclusion := events.get("conclusion"), Conclusion):
            await Answer(job, list(events.values()), conclusion, self.team).act(
                press.action, platform
            )

    async def _events(
        self, job: Job, platform: Platform, done: Mapping[str, Event]
    ) -> AsyncGenerator[Event, None]:
        stored = done.get("conclusion")
        if isinstance(stored, Conclusion) and stored.status == "refused" and not stored.folders:
            yield stored  # a resumed refusal stands, with no expert's reply before it
            return
        question = Question(job.text, await self.journal.history(job))
        audience = await self.access.decide(job, platform.directory)
        if isinstance(audience, Refusal):
            yield ended(question.language, "refused", audience.reason(question.language))
            return
        if around := await platform.surroundings(job):
            question = replace(question, history=[*question.history, Turn(around, ())])
        asker = Asker(job.platform.removesuffix("-dev"), job.user)
        files = await self._attachments(job, platform)
        question = replace(question, audience=audience, asker=asker, attachments=files)
        async with aclosing(answer(question, self.team, done)) as events:
            async for event in events:
                if isinstance(event, Conclusion) and event.moved:
                    await self._move_to_private(job, platform)
                yield event

    async def _attachments(self, job: Job, platform: Platform) -> list[Attachment]:
        """Fetched once and stored, since a download link expires and replicas share no disk."""
        if not job.uploads:
            return []
        if not (files := await self.journal.attachments(job.id)):
            files = await fetched(job, platform, self.options)
            await self.journal.add_attachments(job.id, files)
        return files

    async def _move_to_private(self, job: Job, platform: Platform) -> None:
        try:
            private = await platform.in_private(job)
        except Exception as error:  # the pointer in the channel tells the asker what to do then
            log.warning("No DM could be started: %s", error)
            return
        await self.submit(private)

    async def _recorded(
        self, job: Job, events: AsyncGenerator[Event, None], done: Mapping[str, Event]
    ) -> AsyncGenerator[Event, None]:
        """An event is stored before it is shown."""
        async with aclosing(events):
            async for event in events:
                if event.key not in done and not await self.journal.add_event(job.id, event):
                    raise Overtaken
                yield event

    async def _apologise(self, job: Job, platform: Platform) -> bool:
        asked = await self.journal.job(job.press.about) if job.press else job
        language = language_of((asked or job).text)
        apology = Post("notice", language, wording.APOLOGY(language, reference=job.id))
        try:
            await (await platform.thread(asked or job)).add("apology", apology)
        except Gone:
            return True
        except Exception:
            log.exception("The apology could not be posted either")
            return False
        return True
