"""One process that serves Slack and Teams."""

import logging
from collections.abc import AsyncIterator, Iterable
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

from aiohttp import web

from adapters.access import Access
from adapters.job import Platform
from adapters.slack import slack_platform
from adapters.teams import teams_platform
from adapters.welcome import welcome
from agents.errors import SodanError
from agents.knowledge.folder import Folder
from bot.queue import Queue
from bot.settings import Settings
from bot.store.journal import Journal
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
        journal = Journal(settings.home / "sodan.db")
        stack.callback(journal.close)
        team = await stack.enter_async_context(open_team(settings, watch=True))
        chat = settings.config.chat
        platforms: dict[str, Platform] = {}
        folders = team.folders
        groups = frozenset(group for folder in folders for group in folder.groups)
        access = Access(groups, chat.allow_outsiders)
        queue: Queue = Queue(journal, lambda job_id: worker.run(job_id))
        worker = Worker(team, journal, platforms, chat, access, queue.submit)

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
        app.add_routes([web.get("/healthz", _ok), web.get("/readyz", _ok)])
        for platform in platforms.values():
            stack.push_async_callback(platform.stop)
            await platform.start()
            app.add_routes(platform.routes())
        _warn_of_closed(folders, platforms.values())
        await queue.start()
        stack.push_async_callback(queue.stop)

        address = await stack.enter_async_context(_listening(app, host, port))
        log.info("Serving %s at %s", " and ".join(platforms), address)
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


async def _ok(request: web.Request) -> web.Response:
    return web.Response(text="ok")
