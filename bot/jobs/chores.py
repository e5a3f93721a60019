"""Work that is done again and again, whether or not it went well the last time."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from bot.background import running
from bot.store.database import Unavailable

log = logging.getLogger(__name__)


@asynccontextmanager
async def repeating(
    chore: Callable[[], Awaitable[object]], seconds: float, sooner: asyncio.Event | None = None
) -> AsyncIterator[None]:
    wake = sooner or asyncio.Event()

    async def repeat() -> None:
        while True:
            wake.clear()
            try:
                await chore()
            except Unavailable as error:
                log.warning("The database is unavailable: %s", error)
            except Exception:
                log.exception("A chore failed, and will be tried again")
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await wake.wait()

    async with running(repeat()):
        yield
