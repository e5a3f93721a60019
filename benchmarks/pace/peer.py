# /// script
# requires-python = ">=3.11"
# dependencies = ["openai-agents==0.28.0"]
# ///
"""The same job on the OpenAI Agents SDK: a router, experts at once, a summarizer and a checker.

It runs in an environment of its own, because the SDK also claims the import name `agents`. It
reads its orders as JSON on stdin, and prints each question's timings. Its search is a lookup, it
posts and stores nothing, and its experts and summarizer write bare prose, with no JSON to pay for.
"""

import asyncio
import json
import sys
import time
from dataclasses import dataclass, field

from openai import AsyncOpenAI
from pydantic import BaseModel

from agents import (
    Agent,
    RunContextWrapper,
    Runner,
    function_tool,
    set_default_openai_api,
    set_default_openai_client,
    set_tracing_disabled,
)


class Route(BaseModel):
    experts: list[str]


class RouteAndSearch(Route):
    queries: list[str]


class Verdict(BaseModel):
    faults: list[str]
    approved: bool


@dataclass
class Shelf:
    """One expert's documents: what a search finds there, and what the expert has read."""

    passages: str = ""
    read: list[str] = field(default_factory=list)

    def search(self, query: str) -> str:
        self.read.append(self.passages)
        return self.passages


@function_tool
async def search(context: RunContextWrapper[Shelf], query: str) -> str:
    """Search the company's documents, in the words that a rulebook would use."""
    return context.context.search(query)


def agent(name: str, task: str, **options) -> Agent:
    return Agent(name, instructions=f"You are the {name}. {task}", model="paced", **options)


class Team:
    def __init__(self, prefetched: bool) -> None:
        self.prefetched = prefetched
        self.router = agent(
            "router",
            "Choose among the experts: rules, sales and general.",
            output_type=RouteAndSearch if prefetched else Route,
        )
        cited, tools = (
            "Answer from the passages, citing them as [1].",
            [] if prefetched else [search],
        )
        self.experts = {
            "rules": agent("rules expert", cited, tools=tools),
            "sales": agent("sales expert", cited, tools=tools),
            "general": agent("general expert", "Add what the law says."),
        }
        self.summarizer = agent("summarizer", f"Conclude from the experts' replies. {cited}")
        self.checker = agent("checker", "List unsupported claims only.", output_type=Verdict)

    async def answer(self, text: str, found: dict[str, str]) -> dict[str, float]:
        started, question = time.monotonic(), f"<question>\n{text}\n</question>"
        shelves = {name: Shelf(found.get(name, "")) for name in self.experts}
        grounded = []

        async def consult(name: str) -> str:
            shelf = shelves[name]
            passages = shelf.search(" ".join(route.queries)) if self.prefetched else ""
            result = await Runner.run(self.experts[name], passages + question, context=shelf)
            if any(shelf.read):
                grounded.append(time.monotonic() - started)
            return f"<reply>\n{result.final_output}\n</reply>"

        route = (await Runner.run(self.router, question)).final_output
        replies = await asyncio.gather(*map(consult, route.experts))
        read = [passages for shelf in shelves.values() for passages in shelf.read]
        case = "\n".join([*read, *replies, question])
        conclusion = (await Runner.run(self.summarizer, case)).final_output
        checked = await Runner.run(self.checker, f"{case}\n<conclusion>{conclusion}</conclusion>")
        if not checked.final_output.approved:
            raise SystemExit(f"The peer's conclusion was rejected: {text}")
        return {"first_reply": min(grounded), "conclusion": time.monotonic() - started}


async def main(orders: dict) -> list[dict[str, float]]:
    set_tracing_disabled(True)
    client = AsyncOpenAI(base_url=orders["url"], api_key="unused")
    set_default_openai_client(client, use_for_tracing=False)
    set_default_openai_api("chat_completions")
    team, turn = Team(orders["prefetched"]), asyncio.Semaphore(orders["at_once"])

    async def in_turn(text: str, found: dict[str, str]) -> dict[str, float]:
        async with turn:
            return await team.answer(text, found)

    # As Sodan's is, its first call is not timed.
    await Runner.run(team.router, f"<question>\n{orders['warm_up']}\n</question>")
    return await asyncio.gather(*(in_turn(*each) for each in orders["questions"].items()))


if __name__ == "__main__":
    print(json.dumps(asyncio.run(main(json.load(sys.stdin)))))
