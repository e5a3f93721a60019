"""One process that serves Slack and Teams."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterable
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from pathlib import Path

from aiohttp import web

from adapters.access import Access
from adapters.job import Platform
from adapters.slack import slack_platform
from adapters.teams import teams_platform
from adapters.welcome import welcome
from agents.errors import SodanError
from agents.knowledge.folder import Folder
from bot.cache import AnswerCache
from bot.health import health_routes
from bot.jobs.chores import repeating
from bot.jobs.queue import Queue
from bot.metrics import Metrics
from bot.privacy import EXPIRY_INTERVAL, expire
from bot.settings import Settings
from bot.store.journal import Journal
from bot.store.location import journal_location, sole_server
from bot.store.schedule import Schedule
from bot.team import open_team
from bot.worker import Worker

log = logging.getLogger(__name__)

LOOPBACK = ("127.0.0.1", "::1", "localhost")


@asynccontextmanager
async def serving(
    settings: Settings, host: str, port: int, teams_dev: bool = False
) -> AsyncIterator[str]:
    """Serve until the block ends. Yields the server's address."""
    if teams_dev and host not in LOOPBACK:
        raise SodanError(
            "--teams-dev checks no signatures, so it only binds to loopback. Drop --host."
        )
    async with AsyncExitStack() as stack:
        if isinstance(location := journal_location(settings), Path):
            stack.enter_context(sole_server(settings.home))
        journal = await asyncio.to_thread(Journal, location)
        stack.callback(journal.close)
        log.info("Starting: reading the documents")
        team = await stack.enter_async_context(open_team(settings, watch=True))
        chat, jobs, metrics = settings.config.chat, settings.config.jobs, Metrics()
        platforms: dict[str, Platform] = {}
        folders = team.folders
        groups = frozenset(group for folder in folders for group in folder.groups)
        access = Access(groups, chat.allow_outsiders)
        queue = Queue(journal, jobs, metrics)
        cache = AnswerCache(journal, settings)
        worker = Worker(team, journal, cache, platforms, chat, access, metrics, jobs.daily_tokens)

        services = (settings.environ, chat, queue.submit, journal, partial(welcome, team))
        slack = slack_platform(*services)
        teams = teams_platform(*services, dev=teams_dev)
        platforms |= {platform.name: platform for platform in (slack, teams) if platform}
        if not platforms:
            raise SodanError(
                "Neither Slack nor Teams is set up. Set SLACK_BOT_TOKEN or TEAMS_APP_ID, "
                "or try --teams-dev."
            )
        app = web.Application()
        app.add_routes(health_routes(Schedule(journal), metrics))
        for platform in platforms.values():
            stack.push_async_callback(platform.stop)
            await platform.start()
            app.add_routes(platform.routes())
        _warn_of_closed(folders, platforms.values())
        await stack.enter_async_context(queue.running(worker))
        await stack.enter_async_context(repeating(partial(expire, settings), EXPIRY_INTERVAL))

        address = await stack.enter_async_context(_listening(app, host, port))
        log.info("Ready for questions in %s. Listening at %s", " and ".join(platforms), address)
        yield address


def _warn_of_closed(folders: Iterable[Folder], platforms: Iterable[Platform]) -> None:
    """A group's name in place of its id would otherwise shut everyone out in silence."""
    directories = [platform.directory for platform in platforms]
    for folder in dict.fromkeys(folders):
        if folder.groups and not any(d.group_id(g) for d in directories for g in folder.groups):
            log.warning(
                "Nobody can read %s: its groups hold no id for a platform that is set up. "
                "See docs/access.md.",
                folder.name,
            )


@asynccontextmanager
async def _listening(app: web.Application, host: str, port: int) -> AsyncIterator[str]:
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise SodanError(
                f"Cannot listen: {error.strerror}. Change --host or --port."
            ) from error
        yield f"http://{host}:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()
