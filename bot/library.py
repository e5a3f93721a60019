"""Opening the library that the settings describe."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from agents.knowledge.folder import Folder
from agents.knowledge.library import Library
from bot.settings import Settings


@asynccontextmanager
async def open_library(
    settings: Settings, folders: Sequence[Folder], *, wait: bool, watch: bool
) -> AsyncIterator[Library]:
    library = Library(folders)
    await library.load()
    yield library
