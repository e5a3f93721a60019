"""Putting the team together from the settings."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager

from agents.team import Team
from bot.experts import experts_of, playbook_of
from bot.library import configured_folders, open_library
from bot.models import models_of
from bot.settings import Settings
from bot.web import open_web


@asynccontextmanager
async def open_team(
    settings: Settings, *, wait: bool = False, watch: bool = False
) -> AsyncIterator[Team]:
    """Index what changed, and connect to the model. `wait` and `watch` are the library's."""
    experts, playbook = experts_of(settings), playbook_of(settings)
    async with (
        aclosing(models_of(settings)) as models,
        open_web(settings) as web,
        open_library(settings, configured_folders(settings), wait=wait, watch=watch) as library,
    ):
        yield Team(
            experts, library, models, settings.config.answers, web, settings.config.desks, playbook
        )
