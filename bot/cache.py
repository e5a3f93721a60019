"""Answering a repeated question from the journal, with no model call."""

import hashlib
import unicodedata
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from importlib.metadata import version

from agents.events import Conclusion, Event, Plan, Reply
from agents.memory import recalled
from agents.orchestrator import answer
from agents.question import Question
from agents.reception import settled_at_once
from agents.team import Team
from bot.settings import Settings
from bot.store.journal import Journal


class AnswerCache:
    """It holds nothing of its own: a job whose answer may be repeated is marked with a key."""

    def __init__(self, journal: Journal, settings: Settings) -> None:
        self._journal = journal
        self._on = settings.config.jobs.cache
        model = settings.environ.get("SODAN_MODEL")
        self._settings = (version("sodan"), model, settings.config.model_dump_json())

    async def answer(
        self, job_id: str, question: Question, team: Team, done: dict[str, Event]
    ) -> AsyncGenerator[Event, None]:
        """The orchestrator's events, or only an earlier plan and conclusion, added to `done`."""
        if key := None if done else self._key(question, team):
            done |= await self._journal.reuse_answer(job_id, key, _repeated)
        if "plan" in done and "started" not in done:  # a repeat, perhaps from before a crash
            refusal = settled_at_once(question, team, done.values())
            for event in [refusal] if refusal else [done["plan"], done["conclusion"]]:
                yield event
            return
        seen = []
        async with aclosing(answer(question, team, done)) as events:
            async for event in events:
                seen.append(event)
                yield event
        if key and _may_be_repeated(seen, team):
            await self._journal.offer_answer(job_id, key)

    def _key(self, question: Question, team: Team) -> str | None:
        if not self._on or question.attachments or recalled(question, team).earlier:
            return None
        words = unicodedata.normalize("NFKC", question.text).split()
        audience = (question.audience.private, sorted(question.audience.groups))
        state = (words, audience, team.library.version, self._settings, question.today)
        return hashlib.sha256(repr(state).encode()).hexdigest()


def _repeated(event: Event) -> Event:
    if isinstance(event, Conclusion):  # this thread has no reply for it to replace
        event = event.model_copy(update={"replaces": None})
    return event.model_copy(update={"seconds": 0, "calls": ()})


def _may_be_repeated(events: Sequence[Event], team: Team) -> bool:
    def is_sound(event: Event) -> bool:
        match event:
            case Plan():
                # Having tools is enough: a call that failed leaves no trace in the reply.
                tools = any(team.experts[name].tools for name in event.experts)
                return not (event.trouble or event.personal or event.desk or tools)
            case Reply():
                return not event.trouble and all(p.origin == "document" for p in event.passages)
            case Conclusion():
                answered = event.status in ("answered", "general")
                return answered and not (event.trouble or event.corrections)
        return True

    return all(map(is_sound, events))
