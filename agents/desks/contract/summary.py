"""A summary of the contract, or an answer about it, checked like any other claim."""

import re
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import replace
from itertools import zip_longest

from pydantic import BaseModel

from agents.checks.checker import judge
from agents.checks.claims import faults_in
from agents.citations import cite, cited_numbers, tidy_markers
from agents.desks.contract import wording
from agents.desks.contract.case import Case, Provision, ask
from agents.desks.contract.contract import WHOLE_BYTES, Paragraph, size
from agents.events import Citation, Step
from agents.knowledge.passage import Passage
from agents.model import ModelError
from agents.prompts import conversation, numbered, sent_back, tagged, write_in
from agents.records import Record
from agents.stages import fastest_first

MAX_CHARS = 4000
MAX_PASSAGES = 999  # a marker has three digits

_MARKERS = re.compile(r"(?: ?\[\d{1,3}\])+")
_ANTI_SOCIAL = re.compile("反社会的勢力|暴力団")


class Survey(BaseModel):
    key_passages: list[int]
    provisions: list[Provision]


class Terms(BaseModel):
    parties: str | None
    purpose: str | None
    term: str | None
    money: str | None
    liability: str | None
    termination: str | None
    governing_law: str | None
    unusual: list[str]


class Answer(BaseModel):
    text: str | None


class Summary(Record):
    text: str
    citations: tuple[Citation, ...] = ()
    missing: tuple[Provision, ...] = ()


async def summarize(case: Case, whole: bool) -> AsyncGenerator[Step, None]:
    """Every part is read, then one text is written. The last step holds a Summary."""
    parts, surveys = case.contract.parts, {}
    runs = (case.stages.run(f"part:{n}", _survey, case, part) for n, part in enumerate(parts, 1))
    async with aclosing(fastest_first(runs)) as steps:
        async for step in steps:
            surveys[step.key] = Survey.model_validate(step.data)
            yield step
    in_order = [surveys[f"part:{n}"] for n in range(1, len(parts) + 1)]
    yield await case.stages.run("summary", _checked, case, in_order, whole)


async def _survey(case: Case, part: Sequence[Paragraph]) -> Step:
    contract = case.contract
    shown = contract.definitions(part), numbered(contract.passages(part))
    async with case.team.models.bulk:
        request = tagged("question", case.question.text)
        survey = await ask(case.team, "survey", Survey, *shown, case.our_side, request)
    return case.step(survey, len(contract.parts))


def _evidence(case: Case, surveys: Sequence[Survey]) -> list[Passage]:
    """The whole contract if it fits a prompt. If not, each part's key passages take turns."""
    by_part = [case.contract.passages(part) for part in case.contract.parts]
    every = [passage for passages in by_part for passage in passages]
    if size(every) <= WHOLE_BYTES and len(every) <= MAX_PASSAGES:
        return every
    keys = [
        [passages[n - 1] for n in survey.key_passages if 1 <= n <= len(passages)]
        for passages, survey in zip(by_part, surveys, strict=True)
    ]
    chosen, room = set[Passage](), WHOLE_BYTES
    for passage in dict.fromkeys([every[0], *(p for rank in zip_longest(*keys) for p in rank)]):
        if passage and (room := room - size([passage])) >= 0 and len(chosen) < MAX_PASSAGES:
            chosen.add(passage)
    return [passage for passage in dict.fromkeys(every) if passage in chosen]


async def _checked(case: Case, surveys: Sequence[Survey], whole: bool) -> Step:
    passages, question = _evidence(case, surveys), case.question
    if whole:  # the last message may be only "乙です", which no summary answers
        request = wording.SUMMARIZE(case.language, party=case.party)
        question = replace(question, text=request, history=())
    text, objections = "", list[str]()
    for _ in range(case.team.limits.max_revisions + 1):
        text = await _write(case, passages, whole, sent_back(text, objections))
        status = "answered" if text else "not_found"
        if text and (objections := faults_in(text, passages, question, MAX_CHARS)):
            continue
        text = text or wording.NOT_STATED(case.language)
        try:
            verdict = await judge(text, status, passages, {}, question, case.team)
        except ModelError as error:
            raise ModelError("unchecked") from error
        if not (objections := verdict.objections([])):
            text, citations = cite(text, passages)
            missing = _missing(case, surveys) if whole else ()
            text = _with_clause_numbers(text, citations)
            return case.step(Summary(text=text, citations=citations, missing=missing))
    raise ModelError("unverified")


async def _write(case: Case, passages: Sequence[Passage], whole: bool, objections: str) -> str:
    language = case.language
    data = numbered(passages), case.our_side, conversation(case.question), objections
    if not whole:
        answer = await ask(case.team, "answer", Answer, *data, write_in(language))
        return tidy_markers(answer.text or "").strip()
    terms = await ask(case.team, "summary", Terms, *data, write_in(language))
    lines = []
    for topic, title in wording.TOPICS.items():
        said = getattr(terms, topic)
        for point in said if isinstance(said, list) else [said or wording.NOT_STATED(language)]:
            lines.append(f"- **{title(language)}**: {' '.join(point.splitlines())}")
    return tidy_markers("\n".join(lines))


def _missing(case: Case, surveys: Sequence[Survey]) -> tuple[Provision, ...]:
    present = [provision for survey in surveys for provision in survey.provisions]
    if _ANTI_SOCIAL.search(case.contract.text):
        present.append("anti_social")
    return tuple(case.missing(present))


def _with_clause_numbers(text: str, citations: Sequence[Citation]) -> str:
    """Code adds them from what is cited, so that none can be wrong."""

    def named(markers: re.Match[str]) -> str:
        sections = (citations[n - 1].section for n in cited_numbers(markers[0]))
        clauses = ", ".join(map(wording.clause_name, dict.fromkeys(filter(None, sections))))
        return f" ({clauses}) {markers[0].strip()}" if clauses else markers[0]

    return _MARKERS.sub(named, text)
