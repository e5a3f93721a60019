"""The pipeline: plan, consult, conclude and check."""

from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing

from agents.desks.handoffs import at_desks
from agents.events import Conclusion, Event, Started
from agents.head_start import HeadStart
from agents.memory import recalled
from agents.planner import make_plan
from agents.question import Question
from agents.reception import settled_at_once, settled_by_plan, unread_files
from agents.stages import Stages
from agents.supervisor import conclude
from agents.team import Team


async def answer(
    question: Question, team: Team, done: Mapping[str, Event] | None = None
) -> AsyncGenerator[Event, None]:
    """Yield each event as it happens, ending with a conclusion.

    A stage whose key is in `done` is yielded again, not run: that is how an answer resumes.
    """
    stages = Stages(done or {})
    if settled := settled_at_once(question, team, stages.done.values()):
        yield settled
        return
    question = recalled(question, team)
    yield Started(key="started", language=question.language)

    async with aclosing(HeadStart(question, team, stages)) as experts:
        plan = await stages.run("plan", make_plan, question, team)
        yield plan
        if notice := unread_files(question, plan):
            yield notice
        if settled := settled_by_plan(question, plan, team):
            yield settled
            return

        async with aclosing(at_desks(question, plan, team, stages)) as desk_work:
            async for event in desk_work:
                yield event
                if isinstance(event, Conclusion):
                    return

        replies = []
        async with aclosing(experts.replies(plan)) as consulted:
            async for reply in consulted:
                replies.append(reply)
                yield reply

    yield await stages.run("conclusion", conclude, question, plan, replies, team)
