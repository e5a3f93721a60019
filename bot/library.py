"""Opening the library that the settings describe."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress
from dataclasses import replace

from platformdirs import user_cache_path

from agents.knowledge.embedders import CannotEmbed, Embedder, HostedEmbedder, LocalEmbedder
from agents.knowledge.folder import Folder
from agents.knowledge.index import Index
from agents.knowledge.indexer import Indexer
from agents.knowledge.library import Library
from agents.knowledge.query import Glossary
from bot.background import running
from bot.experts import experts_of, folders_read_by, playbook_of
from bot.models import provider_client
from bot.settings import Settings

log = logging.getLogger(__name__)

SHORT_WAIT = 15  # seconds for a small embedding pass, even when told not to wait


@asynccontextmanager
async def open_library(
    settings: Settings, folders: Sequence[Folder], *, wait: bool, watch: bool
) -> AsyncIterator[Library]:
    """Index what changed. `wait` is for every vector; `watch` follows the folders from now on."""
    async with AsyncExitStack() as stack:
        # A single question would end before the download did, and waste it.
        embedder = embedder_of(settings, stack, may_download=wait or watch)
        indexer = Indexer(Index(settings.home, folders), folders, embedder)
        library = Library(indexer, Glossary(settings.config.glossary))
        if embedder and not embedder.needs_download():
            await stack.enter_async_context(running(_warm_up(embedder)))
        await indexer.refresh()
        if not library.overview(folders).count:
            log.warning("No documents were found. Put your files in the folders.")
        if wait:
            await indexer.embed(waited_for=True)
        if watch:
            interval = settings.config.search.watch_interval
            await stack.enter_async_context(running(indexer.keep_reading(interval)))
        if watch or not wait:
            await stack.enter_async_context(running(indexer.keep_embedding()))
            with suppress(TimeoutError):
                await asyncio.wait_for(indexer.caught_up.wait(), SHORT_WAIT)
        yield library


def open_by_keyword(
    settings: Settings, folders: Sequence[Folder]
) -> AbstractAsyncContextManager[Library]:
    """For a command that needs the documents read, and none embedded."""
    unembedded = replace(settings, environ={**settings.environ, "SODAN_EMBEDDINGS": "off"})
    return open_library(unembedded, folders, wait=True, watch=False)


def configured_folders(settings: Settings) -> list[Folder]:
    """All that Sodan reads. Every command opens these, so that they share one index."""
    folders = [*folders_read_by(experts_of(settings)), *playbook_of(settings)]
    if settings.uses_sample:
        log.warning("Using the sample company (サンプル). Give --docs DIR for your own documents.")
    return list(dict.fromkeys(folders))


def embedder_of(settings: Settings, stack: AsyncExitStack, may_download: bool) -> Embedder | None:
    name = settings.environ.get("SODAN_EMBEDDINGS", settings.config.search.embeddings)
    if name.lower() == "off":
        return None
    if name.lower() == "local":
        return LocalEmbedder(user_cache_path("sodan", False), may_download=may_download)
    client = provider_client(settings.environ, settings.config.models.retries)
    stack.push_async_callback(client.close)
    return HostedEmbedder(client, name)


async def _warm_up(embedder: Embedder) -> None:
    """Load the model while the index is read."""
    with suppress(CannotEmbed):  # the embedding pass reports it
        await embedder.prepare()
