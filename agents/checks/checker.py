"""The answer checker: a model judges what code cannot see, such as a dropped condition."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal

from pydantic import BaseModel

from agents.knowledge.passage import Passage
from agents.prompts import conversation, instructions, numbered, prompt, tagged
from agents.question import Question
from agents.team import Team

CONCLUSION = "conclusion"


class Fault(BaseModel):
    where: str  # CONCLUSION, or the expert whose reply it is in
    claim: str
    finding: Literal["contradicted", "not_stated", "dropped_condition", "unstated_assumption"]
    passage: int | None
    reason: str

    def blames(self, experts: Collection[str]) -> list[str]:
        """The replies that it may be about. A place that names none of them could mean any."""
        where = self.where.strip().lower()
        if where == CONCLUSION:
            return []
        return [expert for expert in experts if expert.lower() == where] or list(experts)


class Verdict(BaseModel):
    """Supported claims are not listed: writing them out would only cost time."""

    faults: list[Fault]
    answers_question: bool
    approved: bool

    def objections(self, experts: Sequence[str]) -> list[str]:
        """Why the conclusion goes back. It is empty only if every part of the verdict agrees."""
        faults = [fault for fault in self.faults if fault.where not in experts]
        found = [f'"{f.claim}" ({f.finding.replace("_", " ")}): {f.reason}' for f in faults]
        if not self.answers_question:
            found.append("It does not answer what was asked. Answer that, or choose not_found.")
        return found if found or self.approved else ["The checker did not approve it."]


async def judge(
    text: str,
    status: str,
    passages: Sequence[Passage],
    replies: Mapping[str, str],
    question: Question,
    team: Team,
) -> Verdict:
    """Judge a conclusion and the replies before it, all of which cite these passages."""
    messages = prompt(
        instructions("checker"),
        numbered(passages),
        conversation(question),
        *(tagged("reply", reply, expert=expert) for expert, reply in replies.items()),
        tagged(CONCLUSION, text, status=status),
    )
    return await team.models.ask("checker", Verdict, messages)
