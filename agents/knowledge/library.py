"""The one way in to the company's documents."""

import asyncio
import logging
import math
import re
import time
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence

from agents.knowledge.folder import Folder
from agents.knowledge.passage import Hit, Passage
from agents.knowledge.readers import is_document, read_file
from agents.knowledge.readers.document import Unreadable
from agents.knowledge.words import words
from agents.language import Language, language_of

log = logging.getLogger(__name__)

PASSAGE_CHARS = 700
STRONG_SHARE = 0.5  # of a query's words


class Library:
    def __init__(self, folders: Sequence[Folder]) -> None:
        self._folders = folders
        self._passages: list[Passage] = []
        self._lengths: list[int] = []
        self._postings: dict[str, dict[int, int]] = defaultdict(dict)
        self._languages: dict[str, set[Language]] = defaultdict(set)

    async def load(self) -> None:
        await asyncio.to_thread(self._load)

    def languages(self, folders: Collection[Folder]) -> list[Language]:
        return sorted({language for f in folders for language in self._languages[f.name]})

    async def search(
        self, queries: Sequence[str], folders: Collection[Folder], limit: int = 10
    ) -> list[Hit]:
        """The best passages for these wordings of one question, from these folders only."""
        started = time.monotonic()
        hits = await asyncio.to_thread(self._search, queries, {f.name for f in folders}, limit)
        log.info("tool call: search, %.3f s, %d passages", time.monotonic() - started, len(hits))
        return hits

    async def context(
        self, queries: Sequence[str], folders: Collection[Folder], budget: int
    ) -> list[Passage]:
        """What an expert should read, within a budget of characters."""
        passages = []
        for hit in await self.search(queries, folders, limit=20):
            if len(hit.passage.text) <= budget:
                budget -= len(hit.passage.text)
                passages.append(hit.passage)
        return passages

    def _load(self) -> None:
        for folder in self._folders:
            for passage in self._read(folder):
                found = words(f"{passage.title} {passage.section} {passage.text}")
                for word, count in Counter(found).items():
                    self._postings[word][len(self._passages)] = count
                self._passages.append(passage)
                self._lengths.append(len(found))
                self._languages[folder.name].add(language_of(passage.text))
        if not self._passages:
            log.warning("No documents were found. Put Markdown or text files in the folders.")

    def _read(self, folder: Folder) -> Iterator[Passage]:
        owners = {f.path: f for f in self._folders}
        for path in sorted(folder.path.rglob("*")):
            owner = next((owners[p] for p in path.resolve().parents if p in owners), None)
            if not is_document(path.name) or owner != folder:
                continue
            try:
                document = read_file(path)
            except Unreadable as error:
                log.warning("%s: %s", path, error)
                continue
            for section in document.sections:
                for text in _cut(section.text):
                    yield Passage(
                        folder=folder.name,
                        document=path.relative_to(folder.path).as_posix(),
                        title=document.title,
                        section=" > ".join(section.headings),
                        text=text,
                    )

    def _search(self, queries: Sequence[str], folders: set[str], limit: int) -> list[Hit]:
        """BM25, summed over the queries."""
        scores: dict[int, float] = defaultdict(float)
        strong = set()
        average = sum(self._lengths) / max(len(self._lengths), 1)
        for query in queries:
            wanted = set(words(query))
            matched: Counter[int] = Counter()
            for word in wanted & self._postings.keys():
                rarity = math.log(1 + len(self._passages) / len(self._postings[word]))
                for at, count in self._postings[word].items():
                    if self._passages[at].folder in folders:
                        damping = 0.3 + 0.9 * self._lengths[at] / average
                        scores[at] += rarity * count / (count + damping)
                        matched[at] += 1
            strong |= {at for at, n in matched.items() if n >= STRONG_SHARE * len(wanted)}
        best = sorted(scores, key=scores.__getitem__, reverse=True)[:limit]
        return [Hit(self._passages[at], scores[at], at in strong) for at in best]


def _cut(text: str) -> list[str]:
    pieces = [""]
    for line in re.findall(rf".{{1,{PASSAGE_CHARS}}}\n?", text):
        if pieces[-1].strip() and len(pieces[-1]) + len(line) > PASSAGE_CHARS:
            pieces.append("")
        pieces[-1] += line
    return [piece.strip() for piece in pieces if piece.strip()]
