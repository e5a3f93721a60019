"""One folder's index, in memory. It never changes: an update makes a new shelf.

Folders share nothing, not even word counts, so a search of some cannot be swayed by the others.
"""

import hashlib
from bisect import bisect
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import quote

import numpy as np
from numpy.typing import NDArray

from agents.knowledge.embedders import Floats
from agents.knowledge.entries import TERM, File, Piece, term_key
from agents.knowledge.folder import Folder
from agents.knowledge.passage import Passage
from agents.language import Language


class Postings:
    """Which passages hold each term, and how often."""

    def __init__(self, terms: Sequence[bytes]) -> None:
        sizes = np.array([len(row) // TERM.itemsize for row in terms], np.int32)
        table = np.frombuffer(b"".join(terms), TERM)
        order = np.argsort(table["key"])
        self._keys = table["key"][order]
        self._counts = table["count"][order]
        self._passages = np.repeat(np.arange(len(terms), dtype=np.int32), sizes)[order]
        self.lengths = sizes.astype(np.float32)

    def of(self, term: str) -> tuple[NDArray[np.int32], NDArray[np.uint8]]:
        key = np.uint32(term_key(term))
        span = slice(self._keys.searchsorted(key), self._keys.searchsorted(key, "right"))
        return self._passages[span], self._counts[span]


class Vectors:
    def __init__(self, windows: Floats, owners: Sequence[int]) -> None:
        self.windows = windows
        self.passages, self._firsts = np.unique(owners, return_index=True)

    def cosines(self, query: Floats) -> Floats:
        """For each passage that has vectors, how close its closest window is."""
        return np.maximum.reduceat(self.windows @ query, self._firsts)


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

    def cosines(self, query: Floats) -> Floats:
        """NaN for a passage that has no vector yet."""
        cosines = np.full(len(self.pieces), np.nan, np.float32)
        if self.vectors and self.vectors.windows.shape[1] == len(query):
            cosines[self.vectors.passages] = self.vectors.cosines(query)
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
            text=piece.text,
            page=piece.page,
            effective=file.effective,
            url=self._link(file.document, piece.page),
        )

    def _link(self, document: str, page: int | None) -> str | None:
        if not self.folder.url:
            return None
        url = self.folder.url.replace("{path}", quote(document))
        opens_at_page = page and url.lower().endswith(".pdf") and "#" not in url
        return f"{url}#page={page}" if opens_at_page else url
