"""Consult: one expert's reply."""

import asyncio
import logging
from dataclasses import replace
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


class Consultation:
    """It may run before there is a plan, but looks nothing up until one is confirmed."""

    def __init__(self, expert: Expert, question: Question, team: Team) -> None:
        if expert.is_general and team.web:
            # It writes web queries, so it is shown no earlier answer: those hold company text.
            question = replace(question, history=[Turn(t.text, ()) for t in question.history])
        self.expert, self.question, self.team = expert, question, team
        self.plan = Plan(language=question.language, experts={})
        self.passages: list[Passage] = []
        self.has_read = asyncio.Event()
        self._confirmed = asyncio.Event()
        self._tool_errors: list[str] = []
        self._searches = self._tool_calls = 0

    def confirm(self, plan: Plan) -> None:
        self.plan = plan
        self._confirmed.set()

    async def run(self) -> Reply:
        """Never raises: one expert's failure must not stop the others."""
        try:
            return await self._checked_reply()
        except ModelError as error:
            if error.trouble not in QUOTE_MODE:
                return self._ended("failed", trouble=error.trouble)
            silent = self._ended("silent")
            return await quoted_reply(silent, self.expert, self.question, self.plan, self.team)
        except Exception:
            log.exception("The %s expert failed", self.expert.name)
            return self._ended("failed", trouble="unusable")
        finally:
            self.has_read.set()

    async def _checked_reply(self) -> Reply:
        if not self.expert.is_general:
            await self._search(self.question.text, *self.plan.queries)
            self.has_read.set()
            if not self.passages and not self.expert.tools_open_to(self.question):
                return self._ended("silent")
        check = general_faults if self.expert.is_general else company_faults
        text, faults = "", list[str]()
        # One more try at most: the conclusion is waiting, and has revisions of its own.
        for _ in range(min(self.team.limits.max_revisions, 1) + 1):
            text = await self._write(sent_back(text, faults))
            if not text:
                return self._ended("silent")
            if not (faults := await check(text, self.passages, self.question, self.team)):
                text, citations = cite(text, self.passages)
                status: ReplyStatus = "general" if self.expert.is_general else "answered"
                return self._ended(status, text=text, citations=citations)
            log.debug("The %s reply was sent back: %s", self.expert.name, " ".join(faults))
        raise ModelError("unverified")

    async def _write(self, objections: str) -> str:
        """Ask until the model stops looking things up. Each look-up uses up an allowance."""
        expert, limits = self.expert, self.team.limits
        system = instructions("general" if expert.is_general else "expert").format(
            name=expert.name, description=expert.description, instructions=expert.instructions
        )
        while True:
            may_search, may_call = self._may_search, self._tool_calls < limits.max_tool_calls
            tools = expert.tools_open_to(self.question) if may_call else []
            messages = prompt(
                system,
                numbered(self.passages),
                *self._tool_errors,
                conversation(self.question),
                objections,
                write_in(self.plan.language),
                "You may search." if may_search else "You cannot search.",
            )
            said = await self.team.models.ask_or_call(
                expert.name, Opinion, messages, [tool.arguments for tool in tools], expert.timeout
            )
            if isinstance(said, list):
                await self._confirmed.wait()
                for call in said[: limits.max_tool_calls - self._tool_calls]:
                    await self._call(call)
            elif said.search_again and may_search and not said.text:
                await self._confirmed.wait()
                if self._may_search:  # the plan may have found the matter personal
                    self._searches += 1
                    await self._search(said.search_again)
            else:
                return tidy_markers(said.text or "").strip()

    @property
    def _may_search(self) -> bool:
        web = self.team.web and not self.plan.personal
        source = web if self.expert.is_general else self.expert.folders
        return bool(source) and self._searches < self.team.limits.max_searches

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
        self._tool_calls += 1
        tools = {tool.name: tool for tool in self.expert.tools_open_to(self.question)}
        timeout = self.expert.timeout or self.team.models.options.timeout
        try:
            if not (tool := tools.get(call.name)):
                raise ToolFailed("You have no such tool.")
            self.passages.append(await tool.call(call.arguments, self.question.asker, timeout))
        except ToolFailed as error:
            self._tool_errors.append(tagged("tool_error", str(error), tool=call.name))

    def _ended(self, status: ReplyStatus, **fields: Any) -> Reply:
        return Reply(
            language=self.plan.language,
            expert=self.expert.name,
            title=self.expert.title(self.plan.language),
            status=status,
            passages=tuple(self.passages),
            folders=folders_of(self.passages),
            **fields,
        )
