"""The desk in a conversation: which file, which columns, and what a later message changes."""

import asyncio
import hashlib
import re
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from typing import Literal
from unicodedata import normalize

from pydantic import BaseModel

from agents.desks.questionnaire import wording
from agents.desks.questionnaire.answering import Assignment
from agents.desks.questionnaire.columns import Named
from agents.desks.questionnaire.filling import fill
from agents.desks.questionnaire.forms import ColumnsInDoubt, Form, is_table, open_form
from agents.desks.questionnaire.lists import questions_in
from agents.events import Conclusion, DeskState, Event, Handoff, Plan, Step
from agents.knowledge.readers import read
from agents.knowledge.readers.document import Unreadable
from agents.model import ModelError
from agents.prompts import instructions, prompt, tagged
from agents.question import Attachment, Question
from agents.reception import ended
from agents.records import Record
from agents.stages import Stages
from agents.team import Team
from agents.wording import UNREADABLE

OPENING_CHARS = 1500
TYPED = "questions.txt"


class Request(BaseModel):
    """What a message asks for."""

    kind: Literal["questionnaire", "contract", "other"]
    context: str | None
    question_column: str | None
    answer_column: str | None
    verdict_column: str | None
    rows: list[int]


class State(Record):
    digest: str  # of the file
    typed: str | None = None  # the list itself, where it was a message and not a file
    context: str = ""
    named: Named = Named()
    doubt: tuple[str, ...] = ()  # the columns that were offered, while the desk awaits a reply
    steps: dict[str, Step] = {}

    @property
    def stored(self) -> DeskState:
        return DeskState(desk="questionnaire", data=self.model_dump(mode="json"))


async def work(
    question: Question, plan: Plan, team: Team, stages: Stages
) -> AsyncGenerator[Event, None]:
    language = plan.language
    file, state = _subject(question)
    if not file:
        yield ended(language, "clarify", wording.NO_FILE(language))
        return

    intake = await stages.run("questionnaire:request", _intake, question, plan, file, state, team)
    yield intake
    request = Request.model_validate(intake.data)
    if request.kind != "questionnaire":
        target: Literal["contract", "triage"] = (
            "contract" if request.kind == "contract" else "triage"
        )
        yield Handoff(language=language, source="questionnaire", target=target)
        return

    state = _updated(state, request)
    try:
        form = await _opened(file, state, team)
        context = "\n".join(filter(None, [state.context, request.context if request.rows else ""]))
        assignment = Assignment.of(context, form.language, language, question, team)
        steps: dict[str, Step] = {}
        async with aclosing(fill(form, assignment, stages, state.steps)) as events:
            async for event in events:
                if isinstance(event, Step) and not event.data["trouble"]:
                    steps[event.key] = event
                elif isinstance(event, Conclusion):
                    stored = state.model_copy(update={"steps": steps}).stored
                    event = event.model_copy(update={"desk": stored})
                yield event
    except ColumnsInDoubt as doubt:
        columns = "\n".join(f"- {column}" for column in doubt.columns)
        text = wording.WHICH_COLUMNS(language, name=doubt.sheet or file.name, columns=columns)
        stored = state.model_copy(update={"doubt": tuple(doubt.columns)}).stored
        yield ended(language, "clarify", text, desk=stored)
    except Unreadable as error:
        yield ended(language, "refused", UNREADABLE(language, name=file.name, cause=error))


def _subject(question: Question) -> tuple[Attachment | None, State]:
    """A file sent now, a list typed now, the questionnaire in hand, or an earlier file."""
    last = State.model_validate(question.desk_data("questionnaire") or {"digest": ""})
    sent = [file for file in question.attachments if not file.problem]
    if question.attachments:
        file = next((file for file in sent if is_table(file.name)), next(iter(sent), None))
        return file, State(digest=_digest(file.data) if file else "")
    asked = len(questions_in(question.text.splitlines()))
    if asked > 1 or (asked and not last.digest and not question.files):
        return Attachment(TYPED, question.text.encode()), State(digest="-", typed=question.text)
    if last.typed:
        return Attachment(TYPED, last.typed.encode()), last
    for file in question.files:
        if _digest(file.data) == last.digest:
            return file, last
        if is_table(file.name) or not last.digest:
            return file, State(digest=_digest(file.data))
    return None, last


async def _intake(
    question: Question, plan: Plan, file: Attachment, state: State, team: Team
) -> Step:
    """Its context reaches the cells' writer, so it is shown no earlier answer."""
    # Until the desk has the file, what the asker said with it still counts.
    sent_with = [turn.text for turn in question.history if file in turn.attachments]
    said = [*([] if state.steps or state.doubt else sent_with), question.text]
    messages = prompt(
        instructions("questionnaire_request"),
        tagged("file", await _opening(file, state, team), name=file.name),
        tagged("columns", "\n".join(state.doubt)) if state.doubt else "",
        tagged("context", state.context) if state.context else "",
        tagged("message", "\n".join(said)),
    )
    try:
        request = await team.models.ask("questionnaire", Request, messages)
    except ModelError:
        request = _guessed(question.text, state)
    return Step(language=plan.language, data=request.model_dump())


async def _opening(file: Attachment, state: State, team: Team) -> str:
    with suppress(Unreadable, ColumnsInDoubt):
        if state.steps:
            rows = enumerate((await _opened(file, state, team)).rows, 1)
            return "\n".join(f"id {n}, at {row.place}: {row.question[:60]}" for n, row in rows)
        document = await asyncio.to_thread(read, file.name, file.data)
        return "\n".join([document.title, *(s.text for s in document.sections)])[:OPENING_CHARS]
    return ""


def _guessed(text: str, state: State) -> Request:
    """With no model, a reply gives the columns' letters in the order that was asked for."""
    letters = re.findall(r"(?<![A-Za-z])[A-Z](?![A-Za-z'])", normalize("NFKC", text))
    question, answer, verdict, *_ = [*(letters if state.doubt else []), None, None, None]
    return Request(
        kind="questionnaire",
        context=None,
        question_column=question,
        answer_column=answer,
        verdict_column=verdict,
        rows=[],
    )


def _updated(state: State, request: Request) -> State:
    """Answered rows stand, unless the message is about them, or changes the context or columns."""
    named = Named(
        question=request.question_column or state.named.question,
        answer=request.answer_column or state.named.answer,
        verdict=request.verdict_column or state.named.verdict,
    )
    context = state.context if request.rows else request.context or state.context
    unanswered = {key for key, step in state.steps.items() if step.data["status"] != "answered"}
    again = {f"row:{number}" for number in request.rows} or unanswered
    unchanged = (named, context) == (state.named, state.context)
    steps = {key: step for key, step in state.steps.items() if unchanged and key not in again}
    return State(digest=state.digest, typed=state.typed, context=context, named=named, steps=steps)


async def _opened(file: Attachment, state: State, team: Team) -> Form:
    name = TYPED if file.pasted else file.name
    return await asyncio.to_thread(open_form, name, file.data, state.named, team.desks.max_rows)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
