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
from agents.language import LANGUAGE_NAMES, Language, joined
from agents.model import ModelError
from agents.planner import MAX_CLARIFY_CHARS
from agents.prompts import conversation, instructions, numbered, prompt, tagged
from agents.question import Question
from agents.quotations import not_found, quoted_conclusion, whom_to_ask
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
    replies = sorted(replies, key=lambda reply: list(plan.experts).index(reply.expert))
    spoken = [reply for reply in replies if reply.status in ("answered", "general")]
    unheard = [reply for reply in replies if reply.trouble and reply.expert != "general"]
    trouble = next((reply.trouble for reply in [*unheard, *replies] if reply.trouble), None)
    if plan.trouble == "no_model":
        return await quoted_conclusion(question, plan, team, "no_model")
    # General knowledge must not stand in for documents that nobody managed to read.
    if trouble and (not spoken or (unheard and all(r.status == "general" for r in spoken))):
        return await quoted_conclusion(question, plan, team, trouble)
    if not spoken:
        return await not_found(question, plan, team)
    try:
        conclusion = await _summarize(question, plan, spoken, team)
    except ModelError as error:
        return await quoted_conclusion(question, plan, team, error.trouble)
    if unheard:
        note = wording.UNHEARD(plan.language, titles=", ".join(reply.title for reply in unheard))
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
    from_documents = any(reply.status == "answered" for reply in replies)
    if summary.status == "not_found":
        said = wording.NOT_SETTLED if from_documents else wording.NOT_FOUND
        text = joined(language, said(language), whom_to_ask(plan, team))
    elif faults := _faults(summary, text, passages, from_documents, question, team):
        log.debug("The conclusion was withheld: %s", " ".join(faults))
        raise ModelError("unusable")
    elif summary.status != "answered":
        label = wording.GENERAL(language) if summary.status == "general" else ""
        text = f"{without_markers(text)}\n\n{label}".strip()
    text, citations = cite(text, passages)
    folders = frozenset(passage.folder for passage in passages)
    return Conclusion(
        language=language, status=summary.status, text=text, citations=citations, folders=folders
    )


def _faults(
    summary: Summary,
    text: str,
    passages: Sequence[Passage],
    from_documents: bool,
    question: Question,
    team: Team,
) -> list[str]:
    if not summary.answer.strip():
        return ["The answer is empty."]
    if summary.status == "answered":
        return faults_in(text, passages, question, team.limits.max_length)
    if summary.status == "general" and from_documents:
        return ["Company documents answer this, and they outrank general knowledge."]
    limit = MAX_CLARIFY_CHARS if summary.status == "clarify" else team.limits.max_length
    return [f"It is longer than {limit} characters."] if len(text) > limit else []


def _in_shared_numbering(reply: Reply, passages: Sequence[Passage]) -> str:
    text = renumbered(reply.text, lambda n: passages.index(reply.citations[n - 1].passage) + 1)
    return tagged("reply", text, expert=reply.expert, title=reply.title)
