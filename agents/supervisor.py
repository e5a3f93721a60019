"""Conclude and check: a draft is approved, sent back with reasons, or replaced by quotations."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from agents import wording
from agents.checks.checker import Fault, judge
from agents.checks.drafts import clarifying_faults, company_faults, general_faults, without_credited
from agents.citations import citation, without_markers
from agents.events import QUOTE_MODE, Conclusion, Plan, Reply
from agents.finishing import Finisher
from agents.model import ModelError
from agents.question import Question
from agents.quotations import block_quote, not_found, quoted_conclusion
from agents.summarizer import Summary, Testimony, summarize
from agents.team import Team

log = logging.getLogger(__name__)


async def conclude(
    question: Question, plan: Plan, replies: Sequence[Reply], team: Team
) -> Conclusion:
    # The plan's order, not the race's, so that the same replies make the same prompt.
    testimony = Testimony(sorted(replies, key=lambda reply: list(plan.experts).index(reply.expert)))
    finisher = Finisher(question, plan, testimony, team)
    if plan.trouble and plan.trouble in QUOTE_MODE:
        conclusion = await quoted_conclusion(question, plan, team, plan.trouble)
    elif testimony.setback:
        conclusion = await quoted_conclusion(question, plan, team, testimony.setback)
    elif testimony.spoken:
        conclusion = await Supervisor(question, plan, testimony, team, finisher).decide()
    else:
        conclusion = not_found(question, plan, team)
    return finisher.sealed(conclusion)


@dataclass
class Supervisor:
    question: Question
    plan: Plan
    testimony: Testimony
    team: Team
    finisher: Finisher
    corrections: dict[str, Reply] = field(default_factory=dict)
    replies_judged: bool = False

    async def decide(self) -> Conclusion:
        try:
            conclusion = await self._lone_reply() or await self._approved_summary()
        except ModelError as error:
            conclusion = await quoted_conclusion(self.question, self.plan, self.team, error.trouble)
            if not self.replies_judged and error.trouble != "unchecked":
                with suppress(ModelError):  # the replies are in the thread, draft or no draft
                    await self._objections(conclusion.text, conclusion.status)
        return conclusion.model_copy(update={"corrections": tuple(self.corrections.values())})

    async def _lone_reply(self) -> Conclusion | None:
        """One voice leaves nothing to sum up: once approved, its reply is the conclusion."""
        reply, *others = self.testimony.spoken.values()
        if others or reply.status != "answered":
            return None
        draft = Summary.of(self.testimony.text_of(reply))
        if await self._code_faults(draft) or await self._objections(draft.answer, draft.status, {}):
            return None
        return self.finisher.written_up(draft).model_copy(update={"replaces": reply.key})

    async def _approved_summary(self) -> Conclusion:
        language, text, objections = self.plan.language, "", list[str]()
        for _ in range(self.team.limits.max_revisions + 1):
            standing = self.testimony.without(self.corrections)
            draft = await summarize(self.question, language, standing, self.team, text, objections)
            text = draft.text(language)
            objections = await self._code_faults(draft)
            objections = objections or await self._objections(text, draft.status)
            if not objections:
                return self.finisher.written_up(draft)
            log.debug("The conclusion was sent back: %s", " ".join(objections))
        raise ModelError("unverified")

    async def _code_faults(self, draft: Summary) -> list[str]:
        text, passages = draft.text(self.plan.language), self.testimony.passages
        if draft.status == "not_found":
            return []
        if not draft.answer.strip():
            return ["The answer is empty."]
        if draft.status == "clarify":
            return clarifying_faults(without_markers(text), passages, self.question)
        if draft.status == "general" and self.testimony.without(self.corrections).from_company:
            return ["Company documents answer this, and they outrank general knowledge."]
        if general := self.testimony.spoken.get("general"):
            text = without_credited(text, general.title)
        check = general_faults if draft.status == "general" else company_faults
        if faults := await check(text, passages, self.question, self.team):
            return faults
        whole = self.finisher.sealed(self.finisher.written_up(draft)).text
        excess = len(whole) - self.team.limits.max_length
        return [f"It is {excess} characters too long."] if excess > 0 else []

    async def _objections(
        self, text: str, status: str, replies: dict[str, str] | None = None
    ) -> list[str]:
        """The checker's objections to a text. It reads the replies too, the first time."""
        testimony = self.testimony
        if replies is None:
            waiting = {} if self.replies_judged else testimony.without(self.corrections).spoken
            replies = {expert: testimony.text_of(reply) for expert, reply in waiting.items()}
        try:
            verdict = await judge(
                text, status, testimony.passages, replies, self.question, self.team
            )
        except ModelError as error:
            raise ModelError("unchecked") from error
        if replies:
            self.replies_judged = True
        for fault in verdict.faults:
            for expert in fault.blames(replies):
                self.corrections.setdefault(
                    expert, self._withdrawn(testimony.spoken[expert], fault)
                )
        return verdict.objections(list(replies))

    def _withdrawn(self, reply: Reply, fault: Fault) -> Reply:
        """The document's own words replace a wrong reply. A rewrite would be unchecked prose."""
        shown = [p for n, p in enumerate(self.testimony.passages, 1) if n == fault.passage]
        citations = tuple(citation(p, 1, p.text) for p in shown if p.origin != "web")
        text = "\n\n".join([wording.CORRECTED(reply.language), *map(block_quote, citations)])
        update = {"status": "corrected", "text": text, "citations": citations}
        return reply.model_copy(update=update | {"passages": (), "calls": ()})
