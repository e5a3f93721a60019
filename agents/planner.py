"""Plan: who is consulted and what they search for, or which desk takes the work."""

from collections.abc import Sequence

from pydantic import BaseModel

from agents.checks.drafts import clarifying_faults
from agents.events import QUOTE_MODE, Desk, Plan, Trouble
from agents.guesswork import guess_desk, guess_experts, guess_queries, sounds_personal
from agents.language import LANGUAGE_NAMES, Language
from agents.model import ModelError
from agents.prompts import belongings, conversation, instructions, prompt
from agents.question import Question
from agents.team import Team

MAX_QUERIES = 4


class Routing(BaseModel):
    experts: list[str]
    queries: list[str]
    language: Language
    desk: Desk | None
    personal: bool
    clarify: str | None


async def make_plan(question: Question, team: Team) -> Plan:
    trouble: Trouble | None = None
    try:
        routing = _mended(await _route(question, team), question, team)
    except ModelError as error:
        trouble = error.trouble
        routing = await _guessed(question, team, trouble)
    if question.experts:
        routing = routing.model_copy(update={"experts": question.experts, "clarify": None})
    language = routing.language if question.text.strip() else question.language
    return Plan(
        language=language,
        experts={name: team.experts[name].title(language) for name in routing.experts},
        queries=tuple(routing.queries),
        clarify=routing.clarify,
        desk=routing.desk,
        personal=routing.personal,
        trouble=trouble,
        # Any prompt may now repeat the earlier turns, so this turn inherits their provenance.
        folders=frozenset(folder for turn in question.history for folder in turn.folders),
    )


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
    messages = prompt(system, belongings(question), conversation(question))
    return await team.models.ask("planner", Routing, messages)


def _mended(routing: Routing, question: Question, team: Team) -> Routing:
    """Keep to real experts, and enough of them. Raises ModelError if nothing usable is left."""
    available = [expert.name for expert in team.experts_open_to(question.audience)]
    chosen = [name for name in routing.experts if name in available]
    clarify = (routing.clarify or "").strip() or None
    if clarify and clarifying_faults(clarify, [], question):
        clarify = None
    if not (chosen or clarify or routing.desk or routing.personal or question.experts):
        raise ModelError("unusable")
    experts = _topped_up(chosen, available, team.limits.min_experts)
    queries = [query for query in routing.queries if query.strip()][:MAX_QUERIES]
    return routing.model_copy(update={"experts": experts, "queries": queries, "clarify": clarify})


def _topped_up(chosen: Sequence[str], available: Sequence[str], least: int) -> list[str]:
    spare = [name for name in ("rules", "general", *available) if name in available]
    return list(dict.fromkeys([*chosen, *spare]))[: max(len(set(chosen)), least)]


async def _guessed(question: Question, team: Team, trouble: Trouble) -> Routing:
    queries = guess_queries(question)
    return Routing(
        experts=await guess_experts(
            question, queries, team, with_general=trouble not in QUOTE_MODE
        ),
        queries=queries,
        language=question.language,
        desk=guess_desk(question),
        personal=sounds_personal(question.text),
        clarify=None,
    )
