"""Passing a conversation between triage and the desks."""

import logging
from collections.abc import AsyncGenerator
from contextlib import aclosing
from importlib import import_module

from agents import wording
from agents.events import Event, Handoff, Holder, Plan
from agents.question import Question
from agents.reception import ended
from agents.stages import Stages
from agents.team import Team

log = logging.getLogger(__name__)


async def at_desks(
    question: Question, plan: Plan, team: Team, stages: Stages
) -> AsyncGenerator[Event, None]:
    """Ends with a conclusion, unless the message is one for triage and the experts.

    A desk is `work(question, plan, team, stages)` in its package. It yields events, and last a
    conclusion, or a handoff if the work is not its own.
    """
    holder: Holder = question.open_desk or "triage"
    target: Holder = plan.desk or "triage"
    tried: set[Holder] = set()
    for turn in range(team.desks.max_turns):
        if target in tried:  # it would only pass the work on again, and repeat its events
            break
        tried.add(target)
        if target != holder:
            log.info("handoff: %s to %s", holder, target)
            yield Handoff(
                key=f"handoff:{turn}", language=plan.language, source=holder, target=target
            )
        if target == "triage":
            return
        holder = target
        desk = import_module(f"agents.desks.{holder}")  # with its file libraries, only if needed
        async with aclosing(desk.work(question, plan, team, stages)) as events:
            async for event in events:
                if isinstance(event, Handoff):
                    target = event.target
                    break
                yield event
            else:
                return
    yield ended(plan.language, "clarify", wording.NO_DESK(plan.language))
