"""Conclude and check: a draft is approved, sent back with reasons, or replaced by quotations."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from agents import wording
from agents.checks.checker import Fault, judge
from agents.checks.drafts import clarifying_faults, company_faults, general_faults
from agents.checks.figures import figures_in
from agents.citations import citation, cite, cited_numbers, sentences, without_markers
from agents.events import QUOTE_MODE, Conclusion, Plan, Reply
from agents.language import joined
from agents.model import ModelError
from agents.question import Question
from agents.quotations import block_quote, not_found, quoted_conclusion, whom_to_ask
from agents.summarizer import Evidence, Summary, summarize
from agents.team import Team

log = logging.getLogger(__name__)


async def conclude(
    question: Question, plan: Plan, replies: Sequence[Reply], team: Team
) -> Conclusion:
    conclusion = await _concluded(question, plan, replies, team)
    text, folders = conclusion.text, conclusion.folders.union(*(reply.folders for reply in replies))
    if plan.personal:
        text += "\n\n" + _in_confidence(plan, team)
    return conclusion.model_copy(update={"text": text, "folders": folders})


def _in_confidence(plan: Plan, team: Team) -> str:
    contact = team.limits.personal_contact
    whom = [wording.PERSONAL_CONTACT(plan.language, contact=contact)] if contact else []
    return joined(plan.language, wording.PERSONAL(plan.language), *whom)


async def _concluded(
    question: Question, plan: Plan, replies: Sequence[Reply], team: Team
) -> Conclusion:
    # The plan's order, not the race's, so that the same replies make the same prompt.
    evidence = Evidence(sorted(replies, key=lambda reply: list(plan.experts).index(reply.expert)))
    failed = [reply for reply in evidence.replies if reply.trouble]
    documents_unread = any(reply.expert != "general" for reply in failed)

    if plan.trouble and plan.trouble in QUOTE_MODE:
        return await quoted_conclusion(question, plan, team, plan.trouble)
    # General knowledge must not stand in for documents that nobody managed to read.
    if failed and not evidence.from_company and (documents_unread or not evidence.spoken):
        return await quoted_conclusion(question, plan, team, failed[0].trouble or "unusable")
    if not evidence.spoken:
        return not_found(question, plan, team)
    return await Supervisor(question, plan, evidence, team).conclude()


@dataclass
class Supervisor:
    question: Question
    plan: Plan
    evidence: Evidence
    team: Team
    corrections: dict[str, Reply] = field(default_factory=dict)
    judged: bool = False  # whether the checker has seen the replies

    async def conclude(self) -> Conclusion:
        try:
            conclusion = await self._approved()
        except ModelError as error:
            conclusion = await quoted_conclusion(self.question, self.plan, self.team, error.trouble)
            if not self.judged and error.trouble != "unchecked":
                with suppress(ModelError):  # the replies are in the thread, draft or no draft
                    await self._objections(conclusion.text, conclusion.status)
        return conclusion.model_copy(update={"corrections": tuple(self.corrections.values())})

    async def _approved(self) -> Conclusion:
        language = self.plan.language
        text, objections = "", list[str]()
        for _ in range(self.team.limits.max_revisions + 1):
            draft = await summarize(
                self.question, language, self.evidence, self.team, text, objections
            )
            text = draft.text(language)
            objections = await self._code_faults(draft) or await self._objections(
                text, draft.status
            )
            if not objections:
                return self._conclusion(draft)
            log.debug("The conclusion was sent back: %s", " ".join(objections))
        raise ModelError("unverified")

    async def _code_faults(self, draft: Summary) -> list[str]:
        text, passages = draft.text(self.plan.language), self.evidence.passages
        if draft.status == "not_found":
            return []
        if not draft.answer.strip():
            return ["The answer is empty."]
        if draft.status == "clarify":
            return clarifying_faults(without_markers(text), passages, self.question)
        if draft.status == "general" and self.evidence.from_company:
            return ["Company documents answer this, and they outrank general knowledge."]
        check = general_faults if draft.status == "general" else company_faults
        if faults := await check(
            self._without_general_points(text), passages, self.question, self.team
        ):
            return faults
        excess = len(self._conclusion(draft).text) - self.team.limits.max_length
        return [f"It is {excess} characters too long."] if excess > 0 else []

    def _without_general_points(self, text: str) -> str:
        """A point credited to the general expert has no passage to cite, so holds no figure."""
        if general := self.evidence.spoken.get("general"):
            for sentence in sentences(text):
                if general.title in sentence and not (
                    cited_numbers(sentence) or figures_in(sentence)
                ):
                    text = text.replace(sentence, "")
        return text

    async def _objections(self, text: str, status: str) -> list[str]:
        """Ask the checker, and correct any reply that it finds wrong."""
        spoken = self.evidence.spoken
        unjudged = {} if self.judged else {n: self.evidence.text_of(r) for n, r in spoken.items()}
        passages = self.evidence.passages
        try:
            verdict = await judge(text, status, passages, unjudged, self.question, self.team)
        except ModelError as error:
            raise ModelError("unchecked") from error
        self.judged = True
        for fault in verdict.faults:
            if fault.where in unjudged:
                self.corrections.setdefault(
                    fault.where, self._corrected(spoken[fault.where], fault)
                )
        return verdict.objections(list(unjudged))

    def _corrected(self, reply: Reply, fault: Fault) -> Reply:
        """The document's own words replace a wrong reply. A rewrite would be unchecked prose."""
        passages, text = self.evidence.passages, wording.CORRECTED(reply.language)
        shown = [p for number, p in enumerate(passages, 1) if number == fault.passage]
        citations = tuple(citation(p, 1, p.text) for p in shown if p.origin != "web")
        text = "\n\n".join([text, *map(block_quote, citations)])
        update = {"status": "corrected", "text": text, "citations": citations}
        return reply.model_copy(update=update | {"passages": (), "calls": ()})

    def _conclusion(self, draft: Summary) -> Conclusion:
        language, text = self.plan.language, draft.text(self.plan.language)
        if draft.status == "clarify":
            return Conclusion(language=language, status="clarify", text=without_markers(text))
        if draft.status == "not_found":
            said = wording.NOT_SETTLED(language) if self.evidence.from_company else text
            text = joined(language, said, whom_to_ask(self.question, self.plan, self.team))
        elif notes := self._notes(draft):
            text += "\n\n" + joined(language, *notes)
        text, citations = cite(text, self.evidence.passages)
        return Conclusion(
            language=language,
            status="answered" if draft.status == "partial" else draft.status,
            text=text,
            citations=citations,
            trouble=next((reply.trouble for reply in self._unheard()), None),
            partial=draft.status == "partial",
            conflict=bool(draft.disagreements),
            below_law=draft.below_law,
        )

    def _notes(self, draft: Summary) -> list[str]:
        """What code adds under the answer, so that no model can forget it."""
        language, passages = self.plan.language, self.evidence.passages
        if draft.status == "general":
            return [wording.GENERAL(language)]
        cited = [passages[number - 1] for number in cited_numbers(draft.text(language))]
        notes = [
            wording.NOT_YET_IN_FORCE(language, title=passage.title, date=passage.effective)
            for passage in cited
            if passage.effective and passage.effective > self.question.today
        ]
        if unheard := self._unheard():
            notes.append(wording.UNHEARD(language, titles=", ".join(r.title for r in unheard)))
        if draft.below_law:
            notes.append(wording.BELOW_LAW(language))
        if draft.below_law or draft.disagreements or draft.status == "partial":
            notes.append(whom_to_ask(self.question, self.plan, self.team))
        return list(dict.fromkeys(notes))

    def _unheard(self) -> list[Reply]:
        return [r for r in self.evidence.replies if r.trouble and r.expert != "general"]
