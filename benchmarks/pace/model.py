"""One Chat Completions server for both sides, at a hosted model's pace."""

import asyncio
import json
import re
from collections import defaultdict
from dataclasses import dataclass

from aiohttp import web

from benchmarks.pace import prose
from tests.fakes.model import Call, completion, opinion, plan, summary, verdict

FIRST_TOKEN, TOKENS_A_SECOND = 0.5, 80
EXPERTS = ("rules", "sales", "general")


@dataclass(frozen=True)
class Charge:
    agent: str
    input_tokens: int
    output_tokens: int  # in full, even if the caller hung up
    rewrite: bool  # an earlier draft was sent back


class PacedModel:
    """`rewrites` holds each question's search. Experts not among `speakers` have nothing to say."""

    def __init__(self, rewrites, speakers=EXPERTS):
        self.charges = defaultdict(list)  # by question
        self._rewrites, self._speakers = rewrites, speakers
        self.app = web.Application()
        self.app.router.add_post("/v1/chat/completions", self._complete)

    async def _complete(self, request):
        loop = asyncio.get_running_loop()
        arrived, body = loop.time(), await request.json()
        agent = re.match(r"You are the `?(\w+)", body["messages"][0]["content"])[1]
        call = Call(agent, request.path, {}, body)
        question = re.search(r"<question>\n(.*)\n</question>", call.prompt)[1]
        search = self._rewrites[question]
        if body.get("tools") and body["messages"][-1]["role"] != "tool":
            function = {"name": "search", "arguments": _json({"query": search})}
            written = function["name"] + function["arguments"]
            calls = [{"id": "call-1", "type": "function", "function": function}]
            response = completion(None, "tool_calls", tool_calls=calls)
        else:
            written = self._written(call, search)
            response = completion(written)
        read = prose.tokens(call.prompt + _json([body.get("response_format"), body.get("tools")]))
        charge = Charge(agent, read, prose.tokens(written), "<objections>" in call.prompt)
        self.charges[question].append(charge)
        seconds = FIRST_TOKEN + charge.output_tokens / TOKENS_A_SECOND
        await asyncio.sleep(arrived + seconds - loop.time())
        return response

    def _written(self, call, search):
        """The prose alone, or exactly the fields that the caller's schema asks for."""
        text = self._prose(call)
        if not (shape := call.body.get("response_format")):
            return text
        fields = plan(*EXPERTS, queries=[search]) | opinion(text) | summary(text) | verdict()
        return _json({name: fields[name] for name in shape["json_schema"]["schema"]["properties"]})

    def _prose(self, call):
        if call.agent == "summarizer":
            return prose.from_passages(call.passages, prose.CONCLUSION_TOKENS)
        if call.agent not in self._speakers:
            return None
        if call.agent == "general":
            return prose.from_knowledge()
        return prose.from_passages(call.passages, prose.EXPERT_TOKENS)


def _json(value):
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
