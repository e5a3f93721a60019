"""Keeping the shelves in step with the folders."""

import asyncio
import logging
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from tqdm import tqdm

from agents.knowledge.embedders import WORKERS, CannotEmbed, Embedder
from agents.knowledge.entries import read_entry, stamp_of
from agents.knowledge.folder import Folder
from agents.knowledge.index import Damaged, Index
from agents.knowledge.scanning import Found, scan
from agents.knowledge.shelf import Shelf

log = logging.getLogger(__name__)

T = TypeVar("T")

QUICK_PASS = 200_000  # bytes of text: about fifteen seconds of one core
RETRY_SECONDS = 600  # after the embedding model has failed


@dataclass(frozen=True)
class Problem:
    """A file or folder that is not searched, or only in part."""

    folder: str
    document: str  # "." for the folder itself
    cause: str

    def __str__(self) -> str:
        return f"{self.folder}/{self.document}".removesuffix("/.") + f": {self.cause}"


class Indexer:
    def __init__(self, index: Index, folders: Sequence[Folder], embedder: Embedder | None) -> None:
        self.shelves: dict[str, Shelf] = {}  # replaced whole, never changed
        self.problems: list[Problem] = []
        self.embedder = embedder
        self.caught_up = asyncio.Event()  # a question has nothing left that is worth waiting for
        self._index = index
        self._folders = folders
        self._changed = asyncio.Event()
        self._changed.set()
        self._loading = asyncio.Lock()

    async def refresh(self) -> None:
        """Read what was added or changed, and forget what was deleted."""
        try:
            await self._refresh()
        except Damaged as error:
            log.warning("%s Making it again from the documents.", error)
            await self._refresh()

    async def _refresh(self) -> None:
        changed, gone, problems = await asyncio.to_thread(self._compare)
        read = [
            (folder, await asyncio.to_thread(read_entry, name, found))
            for folder, name, found in _progress(changed, "Reading", "file")
        ]
        if read or gone:
            await asyncio.to_thread(self._index.update, read, gone)
        if await self._load(await asyncio.to_thread(self._outdated)) or read:
            self._changed.set()
        for name, shelf in self.shelves.items():
            problems += [Problem(name, f.document, why) for f in shelf.files for why in f.problems]
        known, self.problems = set(self.problems), problems
        for problem in problems:
            if problem not in known:
                log.warning("%s", problem)

    async def embed(self, *, waited_for: bool) -> bool:
        """Give vectors to the passages that lack them, saving each batch. False if that failed."""
        try:
            if self.embedder:
                try:
                    await self._embed(self.embedder, waited_for)
                except Damaged as error:  # in a part that only embedding reads
                    log.warning("%s Making it again from the documents.", error)
                    await self._refresh()
                    await self._embed(self.embedder, waited_for)
        except CannotEmbed as error:
            log.warning("Searching by keyword only. %s", error)
            return False
        finally:
            self.caught_up.set()
        return True

    async def keep_reading(self, interval: float) -> None:
        while True:
            await asyncio.sleep(interval)
            try:
                await self.refresh()
            except Exception:
                log.exception("The index could not be updated. The old one is still in use.")

    async def keep_embedding(self) -> None:
        while True:
            await self._changed.wait()
            self._changed.clear()
            try:
                if await self.embed(waited_for=False):
                    continue
            except Exception:
                log.exception("Embedding stopped. New passages are found by keyword only.")
            await asyncio.sleep(RETRY_SECONDS)
            self._changed.set()

    async def _embed(self, embedder: Embedder, waited_for: bool) -> None:
        texts = await asyncio.to_thread(self._index.unembedded, embedder.name)
        if embedder.needs_download():
            self.caught_up.set()
        await embedder.prepare()
        if sum(len(text.encode()) for text in texts) > QUICK_PASS and not waited_for:
            log.warning("Answering by keyword until embedding is done. `sodan index` finishes it.")
            self.caught_up.set()
        size = embedder.batch_size
        batches = [texts[start : start + size] for start in range(0, len(texts), size)]
        # Once questions may be coming, they get the other cores.
        at_once = WORKERS if waited_for or not self.caught_up.is_set() else 1
        for start in _progress(range(0, len(batches), at_once), "Embedding", "step"):
            step = batches[start : start + at_once]
            made = await asyncio.gather(*map(embedder.embed, step))
            for batch, vectors in zip(step, made, strict=True):
                await asyncio.to_thread(self._index.add_vectors, embedder.name, batch, vectors)
        # Another process may have made the vectors, so go by what the shelves lack.
        lacking = [s.folder for s in self.shelves.values() if s.embedded < len(s.pieces)]
        await self._load(self._folders if texts else lacking)

    def _compare(
        self,
    ) -> tuple[list[tuple[Folder, str, Found]], list[tuple[Folder, str]], list[Problem]]:
        changed, gone, problems = [], [], []
        for folder in self._folders:
            now, before = scan(folder, self._folders), self._index.stamps(folder)
            if now.vacant and before:
                cause = (
                    "It is missing or empty, so its last documents are still searched. "
                    "If you emptied it on purpose, put a file named .keep in it."
                )
                problems.append(Problem(folder.name, ".", cause))
                continue
            problems += [Problem(folder.name, *skipped) for skipped in now.skipped.items()]
            gone += [(folder, name) for name in before.keys() - now.files.keys()]
            for name, found in now.files.items():
                if before.get(name) != stamp_of(found):
                    changed.append((folder, name, found))
        return changed, gone, problems

    def _outdated(self) -> list[Folder]:
        loaded = {name: shelf.stamps for name, shelf in self.shelves.items()}
        return [f for f in self._folders if loaded.get(f.name) != self._index.stamps(f)]

    async def _load(self, folders: Sequence[Folder]) -> bool:
        model = self.embedder.name if self.embedder else None
        async with self._loading:
            new = {f.name: await asyncio.to_thread(self._index.shelf, f, model) for f in folders}
            self.shelves = self.shelves | new
        return bool(new)


def _progress(items: Sequence[T], doing: str, unit: str) -> Iterable[T]:
    """A bar on stderr, once the job has proved slow."""
    pause = 0.5 if sys.stderr.isatty() else 15
    return tqdm(items, doing, unit=unit, delay=pause, mininterval=pause, leave=False)
