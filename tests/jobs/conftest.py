import asyncio
import os
from contextlib import closing

import pytest
from sqlalchemy import make_url

from bot.store.journal import Journal
from tests.fakes.model import faithful
from tests.fakes.slack import FakeSlack
from tests.jobs.postgres import PROGRAMS, Postgres


@pytest.fixture(scope="session")
def postgres():
    if not PROGRAMS:
        lack = pytest.fail if os.environ.get("CI") else pytest.skip
        lack("PostgreSQL is not installed")
    with Postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def location(request, tmp_path):
    if request.param == "sqlite":
        return tmp_path / "sodan.db"
    return make_url(request.getfixturevalue("postgres").new_database())


@pytest.fixture
def store(location):
    with closing(Journal(location)) as journal:
        yield journal


@pytest.fixture
def journal(stack, settings):
    """The one that a server on SQLite opens."""
    journal = Journal(settings().home / "sodan.db")
    stack.callback(journal.close)
    return journal


@pytest.fixture
async def slack(stack):
    return await stack.enter_async_context(FakeSlack())


@pytest.fixture
def start(slack, model, serve):
    """Serve the workspace, and return the address. Keyword arguments go in `[jobs]`."""

    async def start(**jobs):
        address = await serve(slack.http_environ | model.environ, jobs=jobs)
        slack.events_url = f"{address}/slack/events"
        return address

    return start


@pytest.fixture
def hold(model):
    """Keep an agent's replies back until the returned event is set."""

    def hold(agent, reply=faithful):
        released = asyncio.Event()

        async def held(call):
            await released.wait()
            return reply(call)

        model.script[agent] = held
        return released

    return hold
