"""Keeping nothing for longer than the settings say, and forgetting one person."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from sqlalchemy import URL

from agents.errors import SodanError
from bot.settings import Settings
from bot.store.database import Unavailable
from bot.store.erasure import Eraser, Forgotten
from bot.store.location import journal_location, local_journal

log = logging.getLogger(__name__)

EXPIRY_INTERVAL = 3600  # seconds


async def expire(settings: Settings, only: Sequence[Path] = ()) -> None:
    days = settings.config.privacy.retention_days
    for location in only or _journals(settings):
        with closing(await asyncio.to_thread(Eraser, location)) as eraser:
            if deleted := await eraser.expire(days):
                log.info("Jobs deleted for being over %d days old: %d", days, deleted)
            await eraser.empty_log()


async def forget_person(settings: Settings, person: str) -> Forgotten:
    if not (locations := _journals(settings)):
        raise SodanError(
            f"There is no database in {settings.home}. "
            "Set SODAN_HOME or SODAN_DATABASE_URL as they are set for `sodan serve`."
        )
    counts = []
    for location in locations:
        with closing(await asyncio.to_thread(Eraser, location)) as eraser:
            try:
                # A Slack id is stored in capitals, and an Entra id in small letters.
                for spelling in {person, person.upper(), person.lower()}:
                    counts.append(await eraser.forget(spelling))
                await eraser.rewrite_file()
                if not await eraser.empty_log():
                    raise Unavailable("another program is reading it")
            except Unavailable as error:
                raise SodanError(
                    f"Deleting from {location} did not finish: {error}. Run this again."
                ) from error
    return Forgotten(*map(sum, zip(*counts, strict=True)))


def _journals(settings: Settings) -> list[Path | URL]:
    """Beside PostgreSQL, a home keeps its terminal's questionnaires and its days on SQLite."""
    locations = dict.fromkeys([journal_location(settings), local_journal(settings)])
    return [each for each in locations if isinstance(each, URL) or each.exists()]
