import pytest

from agents.knowledge.folder import Audience
from agents.orchestrator import answer
from agents.question import Asker, Question, Turn
from tests.desks.contract.contracts import US, edit, request
from tests.fakes.model import plan


@pytest.fixture
def desk(model):
    """The contract desk's replies, by schema. A list gives one a call, and repeats its last."""
    replies = {
        "Request": request("redline"),
        "Survey": {"key_passages": [1], "provisions": ["disputes"]},
        "Review": {"edits": [edit("90日", "30日")], "provisions": []},
        "Revision": {"withdraw": [], "edits": []},
    }

    def reply(call):
        said = replies[call.body["response_format"]["json_schema"]["name"]]
        if isinstance(said, list):
            said = said.pop(0) if said[1:] else said[0]
        return said(call) if callable(said) else said

    model.script |= {"contract": reply, "planner": plan(desk="contract")}
    return replies


@pytest.fixture
def chat(team, model, desk):
    """A direct message. Each call is its next turn; keyword arguments are tables of sodan.toml."""
    history = []

    async def chat(text, *files, done=None, **tables):
        asker = Asker("slack", "U1", US)
        question = Question(
            text, tuple(history), Audience(private=True), asker=asker, attachments=files
        )
        events = [e async for e in answer(question, await team(model.environ, **tables), done)]
        history.append(Turn(text, events, files))
        return history[-1]

    return chat
