"""`sodan report`: what staff ask, and what to write next. It names no one."""

import logging
import time
from contextlib import AsyncExitStack, closing
from datetime import date, timedelta

from agents.errors import SodanError
from agents.language import Language
from bot.library import embedder_of
from bot.report.catalogue import read_catalogue
from bot.report.privacy import AFTERMATH
from bot.report.records import exchanges
from bot.report.shape import Report
from bot.report.tally import Tally
from bot.report.wording import WORDS
from bot.settings import Settings
from bot.store.database import Database, Unavailable
from bot.store.location import journal_location

log = logging.getLogger(__name__)


async def make_report(settings: Settings, days: int, min_people: int, language: Language) -> Report:
    end = date.today()
    start = end - timedelta(days - 1)
    catalogue = await read_catalogue(settings)
    tally, folders = Tally(catalogue, start, end, min_people), set[str]()
    with closing(Database(journal_location(settings))) as database:
        try:
            async for exchange in exchanges(database, time.mktime(start.timetuple()) - AFTERMATH):
                tally.add(exchange)
                folders |= exchange.folders
        except Unavailable as error:
            raise SodanError(WORDS["no_database"](language, cause=error)) from error
    if folders - catalogue.folders:
        log.warning("%s", WORDS["unknown_folders"](language))
    async with AsyncExitStack() as stack:
        return await tally.report(embedder_of(settings, stack, may_download=False))
