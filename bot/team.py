"""Putting the team together from the settings."""

import logging
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager

from agents.team import Team
from bot.experts import experts_of, folders_of, playbook_of
from bot.library import open_library
from bot.models import models_of
from bot.settings import Settings
from bot.web import open_web

log = logging.getLogger(__name__)


@asynccontextmanager
async def open_team(
    settings: Settings, *, wait: bool = False, watch: bool = False
) -> AsyncIterator[Team]:
    experts, playbook = experts_of(settings), playbook_of(settings)
    folders = list(dict.fromkeys([*folders_of(experts), *playbook]))
    if settings.uses_sample:
        log.warning("Using the sample company (サンプル). Give --docs DIR for your own documents.")
    async with (
        aclosing(models_of(settings)) as models,
        open_web(settings) as web,
        open_library(settings, folders, wait=wait, watch=watch) as library,
    ):
        yield Team(
            experts, library, models, settings.config.answers, web, settings.config.desks, playbook
        )
