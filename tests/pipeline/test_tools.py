import sys

import pytest

from agents.errors import SodanError
from agents.knowledge.folder import Audience
from agents.question import Asker, Question
from tests.fakes.model import opinion, plan, summary, tool_call

TOOLS = '''
from agents import Asker

def leave_balance(asker: Asker | None, year: int) -> str:
    """Days of paid leave that the employee has left."""
    return {"U1": "You have 12 days left.", "U2": "You have 4 days left."}[asker.id]

async def account(name: str) -> dict:
    """Look up a customer."""
    if name != "Acme":
        raise LookupError("no such customer")
    return {"plan": "Gold"}

def untyped(name): ...
'''
HR = {"hr": {"description": "Records", "tools": ["hr_tools:leave_balance", "hr_tools:account"]}}
PRIVATE = Question("How much leave?", audience=Audience(private=True), asker=Asker("slack", "U1"))


@pytest.fixture(autouse=True)
def company_tools(tmp_path, model, monkeypatch):
    (tmp_path / "hr_tools.py").write_text(TOOLS)
    monkeypatch.setattr(sys, "path", sys.path[:])
    model.script["planner"] = plan("hr", "general", language="en")
    yield
    sys.modules.pop("hr_tools", None)


def calling(tool, **arguments):
    return lambda call: tool_call(tool, **arguments)


def offered(call):
    return {tool["function"]["name"]: tool["function"] for tool in call.body.get("tools", [])}


async def test_a_tool_s_result_is_a_citable_source(model, ask):
    model.script["hr"] = [calling("leave_balance", year=2026), opinion("12 days remain [1].")]
    model.script["summarizer"] = summary("You have 12 days left [1].")
    conclusion = (await ask(PRIVATE, experts=HR))[-1]

    (cited,) = conclusion.citations
    assert (cited.origin, cited.document, cited.section) == ("tool", "leave_balance", "year=2026")
    tool = offered(model.calls_by("hr")[0])["leave_balance"]
    assert list(tool["parameters"]["properties"]) == ["year"]
    assert "paid leave" in tool["description"]
    assert not offered(model.calls_by("general")[0])


async def test_the_model_cannot_say_who_is_asking(model, ask):
    forged = calling("leave_balance", year=2026, asker={"platform": "slack", "id": "U2"})
    model.script["hr"] = [forged, opinion(None)]
    await ask(PRIVATE, experts=HR)

    assert not any("4 days" in call.prompt for call in model.calls)


async def test_a_personal_tool_is_neither_offered_nor_run_in_a_channel(model, ask):
    model.script["hr"] = [calling("leave_balance", year=2026), opinion(None)]
    events = await ask(Question("How much leave?", asker=PRIVATE.asker), experts=HR)

    first, second = model.calls_by("hr")
    assert list(offered(first)) == ["account"]
    assert "no such tool" in second.prompt
    assert "12 days" not in second.prompt
    assert "direct message" in events[-1].text


async def test_a_tool_that_raises_is_reported_to_the_model_and_the_answer_goes_on(model, ask):
    attempts = [calling("account", name="Acne"), calling("account", name="Acme")]
    model.script["hr"] = [*attempts, opinion("Acme is on the Gold plan [1].")]
    model.script["summarizer"] = summary("Acme is on the Gold plan [1].")
    events = await ask(Question("Which plan is Acme on?"), experts=HR)

    assert "no such customer" in model.calls_by("hr")[1].prompt
    assert events[-1].status == "answered"


async def test_a_model_that_loops_on_tools_is_stopped(model, ask):
    model.script["hr"] = calling("account", name="Acme")
    events = await ask(PRIVATE, experts=HR, answers={"max_tool_calls": 3})

    assert [bool(offered(call)) for call in model.calls_by("hr")] == [True, True, True, False]
    assert events[-1].status == "failed"


@pytest.mark.parametrize(
    ("name", "words"),
    [("hr_tools:missing", "cannot be loaded"), ("hr_tools:untyped", "Give each parameter")],
)
async def test_a_bad_tool_gets_one_line(team, name, words):
    with pytest.raises(SodanError, match=words):
        await team(experts={"hr": {"description": "Records", "tools": [name]}})
