import asyncio
import logging
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack

import pytest
from aiohttp.test_utils import TestServer
from click.testing import CliRunner

from agents.orchestrator import answer
from agents.question import Question
from bot import cli
from bot.settings import Settings
from bot.team import open_team
from tests.fakes.model import FakeModel
from tests.support import DOCUMENTS, QUICK, toml, write_files

OUTSIDE = ("SODAN_", "OPENAI_", "AZURE_", "SLACK_", "TEAMS_", "BRAVE_", "SEARXNG_")


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """No test meets the developer's keys, proxy, settings or data."""
    for name in list(os.environ):
        if name.startswith(OUTSIDE) or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("SODAN_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("SODAN_EMBEDDINGS", "off")  # so that no model is downloaded
    monkeypatch.chdir(tmp_path)


@pytest.fixture
async def stack():
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
def host(stack):
    """Put an aiohttp application on a loopback port, and return its address."""

    async def host(app):
        server = TestServer(app, host="127.0.0.1")
        await server.start_server(shutdown_timeout=0.05)
        stack.push_async_callback(server.close)
        return f"http://127.0.0.1:{server.port}"

    return host


@pytest.fixture
async def model(host):
    fake = FakeModel()
    fake.url = await host(fake.app)
    return fake


@pytest.fixture
def docs(tmp_path):
    """A small company, in docs/rules and docs/sales."""
    return write_files(tmp_path / "docs", DOCUMENTS)


@pytest.fixture
def settings(tmp_path, docs):
    """Settings for the small company. Keyword arguments are tables of sodan.toml."""

    def settings(environ=None, docs=None, **tables):
        company = {name: {"docs": [f"docs/{name}"]} for name in ("rules", "sales")}
        defaults = {"experts": company, **QUICK}
        merged = {name: defaults.get(name, {}) | tables.get(name, {}) for name in defaults | tables}
        (tmp_path / "sodan.toml").write_text(toml(merged), encoding="utf-8")
        isolation = {name: os.environ[name] for name in ("SODAN_HOME", "SODAN_EMBEDDINGS")}
        return Settings.load(isolation | (environ or {}), docs)

    return settings


@pytest.fixture
def team(stack, settings):
    async def team(environ=None, **tables):
        return await stack.enter_async_context(open_team(settings(environ, **tables)))

    return team


@pytest.fixture
def ask(team, model):
    """Put one question to the small company and the scripted model, and return the events."""

    async def ask(question, **tables):
        question = Question(question) if isinstance(question, str) else question
        return [event async for event in answer(question, await team(model.environ, **tables))]

    return ask


@pytest.fixture(scope="session")
def empty_queue(tmp_path_factory):
    """DBOS takes over a second to set up a new file and notice its queues, so tests copy one."""
    from bot.jobs.engine import Engine

    async def set_up(home):
        engine, lanes = Engine(None), {"questions": 100, "desks": 4, "refusals": 4}
        await engine.start(home / "sodan.db", lanes, poll=1)
        await engine.stop()

    home = tmp_path_factory.mktemp("queue")
    with ThreadPoolExecutor() as aside:  # a loop of its own
        aside.submit(asyncio.run, set_up(home)).result()
    return home / "queue.db"


@pytest.fixture
def serve(stack, settings, empty_queue, tmp_path):
    """Run `sodan serve` in this process, and return its address."""
    (tmp_path / "home").mkdir(exist_ok=True)
    shutil.copy(empty_queue, tmp_path / "home")

    async def serve(environ, teams_dev=False, **tables):
        from bot.server import serving

        server = serving(settings(environ, **tables), "127.0.0.1", 0, teams_dev)
        return await stack.enter_async_context(server)

    return serve


@pytest.fixture
def sodan():
    """Run the command line in this process, on a thread, so that the fakes can answer it."""

    async def sodan(*arguments, environ=None, stdin=None):
        arguments = list(map(str, arguments))
        return await asyncio.to_thread(
            CliRunner().invoke, cli.sodan, arguments, stdin, environ, catch_exceptions=False
        )

    handlers = logging.root.handlers[:]
    yield sodan
    logging.root.handlers[:] = handlers
    for package in ("agents", "adapters", "bot"):
        logging.getLogger(package).setLevel(logging.NOTSET)
