"""Quote mode: the documents' own words, for when no model's can be used."""

from collections.abc import Sequence

from agents import wording
from agents.citations import citation, excerpt
from agents.events import QUOTE_MODE, Citation, Conclusion, Plan, Reply, Trouble
from agents.knowledge.folder import Folder
from agents.knowledge.passage import Passage
from agents.language import joined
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
            "text": block_quote(best),
            "citations": (best,),
            "folders": frozenset([best.folder]),
        }
    )


async def quoted_conclusion(
    question: Question, plan: Plan, team: Team, trouble: Trouble
) -> Conclusion:
    """The best passages, under a note that says why there is no prose."""
    language = plan.language
    why = wording.TROUBLES[trouble](language)
    lead = joined(language, why, wording.QUOTATIONS(language))
    if passages := await _for_plan(question, plan, team):
        return _quoting(lead, passages, plan, team, trouble)
    if trouble in QUOTE_MODE and any(team.experts[name].folders for name in plan.experts):
        # No model has rephrased the question or read the near misses.
        return not_found(question, plan, team, wording.OTHER_WORDS(language))
    # A model that never answered has not shown that the documents are silent.
    text = joined(language, why, wording.NO_QUOTATIONS(language), whom_to_ask(question, plan, team))
    return Conclusion(language=language, status="failed", text=text, trouble=trouble)


def not_found(question: Question, plan: Plan, team: Team, caveat: str = "") -> Conclusion:
    """It quotes nothing: a passage that does not answer could be taken for the rule."""
    text = joined(
        plan.language, wording.NOT_FOUND(plan.language), caveat, whom_to_ask(question, plan, team)
    )
    return Conclusion(language=plan.language, status="not_found", text=text)


def _quoting(
    text: str,
    passages: Sequence[Passage],
    plan: Plan,
    team: Team,
    trouble: Trouble,
) -> Conclusion:
    """Quote whole passages, since an excerpt could lose a condition."""
    citations: list[Citation] = []
    for passage in passages:
        quoted = citation(passage, len(citations) + 1, passage.text)
        longer = f"{text}\n\n{block_quote(quoted)}"
        if len(longer) > team.limits.max_length:
            if citations:
                break
            longer = f"{text}\n\n**{quoted.label}** [1]"  # too long to quote, so point to it
        text = longer
        citations.append(quoted)
    return Conclusion(
        language=plan.language,
        status="quoted",
        text=text,
        citations=tuple(citations),
        folders=frozenset(quoted.folder for quoted in citations),
        trouble=trouble,
    )


async def _for_plan(question: Question, plan: Plan, team: Team) -> list[Passage]:
    experts = [team.experts[name] for name in plan.experts]
    folders = [f for expert in experts for f in expert.folders_open_to(question.audience)]
    return await _strong_matches(question, plan, folders, team)


def whom_to_ask(question: Question, plan: Plan, team: Team) -> str:
    language, experts = plan.language, [team.experts[name] for name in plan.experts]
    if plan.personal:
        return ""  # the usual contact, or a manager, may be the very person concerned
    contact = next((expert.contact for expert in experts if expert.contact), None)
    advice = [
        wording.ASK_CONTACT(language, contact=contact) if contact else wording.ASK_SOMEONE(language)
    ]
    if not question.audience.private and any(t.personal for e in experts for t in e.tools):
        advice.append(wording.ASK_IN_PRIVATE(language))
    return joined(language, *advice)


async def _strong_matches(
    question: Question, plan: Plan, folders: Sequence[Folder], team: Team
) -> list[Passage]:
    hits = await team.library.search([question.text, *plan.queries], folders)
    return [hit.passage for hit in hits if hit.strong][:MAX_QUOTATIONS]


def block_quote(quoted: Citation) -> str:
    lines = [f"> {line}" for line in quoted.quote.splitlines() if line.strip()]
    return "\n".join([f"**{quoted.label}** [{quoted.number}]", *lines])
