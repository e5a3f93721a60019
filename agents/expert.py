"""Consult: one expert's reply."""

import logging
from collections.abc import Sequence
from functools import partial

from pydantic import BaseModel

from agents.checks.claims import faults_in
from agents.citations import cite, tidy_markers, without_markers
from agents.events import Plan, Reply
from agents.knowledge.passage import Passage
from agents.language import LANGUAGE_NAMES
from agents.model import ModelError
from agents.prompts import conversation, instructions, numbered, prompt
from agents.question import Question
from agents.quotations import quoted_reply
from agents.team import Expert, Team

log = logging.getLogger(__name__)


class Opinion(BaseModel):
    text: str | None
    search_again: str | None


class GeneralOpinion(BaseModel):
    text: str | None


async def consult(expert: Expert, question: Question, plan: Plan, team: Team) -> Reply:
    """Never raises: one expert's failure must not stop the others."""
    silent = Reply(
        language=plan.language,
        expert=expert.name,
        title=expert.title(plan.language),
        status="silent",
    )
    ask = _from_knowledge if expert.is_general else _from_documents
    try:
        return await ask(silent, expert, question, plan, team)
    except ModelError as error:
        if error.trouble == "no_model":
            return await quoted_reply(silent, expert, question, plan, team)
        return silent.model_copy(update={"status": "failed", "trouble": error.trouble})
    except Exception:
        log.exception("The %s expert failed", expert.name)
        return silent.model_copy(update={"status": "failed", "trouble": "unusable"})


async def _from_documents(
    silent: Reply, expert: Expert, question: Question, plan: Plan, team: Team
) -> Reply:
    folders = expert.folders_open_to(question.audience)
    read = partial(team.library.context, folders=folders, budget=team.limits.passage_chars)
    passages = await read([question.text, *plan.queries])
    if not passages:
        return silent
    system = instructions("expert").format(
        name=expert.name, description=expert.description, instructions=expert.instructions
    )
    for searches_left in range(team.limits.max_searches, -1, -1):
        last_call = "" if searches_left else "You cannot search again."
        messages = prompt(system, numbered(passages), conversation(question), _in(plan), last_call)
        opinion = await team.models.ask(expert.name, Opinion, messages, expert.timeout)
        if opinion.text or not opinion.search_again or not searches_left:
            break
        passages = list(dict.fromkeys([*passages, *await read([opinion.search_again])]))
    return _checked(silent, tidy_markers(opinion.text or "").strip(), passages, question, team)


def _checked(
    silent: Reply, text: str, passages: Sequence[Passage], question: Question, team: Team
) -> Reply:
    folders = frozenset(passage.folder for passage in passages)
    reply = silent.model_copy(update={"passages": tuple(passages), "folders": folders})
    if not text:
        return reply
    if faults := faults_in(text, passages, question, team.limits.max_length):
        log.debug("The %s reply was withheld: %s", reply.expert, " ".join(faults))
        return reply.model_copy(update={"status": "failed", "trouble": "unusable"})
    text, citations = cite(text, passages)
    return reply.model_copy(update={"status": "answered", "text": text, "citations": citations})


async def _from_knowledge(
    silent: Reply, expert: Expert, question: Question, plan: Plan, team: Team
) -> Reply:
    system = instructions("general").format(instructions=expert.instructions)
    messages = prompt(system, conversation(question), _in(plan))
    opinion = await team.models.ask(expert.name, GeneralOpinion, messages, expert.timeout)
    text = without_markers(tidy_markers(opinion.text or "")).strip()
    if len(text) > team.limits.max_length:
        raise ModelError("unusable")
    return silent.model_copy(update={"status": "general", "text": text}) if text else silent


def _in(plan: Plan) -> str:
    return f"Write in {LANGUAGE_NAMES[plan.language]}."
