"""Quote mode: the documents' own words, for when no model's can be used."""

from collections.abc import Sequence

from agents import wording
from agents.citations import citation, excerpt
from agents.events import Citation, Conclusion, Plan, Reply, Trouble
from agents.knowledge.folder import Folder
from agents.knowledge.passage import Passage
from agents.question import Question
from agents.team import Expert, Team

MAX_QUOTATIONS = 4


async def quoted_reply(
    silent: Reply, expert: Expert, question: Question, plan: Plan, team: Team
) -> Reply:
    folders = expert.folders_open_to(question.audience)
    passages = await _strong_matches(question, plan, folders, team)
    if not passages:
        return silent
    best = citation(passages[0], 1, excerpt(passages[0].text, question.text))
    return silent.model_copy(
        update={
            "status": "quoted",
            "text": _block_quote(best),
            "citations": (best,),
            "folders": frozenset([best.folder]),
        }
    )


async def quoted_conclusion(
    question: Question, plan: Plan, team: Team, trouble: Trouble | None
) -> Conclusion:
    """Whole passages, since an excerpt could lose a condition, under a note that says why."""
    language = plan.language
    space = "" if language == "ja" else " "
    experts = [team.experts[name] for name in plan.experts if name in team.experts]
    folders = [f for expert in experts for f in expert.folders_open_to(question.audience)]
    why = (wording.TROUBLES[trouble] if trouble else wording.NO_ANSWER)(language)

    text = why + space + wording.QUOTATIONS(language)
    citations: list[Citation] = []
    for passage in await _strong_matches(question, plan, folders, team):
        quoted = citation(passage, len(citations) + 1, passage.text)
        longer = f"{text}\n\n{_block_quote(quoted)}"
        if citations and len(longer) > team.limits.max_length:
            break
        text = longer
        citations.append(quoted)
    if not citations:
        # A model that never answered has not shown that the documents are silent.
        failed = trouble not in (None, "no_model")
        lead = [why, wording.NO_QUOTATIONS(language)] if failed else [wording.NOT_FOUND(language)]
        text = space.join([*lead, whom_to_ask(plan, team)])
        status = "failed" if failed else "not_found"
        return Conclusion(language=language, status=status, text=text, trouble=trouble)
    return Conclusion(
        language=language,
        status="quoted",
        text=text,
        citations=tuple(citations),
        folders=frozenset(quoted.folder for quoted in citations),
        trouble=trouble,
    )


def whom_to_ask(plan: Plan, team: Team) -> str:
    contacts = (team.experts[name].contact for name in plan.experts if name in team.experts)
    if contact := next(filter(None, contacts), None):
        return wording.ASK_CONTACT(plan.language, contact=contact)
    return wording.ASK_SOMEONE(plan.language)


async def _strong_matches(
    question: Question, plan: Plan, folders: Sequence[Folder], team: Team
) -> list[Passage]:
    hits = await team.library.search([question.text, *plan.queries], folders)
    return [hit.passage for hit in hits if hit.strong][:MAX_QUOTATIONS]


def _block_quote(quoted: Citation) -> str:
    lines = [f"> {line}" for line in quoted.quote.splitlines() if line.strip()]
    return "\n".join([f"**{quoted.label}** [{quoted.number}]", *lines])
