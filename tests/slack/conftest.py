import pytest

from tests.fakes.slack import FakeSlack


@pytest.fixture
async def workspace(stack):
    """A workspace that Sodan has not joined yet."""
    return await stack.enter_async_context(FakeSlack())


@pytest.fixture
def connect(workspace, model, serve):
    async def connect(mode):
        if mode == "socket":
            await serve(workspace.socket_environ | model.environ)
        else:
            address = await serve(workspace.http_environ | model.environ)
            workspace.events_url = f"{address}/slack/events"
        return workspace

    return connect


@pytest.fixture
async def slack(connect):
    return await connect("socket")


@pytest.fixture(params=["socket", "http"])
async def either(connect, request):
    return await connect(request.param)
