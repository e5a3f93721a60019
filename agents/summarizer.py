"""Conclude: one answer out of the experts' replies."""

import logging
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

from agents import wording
from agents.checks.claims import faults_in
from agents.citations import cite, renumbered, tidy_markers, without_markers
from agents.events import Conclusion, Plan, Reply
from agents.knowledge.passage import Passage
from agents.language import LANGUAGE_NAMES, Language
from agents.model import ModelError
from agents.prompts import conversation, instructions, numbered, prompt, tagged
from agents.question import Question
from agents.quotations import quoted_conclusion, whom_to_ask
from agents.team import Team

log = logging.getLogger(__name__)


class Summary(BaseModel):
    status: Literal["answered", "general", "not_found", "clarify"]
    answer: str
    agreements: str | None
    disagreements: str | None

    def text(self, language: Language) -> str:
        parts = [self.answer]
        if self.agreements:
            parts.append(wording.AGREEMENTS(language, text=self.agreements))
        if self.disagreements:
            parts.append(wording.DISAGREEMENTS(language, text=self.disagreements))
        return tidy_markers("\n\n".join(parts)).strip()


async def conclude(
    question: Question, plan: Plan, replies: Sequence[Reply], team: Team
) -> Conclusion:
    spoken = [reply for reply in replies if reply.status in ("answered", "general")]
    failed = [reply for reply in replies if reply.status == "failed"]
    trouble = failed[0].trouble if failed else None
    if not spoken:
        no_model = plan.trouble if plan.trouble == "no_model" else None
        return await quoted_conclusion(question, plan, team, trouble or no_model)
    try:
        conclusion = await _summarize(question, plan, spoken, team)
    except ModelError as error:
        return await quoted_conclusion(question, plan, team, error.trouble)
    unheard = [reply.title for reply in failed if reply.expert != "general"]
    if unheard and conclusion.status == "not_found":
        return await quoted_conclusion(question, plan, team, trouble)
    if unheard:
        note = wording.UNHEARD(plan.language, titles=", ".join(unheard))
        return conclusion.model_copy(
            update={"text": f"{conclusion.text}\n\n{note}", "trouble": trouble}
        )
    return conclusion


async def _summarize(
    question: Question, plan: Plan, replies: Sequence[Reply], team: Team
) -> Conclusion:
    language = plan.language
    passages = list(dict.fromkeys(passage for reply in replies for passage in reply.passages))
    messages = prompt(
        instructions("summarizer"),
        numbered(passages),
        *(_in_shared_numbering(reply, passages) for reply in replies),
        conversation(question),
        f"Write in {LANGUAGE_NAMES[language]}.",
    )
    summary = await team.models.ask("summarizer", Summary, messages)
    text = summary.text(language)
    if summary.status == "not_found":
        text = f"{wording.NOT_FOUND(language)} {whom_to_ask(plan, team)}"
    elif summary.status != "answered":
        label = wording.GENERAL(language) if summary.status == "general" else ""
        text = f"{without_markers(text)}\n\n{label}".strip()
    elif faults := faults_in(text, passages, team.limits.max_length):
        log.debug("The conclusion was withheld: %s", " ".join(faults))
        raise ModelError("unusable")
    text, citations = cite(text, passages)
    folders = frozenset(passage.folder for passage in passages)
    return Conclusion(
        language=language, status=summary.status, text=text, citations=citations, folders=folders
    )


def _in_shared_numbering(reply: Reply, passages: Sequence[Passage]) -> str:
    text = renumbered(reply.text, lambda n: passages.index(reply.citations[n - 1].passage) + 1)
    return tagged("reply", text, expert=reply.expert, title=reply.title)
