"""The one way in to the company's documents."""

import asyncio
import hashlib
import logging
import time
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TypeVar

from agents.knowledge.context import gather
from agents.knowledge.embedders import LOCAL_MODEL
from agents.knowledge.folder import Folder
from agents.knowledge.indexer import Indexer, Problem
from agents.knowledge.passage import Hit, Passage
from agents.knowledge.query import Glossary, Query, QueryVectors, foreign_words
from agents.knowledge.ranking import Ranked, rank
from agents.knowledge.shelf import Shelf
from agents.language import Language

log = logging.getLogger(__name__)

T = TypeVar("T")

CONTEXT_HITS = 20
ENOUGH_VECTORS = 0.75  # of the passages: with fewer, those that have one would crowd out the rest

# One thread: a search is many small steps, and more would only take turns at the interpreter.
_SEARCHER = ThreadPoolExecutor(1, "search")


@dataclass(frozen=True)
class Overview:
    titles: tuple[str, ...]
    count: int  # of documents
    updated: datetime | None  # when the newest file was saved


class Library:
    """Every method that takes folders sees nothing outside them."""

    def __init__(self, indexer: Indexer, glossary: Glossary) -> None:
        self._indexer = indexer
        self._glossary = glossary
        self._vectors = QueryVectors(indexer.embedder) if indexer.embedder else None

    @property
    def version(self) -> str:
        """Changes whenever a search might find something else."""
        versions = sorted(shelf.version for shelf in self._indexer.shelves.values())
        return hashlib.sha256(" ".join(versions).encode()).hexdigest()[:16]

    @property
    def problems(self) -> list[Problem]:
        """What could not be read, in any folder: for the administrator, never for an employee."""
        return self._indexer.problems

    def languages(self, folders: Collection[Folder]) -> list[Language]:
        return sorted({each for shelf in self._shelves(folders) for each in shelf.languages})

    def overview(self, folders: Collection[Folder]) -> Overview:
        files = [file for shelf in self._shelves(folders) for file in shelf.files if file.title]
        newest = max((file.modified for file in files), default=None)
        return Overview(
            titles=tuple(dict.fromkeys(file.title for file in files)),
            count=len(files),
            updated=None if newest is None else datetime.fromtimestamp(newest, UTC),
        )

    async def search(
        self, queries: Sequence[str], folders: Collection[Folder], limit: int = 10
    ) -> list[Hit]:
        """The best passages for these wordings of one question. The first is the asker's own."""

        def hits(ranked: list[Ranked]) -> list[Hit]:
            return [Hit(hit.shelf.passage(hit.at), hit.strong) for hit in ranked]

        return await self._found(queries, self._shelves(folders), limit, hits)

    async def context(
        self, queries: Sequence[str], folders: Collection[Folder], budget: int
    ) -> list[Passage]:
        """What an expert should read, within a budget of characters."""
        shelves = self._shelves(folders)

        def passages(ranked: list[Ranked]) -> list[Passage]:
            return gather([(hit.shelf, hit.at) for hit in ranked], shelves, budget)

        return await self._found(queries, shelves, CONTEXT_HITS, passages)

    def _shelves(self, folders: Collection[Folder]) -> list[Shelf]:
        names = {folder.name for folder in folders}
        return [s for name, s in self._indexer.shelves.items() if name in names and s.pieces]

    async def _found(
        self,
        queries: Sequence[str],
        shelves: list[Shelf],
        limit: int,
        read: Callable[[list[Ranked]], list[T]],
    ) -> list[T]:
        started = time.monotonic()
        texts = self._glossary.wordings(queries)
        if not (texts and shelves):
            return []
        vectors = {}
        embedded = sum(s.embedded for s in shelves) / sum(len(s.pieces) for s in shelves)
        if self._vectors and embedded >= ENOUGH_VECTORS:
            words = [word for text in texts for word in foreign_words(text, shelves)]
            vectors = await self._vectors.of([*texts, *words])
        embedder = self._indexer.embedder
        calibrated = embedder is not None and embedder.name == LOCAL_MODEL

        def find() -> list[T]:
            wordings = [Query.of(text, vectors, shelves) for text in texts]
            return read(rank(wordings, shelves, limit, calibrated))

        hits = await asyncio.get_running_loop().run_in_executor(_SEARCHER, find)
        log.info("tool call: search, %.3f s, %d passages", time.monotonic() - started, len(hits))
        return hits
