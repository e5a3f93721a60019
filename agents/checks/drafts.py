"""Every check that needs no model, on a text that is about to be shown."""

from collections.abc import Sequence

from agents.checks.claims import faults_in, unsupported
from agents.citations import cited_numbers, sentences
from agents.knowledge.passage import Passage
from agents.links import LINK_LIKE, URL
from agents.question import Question
from agents.team import Team

MAX_CLARIFY_CHARS = 300


async def company_faults(
    text: str, passages: Sequence[Passage], question: Question, team: Team
) -> list[str]:
    """For a text that speaks for the company."""
    if faults := faults_in(text, passages, question, team.limits.max_length):
        return faults
    if all(passage.origin == "web" for passage in _cited(text, passages)):
        return ["It cites only the web, which does not speak for the company."]
    return await _dead_links(text, passages, team)


async def general_faults(
    text: str, passages: Sequence[Passage], question: Question, team: Team
) -> list[str]:
    """General knowledge needs no source, but a link does, and what is cited must follow."""
    limit, faults = team.limits.max_length, []
    if len(text) > limit:
        return [f"It is longer than {limit} characters."]
    for sentence in sentences(text):
        if cited_numbers(sentence):
            faults += faults_in(sentence, passages, question, limit)
        elif link := LINK_LIKE.search(sentence):
            faults.append(f"No cited passage holds the address {link[0]}. Leave it out.")
    return faults or await _dead_links(text, passages, team)


def clarifying_faults(text: str, passages: Sequence[Passage], question: Question) -> list[str]:
    """A question back to the employee must not be a way to state something unchecked."""
    if len(text) > MAX_CLARIFY_CHARS or LINK_LIKE.search(text):
        return [f"Ask one question of at most {MAX_CLARIFY_CHARS} characters, with no link."]
    earlier = [words for turn in question.history for words in (turn.text, turn.answer)]
    known = [question.text, *earlier, *(passage.text for passage in passages)]
    return [f"Nothing given holds {figure}." for figure in unsupported(text, known)]


def _cited(text: str, passages: Sequence[Passage]) -> list[Passage]:
    return [passages[number - 1] for number in cited_numbers(text)]


async def _dead_links(text: str, passages: Sequence[Passage], team: Team) -> list[str]:
    """Links in company documents are not fetched: many need a login."""
    if not team.web:
        return []
    pages = [passage for passage in _cited(text, passages) if passage.origin == "web"]
    repeated = [link for link in URL.findall(text) if any(link in page.text for page in pages)]
    dead = await team.web.links.dead([*(page.document for page in pages), *repeated])
    return [f"{link} cannot be opened. Do not cite or repeat it." for link in dead]
