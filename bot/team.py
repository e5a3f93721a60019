"""Putting the team together from the settings."""

import logging
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager

from agents.knowledge.library import Library
from agents.team import Team
from bot.experts import experts_of, folders_of
from bot.models import models_of
from bot.settings import Settings

log = logging.getLogger(__name__)


@asynccontextmanager
async def open_team(
    settings: Settings, *, wait: bool = False, watch: bool = False
) -> AsyncIterator[Team]:
    experts = experts_of(settings)
    if settings.uses_sample:
        log.warning("Using the sample company (サンプル). Give --docs DIR for your own documents.")
    async with aclosing(models_of(settings)) as models:
        library = Library(folders_of(experts))
        await library.load()
        yield Team(experts, library, models, settings.config.answers)
