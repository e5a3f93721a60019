"""The pipeline: plan, consult, conclude and check."""

from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing
from dataclasses import replace

from agents.events import Conclusion, Event, Started
from agents.expert import consult
from agents.planner import make_plan
from agents.question import Question, remembered
from agents.reception import settled_at_once
from agents.stages import Stages, fastest_first
from agents.supervisor import conclude
from agents.team import Team


async def answer(
    question: Question, team: Team, done: Mapping[str, Event] | None = None
) -> AsyncGenerator[Event, None]:
    """Yield each event as it happens, ending with a conclusion.

    A stage whose key is in `done` is yielded again, not run: that is how an answer resumes.
    """
    done = done or {}
    if settled := settled_at_once(question, team, done.values()):
        yield settled
        return
    yield Started(key="started", language=question.language)

    stages = Stages(done)
    question = _with_usable_history(question, team)
    plan = await stages.run("plan", make_plan, question, team)
    yield plan
    if plan.clarify:
        yield Conclusion(
            key="conclusion", language=plan.language, status="clarify", text=plan.clarify
        )
        return

    replies = []
    consultations = (
        stages.run(f"reply:{name}", consult, team.experts[name], question, plan, team)
        for name in plan.experts
    )
    async with aclosing(fastest_first(consultations)) as finished:
        async for reply in finished:
            replies.append(reply)
            yield reply

    yield await stages.run("conclusion", conclude, question, plan, replies, team)


def _with_usable_history(question: Question, team: Team) -> Question:
    folders = [folder.name for folder in team.folders_open_to(question.audience)]
    history = remembered(question.history, folders, team.limits.history_chars)
    return replace(question, history=history)
