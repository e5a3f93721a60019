"""Every check that needs no model, on a text that is about to be shown."""

import re
from collections.abc import Sequence

from agents.checks.addresses import ADDRESS_UNITS
from agents.checks.claims import faults_in, unsupported
from agents.checks.figures import figures_in
from agents.citations import cited_numbers, sentences
from agents.knowledge.passage import Passage
from agents.links import LINK_LIKE, URL
from agents.question import Question
from agents.team import Team

MAX_CLARIFY_CHARS = 300

_ASKS = re.compile(r"([?？]|(か|ください)。?)$|^please (tell|say|let)\b", re.IGNORECASE)
_SPEAKS_FOR_US = re.compile(r"当社|弊社|わが社|\bour (company|policy|rules)\b", re.IGNORECASE)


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
        elif address := _address_in(sentence):
            faults.append(f"No cited passage holds the address {address}. Leave it out.")
        elif _SPEAKS_FOR_US.search(sentence):
            faults.append(f'"{sentence}" speaks for the company. Leave it out.')
    return faults or await _dead_links(text, passages, team)


def clarifying_faults(text: str, passages: Sequence[Passage], question: Question) -> list[str]:
    """A question back to the employee must not be a way to state something unchecked."""
    only_asks = all(map(_ASKS.search, sentences(text)))
    if len(text) > MAX_CLARIFY_CHARS or _address_in(text) or not only_asks:
        return [f"Only ask a question, of at most {MAX_CLARIFY_CHARS} characters, with no link."]
    earlier = [words for turn in question.history for words in (turn.text, turn.answer)]
    known = [question.text, *earlier, *(passage.text for passage in passages)]
    return [f"Nothing given holds {figure}." for figure in unsupported(text, known)]


def without_credited(text: str, title: str) -> str:
    """Leave out points credited to the general expert: they have no passage, and no figure."""
    for sentence in sentences(text):
        if title in sentence and not cited_numbers(sentence) and not figures_in(sentence):
            text = text.replace(sentence, "")
    return text


def _address_in(text: str) -> str | None:
    addresses = (figure.text for figure in figures_in(text) if figure.unit in ADDRESS_UNITS)
    return found[0] if (found := LINK_LIKE.search(text)) else next(addresses, None)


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
