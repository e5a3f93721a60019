"""A scripted server that speaks the Chat Completions protocol."""

import inspect
import json
import re
from dataclasses import dataclass

from aiohttp import web

KEY = "sk-test-0123456789abcdef"


@dataclass
class Call:
    agent: str
    path: str
    headers: dict
    body: dict

    @property
    def prompt(self):
        return "\n".join(message.get("content") or "" for message in self.body["messages"])

    @property
    def passages(self):
        found = re.findall(r'<passage id="(\d+)"[^\n]*\n(.*?)\n</passage>', self.prompt, re.DOTALL)
        return {int(number): text for number, text in found}

    def cite(self, words):
        """The marker of the first passage that holds these words."""
        return next(f"[{number}]" for number, text in self.passages.items() if words in text)


def plan(*experts, queries=(), language="ja", **more):
    nothing_more = {"desk": None, "personal": False, "clarify": None}
    return {"experts": experts, "queries": queries, "language": language, **nothing_more, **more}


def opinion(text, search_again=None):
    return {"text": text, "search_again": search_again}


def summary(answer, status="answered", **more):
    nothing_more = {"agreements": None, "disagreements": None, "below_law": False}
    return {"status": status, "answer": answer, **nothing_more, **more}


def fault(where="conclusion", reason="The passage says otherwise.", passage=None):
    finding = {"claim": "a claim", "finding": "contradicted"}
    return {"where": where, **finding, "passage": passage, "reason": reason}


def verdict(*faults, answers_question=True, approved=None):
    if approved is None:
        approved = answers_question and all(each["where"] != "conclusion" for each in faults)
    return {"faults": faults, "answers_question": answers_question, "approved": approved}


def tool_call(name, /, **arguments):
    function = {"name": name, "arguments": json.dumps(arguments)}
    calls = [{"id": "call-1", "type": "function", "function": function}]
    return completion(None, "tool_calls", tool_calls=calls)


def completion(content, finish_reason="stop", **message):
    message = {"role": "assistant", "content": content, **message}
    return web.json_response(
        {
            "id": "chatcmpl-1",
            "object": "chat.completion",
            "created": 0,
            "model": "scripted",
            "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
            "usage": {"prompt_tokens": 120, "completion_tokens": 30, "total_tokens": 150},
        }
    )


def failure(status, message="scripted failure"):
    error = {"error": {"message": message}}
    return web.json_response(error, status=status, headers={"retry-after-ms": "1"})


def faithful(call):
    """A model that picks every expert, repeats the first passage's first line, and approves."""
    if call.agent == "planner":
        question = call.prompt.rpartition("<question>")[2]
        language = "ja" if re.search("[ぁ-ん]", question) else "en"
        return plan("rules", "sales", "general", language=language)
    if call.agent == "checker":
        return verdict()
    line = call.passages[1].splitlines()[0].removeprefix("1. ") if call.passages else None
    text = line and f"{re.split(r'(?<=。)|(?<=[a-z][.]) ', line)[0]} [1]"
    if call.agent == "summarizer":
        return summary(text) if text else summary("", "not_found")
    return opinion(text)


class FakeModel:
    """Set `script[agent]` to a reply, or to a function (async if it likes) of the Call.

    A reply is a dict to send as JSON, or a whole HTTP response. A list gives one reply a call,
    and repeats its last. Agents with no script are played by `default`.
    """

    def __init__(self):
        self.script = {}
        self.default = faithful
        self.calls = []
        self.url = ""
        self.app = web.Application()
        self.app.router.add_post("/v1/chat/completions", self.complete)
        self.app.router.add_post("/openai/deployments/{name}/chat/completions", self.complete)

    @property
    def environ(self):
        return {
            "SODAN_MODEL": "scripted",
            "OPENAI_API_KEY": KEY,
            "OPENAI_BASE_URL": f"{self.url}/v1",
        }

    def calls_by(self, agent):
        return [call for call in self.calls if call.agent == agent]

    async def complete(self, request):
        key = request.headers.get("api-key") or request.headers["Authorization"].split()[-1]
        if key != KEY:
            return failure(401, f"Incorrect API key provided: {key}")
        body = await request.json()
        check_strict(body["response_format"]["json_schema"]["schema"])
        agent = re.match(r"You are the `?([\w-]+)", body["messages"][0]["content"])[1]
        call = Call(agent, request.path_qs, dict(request.headers), body)
        self.calls.append(call)
        reply = self.script.get(agent, self.default)
        if isinstance(reply, list):
            reply = reply[min(len(self.calls_by(agent)), len(reply)) - 1]
        if callable(reply):
            reply = reply(call)
        if inspect.isawaitable(reply):
            reply = await reply
        if isinstance(reply, web.StreamResponse):
            return reply
        return completion(json.dumps(reply, ensure_ascii=False))


def check_strict(schema):
    """Strict structured outputs want every field required, and no others allowed."""
    for shape in [schema, *schema.get("$defs", {}).values()]:
        if "properties" in shape and (
            set(shape["required"]) != set(shape["properties"]) or shape["additionalProperties"]
        ):
            raise web.HTTPBadRequest(text="Invalid schema for response_format")
