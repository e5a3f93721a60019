"""Speculation: likely experts begin on the raw question while the plan is being made."""

import asyncio
import logging
from collections.abc import AsyncGenerator
from contextlib import aclosing

from agents.events import Plan, Reply
from agents.expert import Consultation
from agents.guesswork import guess_experts
from agents.question import Question
from agents.stages import Stages, fastest_first
from agents.team import Team

log = logging.getLogger(__name__)


class HeadStart:
    """Until the plan keeps it, an early consultation looks nothing up and shows nothing."""

    def __init__(self, question: Question, team: Team, stages: Stages) -> None:
        self._question, self._team, self._stages = question, team, stages
        self._early: dict[str, tuple[Consultation, asyncio.Task[Reply]]] = {}
        self._starting = stages.in_background(self._start())

    async def replies(self, plan: Plan) -> AsyncGenerator[Reply, None]:
        """Every planned expert's reply, fastest first."""
        await self._starting
        for name, (_, task) in self._early.items():
            if name not in plan.experts:
                task.cancel()
        work = (self._stages.run(f"reply:{name}", self._reply, name, plan) for name in plan.experts)
        async with aclosing(fastest_first(work)) as finished:
            async for reply in finished:
                yield reply

    async def aclose(self) -> None:
        tasks = [self._starting, *(task for _, task in self._early.values())]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _start(self) -> None:
        question, team = self._question, self._team
        for_a_desk = question.attachments or question.open_desk
        if not team.models.available or for_a_desk or "plan" in self._stages.done:
            return
        if team.models.busy:  # a guess must not keep a needed call waiting
            return
        names = list(question.experts) or [e.name for e in team.experts_open_to(question.audience)]
        if len(names) > team.limits.speculate > 0 and not question.experts:
            names = await guess_experts(question, (), team, with_general=True)
        for name in names[: team.limits.speculate]:
            early = Consultation(team.experts[name], question, team)
            self._early[name] = early, asyncio.create_task(early.run())

    async def _reply(self, name: str, plan: Plan) -> Reply:
        if name in self._early:
            early, task = self._early[name]
            kept = await self._serves(early, plan)
            log.info("speculation: %s %s", name, "kept" if kept else "discarded")
            if kept:
                early.confirm(plan)
                return await task
            task.cancel()
        consultation = Consultation(self._team.experts[name], self._question, self._team)
        consultation.confirm(plan)
        return await consultation.run()

    async def _serves(self, early: Consultation, plan: Plan) -> bool:
        """Whether the best passage for the plan's queries was already in its prompt."""
        if plan.language != self._question.language:
            return False
        folders = early.expert.folders_open_to(self._question.audience)
        if not (folders and plan.queries):
            return True
        hits = await self._team.library.search(plan.queries, folders, limit=1)
        await early.has_read.wait()
        # For an expert consulted on the side, a weak best match is noise, not a loss.
        leads = early.expert.name == next(iter(plan.experts))
        return all(hit.passage in early.passages or not (hit.strong or leads) for hit in hits)
