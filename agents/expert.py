"""Consult: one expert's reply."""

import logging
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import BaseModel

from agents.checks.drafts import company_faults, general_faults
from agents.citations import cite, tidy_markers
from agents.events import QUOTE_MODE, Plan, Reply, ReplyStatus
from agents.knowledge.passage import Passage, folders_of
from agents.model import ModelError, ToolCall
from agents.prompts import conversation, instructions, numbered, prompt, sent_back, tagged, write_in
from agents.question import Question, Turn
from agents.quotations import quoted_reply
from agents.team import Expert, Team
from agents.tools import ToolFailed

log = logging.getLogger(__name__)


class Opinion(BaseModel):
    text: str | None
    search_again: str | None


async def consult(expert: Expert, question: Question, plan: Plan, team: Team) -> Reply:
    """Never raises: one expert's failure must not stop the others."""
    if expert.is_general and team.web:
        # It writes web queries, so it is shown no earlier answer: those hold company text.
        question = replace(question, history=[Turn(turn.text, ()) for turn in question.history])
    consultation = Consultation(expert, question, plan, team)
    try:
        return await consultation.reply()
    except ModelError as error:
        if error.trouble in QUOTE_MODE:
            return await quoted_reply(consultation.ended("silent"), expert, question, plan, team)
        return consultation.ended("failed", trouble=error.trouble)
    except Exception:
        log.exception("The %s expert failed", expert.name)
        return consultation.ended("failed", trouble="unusable")


@dataclass
class Consultation:
    expert: Expert
    question: Question
    plan: Plan
    team: Team
    passages: list[Passage] = field(default_factory=list)
    tool_errors: list[str] = field(default_factory=list)
    searches: int = 0
    tool_calls: int = 0

    async def reply(self) -> Reply:
        if not self.expert.is_general:
            await self._search(self.question.text, *self.plan.queries)
            if not self.passages and not self.expert.tools_open_to(self.question):
                return self.ended("silent")
        check = general_faults if self.expert.is_general else company_faults
        text, faults = "", list[str]()
        # One more try at most: the conclusion is waiting, and has revisions of its own.
        for _ in range(min(self.team.limits.max_revisions, 1) + 1):
            text = await self._write(sent_back(text, faults))
            if not text:
                return self.ended("silent")
            if not (faults := await check(text, self.passages, self.question, self.team)):
                text, citations = cite(text, self.passages)
                status: ReplyStatus = "general" if self.expert.is_general else "answered"
                return self.ended(status, text=text, citations=citations)
            log.debug("The %s reply was sent back: %s", self.expert.name, " ".join(faults))
        raise ModelError("unverified")

    def ended(self, status: ReplyStatus, **fields: Any) -> Reply:
        return Reply(
            language=self.plan.language,
            expert=self.expert.name,
            title=self.expert.title(self.plan.language),
            status=status,
            passages=tuple(self.passages),
            folders=folders_of(self.passages),
            **fields,
        )

    async def _write(self, objections: str) -> str:
        """Ask until the model stops looking things up. Each look-up uses up an allowance."""
        expert, limits = self.expert, self.team.limits
        system = instructions("general" if expert.is_general else "expert").format(
            name=expert.name, description=expert.description, instructions=expert.instructions
        )
        while True:
            has_source = (
                self.team.web and not self.plan.personal if expert.is_general else expert.folders
            )
            may_search = has_source and self.searches < limits.max_searches
            may_call = self.tool_calls < limits.max_tool_calls
            tools = expert.tools_open_to(self.question) if may_call else []
            messages = prompt(
                system,
                numbered(self.passages),
                *self.tool_errors,
                conversation(self.question),
                objections,
                write_in(self.plan.language),
                "You may search." if may_search else "You cannot search.",
            )
            said = await self.team.models.ask_or_call(
                expert.name, Opinion, messages, [tool.arguments for tool in tools], expert.timeout
            )
            if isinstance(said, list):
                for call in said[: limits.max_tool_calls - self.tool_calls]:
                    await self._call(call)
            elif said.search_again and may_search and not said.text:
                self.searches += 1
                await self._search(said.search_again)
            else:
                return tidy_markers(said.text or "").strip()

    async def _search(self, *queries: str) -> None:
        if self.expert.is_general and self.team.web:
            found = await self.team.web.search(queries[0])
        else:
            folders = self.expert.folders_open_to(self.question.audience)
            found = await self.team.library.context(
                queries, folders, self.team.limits.passage_chars
            )
        self.passages = list(dict.fromkeys([*self.passages, *found]))

    async def _call(self, call: ToolCall) -> None:
        self.tool_calls += 1
        tools = {tool.name: tool for tool in self.expert.tools_open_to(self.question)}
        try:
            if call.name not in tools:
                raise ToolFailed("You have no such tool.")
            timeout = self.expert.timeout or self.team.models.options.timeout
            self.passages.append(
                await tools[call.name].call(call.arguments, self.question.asker, timeout)
            )
        except ToolFailed as error:
            self.tool_errors.append(tagged("tool_error", str(error), tool=call.name))
