"""One folder's index, in memory. It never changes: an update makes a new shelf.

Folders share nothing, not even word counts, so a search of some cannot be swayed by the others.
"""

import hashlib
from bisect import bisect
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from agents.knowledge.embedders import WORKERS, Floats
from agents.knowledge.entries import TERM, File, Piece, term_key
from agents.knowledge.folder import Folder
from agents.knowledge.linking import link_to, with_whole_links
from agents.knowledge.passage import Passage
from agents.language import Language

SHARED_FROM = 20_000  # vectors. One core cannot read so many from memory quickly enough
_CORES = ThreadPoolExecutor(WORKERS, "cosines")


class Postings:
    """Which passages hold each term, and how often."""

    def __init__(self, terms: Sequence[bytes]) -> None:
        sizes = np.array([len(row) // TERM.itemsize for row in terms], np.int32)
        table = np.frombuffer(b"".join(terms), TERM)
        # Term, passage and count share one number, since sorting values is far quicker than rows.
        self._packed = table["key"].astype(np.uint64)
        self._packed <<= 32
        self._packed |= np.repeat(np.arange(len(terms), dtype=np.uint32) << 8, sizes)
        self._packed |= table["count"]
        self._packed.sort()
        self.lengths = sizes.astype(np.float32)

    def of(self, term: str) -> tuple[NDArray[np.uint32], NDArray[np.uint8]]:
        first = term_key(term) << 32
        start, stop = self._packed.searchsorted(np.array([first, first | 0xFFFFFFFF], np.uint64))
        found = self._packed[start:stop].astype(np.uint32)
        return found >> np.uint32(8), found.astype(np.uint8)


def closeness(rows: Floats, queries: Floats) -> Floats:
    """The cosine of each row to each query, in one pass over the rows.

    Not a matrix product: its BLAS threads go on spinning afterwards, for several times the CPU.
    """

    def of(part: Floats) -> Floats:
        return np.asarray(np.vecdot(part[:, None], queries, order="C"))

    if len(rows) < SHARED_FROM:
        return of(rows)
    return np.concatenate(list(_CORES.map(of, np.array_split(rows, WORKERS))))


class Vectors:
    def __init__(self, windows: Floats, owners: Sequence[int]) -> None:
        self.windows = windows
        self.passages, self._firsts = np.unique(owners, return_index=True)

    def cosines(self, queries: Floats) -> Floats:
        """For each query, and each passage that has vectors, how close its closest window is."""
        each = closeness(self.windows, queries).T
        return np.array([np.maximum.reduceat(cosines, self._firsts) for cosines in each])


class Lexicon(NamedTuple):
    """Japanese words of the documents, to put an English question's words into."""

    words: Sequence[str]
    vectors: Floats


class Shelf:
    def __init__(
        self,
        folder: Folder,
        files: Sequence[File],
        starts: Sequence[int],  # of each file, among the pieces
        pieces: Sequence[Piece],
        postings: Postings,
        vectors: Vectors | None,
        lexicon: Lexicon | None,
    ) -> None:
        self.folder = folder
        self.files = files
        self.pieces = pieces
        self.postings = postings
        self.vectors = vectors
        self.lexicon = lexicon
        self.embedded = len(vectors.passages) if vectors else 0
        self.spans = list(map(range, starts, [*starts[1:], len(pieces)]))
        self.sizes = np.array([len(span) for span in self.spans if span], np.int32)
        self.stamps = {file.document: file.stamp for file in files}
        self.languages: set[Language] = {piece.language for piece in pieces}
        self.japanese = np.array([piece.language == "ja" for piece in pieces], bool)
        self.articles = np.array([piece.article or 0 for piece in pieces], np.int32)
        state = (folder.name, folder.url, self.stamps, self.embedded)
        self.version = hashlib.sha256(repr(state).encode()).hexdigest()
        self._starts = starts

    def cosines(self, queries: Floats) -> Floats:
        """A row for each query, with NaN for a passage that has no vector yet."""
        cosines = np.full((len(queries), len(self.pieces)), np.nan, np.float32)
        if self.vectors and self.vectors.windows.shape[1] == queries.shape[1]:
            cosines[:, self.vectors.passages] = self.vectors.cosines(queries)
        return cosines

    def file_number(self, at: int) -> int:
        return bisect(self._starts, at) - 1

    def passage(self, at: int) -> Passage:
        file, piece = self.files[self.file_number(at)], self.pieces[at]
        return Passage(
            folder=self.folder.name,
            document=file.document,
            title=file.title,
            section=piece.section,
            text=with_whole_links(piece.text, self.folder, file.document),
            page=piece.page,
            effective=file.effective,
            url=link_to(self.folder, file.document, piece.page),
        )
