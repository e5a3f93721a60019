"""Plan: who is consulted, and what they search for."""

import re
from collections.abc import Sequence

from pydantic import BaseModel

from agents.checks.drafts import clarifying_faults
from agents.events import Plan, Trouble
from agents.language import LANGUAGE_NAMES, Language
from agents.model import ModelError
from agents.prompts import conversation, instructions, prompt
from agents.question import Question
from agents.team import Expert, Team

MAX_QUERIES = 4

_FOLLOW_UP = re.compile(
    r"^(and|but|also|(what|how) about)\b|^(では|じゃあ|それ|その|なら)|(は|場合|だと|なら)[?？]?$",
    re.I,
)


class Routing(BaseModel):
    experts: list[str]
    queries: list[str]
    language: Language
    clarify: str | None


async def make_plan(question: Question, team: Team) -> Plan:
    try:
        routing = await _route(question, team)
    except ModelError as error:
        return await _plan_by_search(question, team, error.trouble)

    clarify = (routing.clarify or "").strip()
    if clarify and not question.experts and not clarifying_faults(clarify, [], question):
        return _plan(question, [], routing.language, clarify=clarify)
    available = {expert.name: expert for expert in team.experts_open_to(question.audience)}
    chosen = [name for name in routing.experts if name in available]
    if not chosen and not question.experts:
        return await _plan_by_search(question, team, "unusable")
    spare = [name for name in ("rules", "general", *available) if name in available]
    enough = max(len(set(chosen)), team.limits.min_experts)
    names = question.experts or list(dict.fromkeys(chosen + spare))[:enough]
    queries = [query for query in routing.queries if query.strip()][:MAX_QUERIES]
    return _plan(question, [team.experts[name] for name in names], routing.language, queries)


async def _route(question: Question, team: Team) -> Routing:
    roster = []
    for expert in team.experts_open_to(question.audience):
        languages = team.library.languages(expert.folders_open_to(question.audience))
        written = " and ".join(LANGUAGE_NAMES[language] for language in languages)
        note = f" (documents in {written})" if written else ""
        roster.append(f"- {expert.name}: {expert.description}{note}")
    system = instructions("planner").format(
        min_experts=min(team.limits.min_experts, len(roster)), experts="\n".join(roster)
    )
    return await team.models.ask("planner", Routing, prompt(system, conversation(question)))


async def _plan_by_search(question: Question, team: Team, trouble: Trouble) -> Plan:
    """With no usable plan: rules, general, and any expert whose search has a strong match."""
    queries = _with_earlier_subject(question)
    if question.experts:
        experts = [team.experts[name] for name in question.experts]
    else:
        experts = []
        for expert in team.experts_open_to(question.audience):
            folders = expert.folders_open_to(question.audience)
            hits = await team.library.search([question.text, *queries], folders)
            by_default = trouble != "no_model" if expert.is_general else expert.name == "rules"
            if by_default or any(hit.strong for hit in hits):
                experts.append(expert)
    return _plan(question, experts, question.language, queries, trouble=trouble)


def _with_earlier_subject(question: Question) -> list[str]:
    """With no model to rewrite a follow-up, search for it together with the question before."""
    if not _FOLLOW_UP.search(question.text):
        return []
    earlier = [turn.text for turn in reversed(question.history)]
    subjects = [text for text in earlier if not _FOLLOW_UP.search(text)] + earlier[-1:]
    return [f"{subjects[0]} {question.text}"] if subjects else []


def _plan(
    question: Question,
    experts: Sequence[Expert],
    language: Language,
    queries: Sequence[str] = (),
    clarify: str | None = None,
    trouble: Trouble | None = None,
) -> Plan:
    return Plan(
        language=language,
        experts={expert.name: expert.title(language) for expert in experts},
        queries=tuple(queries),
        clarify=clarify,
        trouble=trouble,
        # Any prompt may now repeat the earlier turns, so this turn inherits their provenance.
        folders=frozenset(folder for turn in question.history for folder in turn.folders),
    )
