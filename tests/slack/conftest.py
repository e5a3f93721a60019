import asyncio

import pytest

from bot.store.journal import Journal
from tests.fakes.slack import FakeSlack


@pytest.fixture
async def workspace(stack):
    """A workspace that Sodan has not joined yet."""
    return await stack.enter_async_context(FakeSlack())


@pytest.fixture
def connect(workspace, model, serve):
    async def connect(mode="socket", **tables):
        if mode == "socket":
            await serve(workspace.socket_environ | model.environ, **tables)
        else:
            address = await serve(workspace.http_environ | model.environ, **tables)
            workspace.events_url = f"{address}/slack/events"
        return workspace

    return connect


@pytest.fixture
def journal(stack, tmp_path):
    """Open the running server's journal."""

    def journal():
        opened = Journal(tmp_path / "home" / "sodan.db")
        stack.callback(opened.close)
        return opened

    return journal


@pytest.fixture
def idle(journal):
    """Wait until every job is finished, so that what has not been posted never will be."""

    async def idle():
        opened = journal()
        async with asyncio.timeout(20):
            while await opened.unfinished():  # noqa: ASYNC110
                await asyncio.sleep(0.01)

    return idle


@pytest.fixture
async def slack(connect):
    return await connect("socket")


@pytest.fixture(params=["socket", "http"])
async def either(connect, request):
    return await connect(request.param)
