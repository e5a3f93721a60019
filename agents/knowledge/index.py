"""The index on disk: one SQLite file, which any number of processes may share."""

import hashlib
import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy as np

from agents.errors import SodanError
from agents.knowledge.embedders import Floats
from agents.knowledge.entries import Entry, File, Piece
from agents.knowledge.folder import Folder
from agents.knowledge.shelf import Lexicon, Postings, Shelf, Vectors

FORMAT = 1  # part of the file's name, so a release with other tables starts a file of its own
WORD = -1  # in place of a position, for a window that is one word of the file's vocabulary
LEXICON_WORDS = 10_000  # of a folder, those in most files

_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
_TABLES = """
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS files (
    id INTEGER PRIMARY KEY, folder TEXT, document TEXT, stamp TEXT, facts TEXT,
    UNIQUE (folder, document));
CREATE TABLE IF NOT EXISTS passages (
    file INTEGER REFERENCES files ON DELETE CASCADE, position INTEGER, terms BLOB,
    section TEXT, text TEXT, page INTEGER, language TEXT, article INTEGER,
    PRIMARY KEY (file, position));
CREATE TABLE IF NOT EXISTS windows (
    file INTEGER REFERENCES files ON DELETE CASCADE, position INTEGER, digest INTEGER, text TEXT);
CREATE INDEX IF NOT EXISTS windows_by_file ON windows (file, position, digest);
CREATE TABLE IF NOT EXISTS vectors (
    digest INTEGER, model TEXT, vector BLOB, PRIMARY KEY (digest, model));
"""


class Damaged(SodanError):
    """The file was not a sound index, and has been removed to be made again."""


class Index:
    """Every method blocks. Vectors are kept by their text, so an edit embeds only what is new."""

    def __init__(self, directory: Path, folders: Collection[Folder]) -> None:
        identity = json.dumps([FORMAT, sorted((f.name, str(f.path)) for f in folders)])
        self.path = directory / f"index-{hashlib.sha256(identity.encode()).hexdigest()[:16]}.db"

    def stamps(self, folder: Folder) -> dict[str, str]:
        with self._transaction() as db:
            rows = db.execute("SELECT document, stamp FROM files WHERE folder = ?", [folder.name])
            return dict(rows)

    def update(
        self, read: Iterable[tuple[Folder, Entry]], gone: Iterable[tuple[Folder, str]]
    ) -> None:
        """All or nothing."""
        delete = "DELETE FROM files WHERE folder = ? AND document = ?"
        with self._transaction("IMMEDIATE") as db:
            db.executemany(delete, [(folder.name, document) for folder, document in gone])
            for folder, entry in read:
                db.execute(delete, [folder.name, entry.file.document])
                _insert(db, folder, entry)
            db.execute("DELETE FROM vectors WHERE digest NOT IN (SELECT digest FROM windows)")

    def unembedded(self, model: str) -> list[str]:
        """Shortest first, since a batch costs as much as its longest text."""
        with self._transaction() as db:
            rows = db.execute(
                "SELECT text FROM windows WHERE rowid IN (SELECT rowid FROM windows w WHERE NOT "
                "EXISTS (SELECT 1 FROM vectors v WHERE v.digest = w.digest AND model = ?))",
                [model],
            )
            return sorted({text for (text,) in rows}, key=lambda text: (len(text.encode()), text))

    def add_vectors(self, model: str, texts: Sequence[str], vectors: Floats) -> None:
        pairs = zip(texts, vectors.astype("<f2"), strict=True)
        rows = [(_digest(text), model, vector.tobytes()) for text, vector in pairs]
        with self._transaction("IMMEDIATE") as db:
            db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)

    def shelf(self, folder: Folder, model: str | None) -> Shelf:
        files: list[File] = []
        pieces: list[Piece] = []
        starts, terms, owners, halves = [], [], [], bytearray()
        with self._transaction() as db:
            for file, facts in db.execute(
                "SELECT id, facts FROM files WHERE folder = ? ORDER BY document", [folder.name]
            ):
                files.append(File.model_validate_json(facts))
                starts.append(len(pieces))
                for row in db.execute(
                    "SELECT * FROM passages WHERE file = ? ORDER BY position", [file]
                ):
                    terms.append(row[2])
                    pieces.append(Piece(*row[3:]))
                for position, vector in db.execute(
                    "SELECT position, vector FROM windows CROSS JOIN vectors USING (digest) "
                    "WHERE file = ? AND model = ? AND position >= 0 ORDER BY position",
                    [file, model],
                ):
                    owners.append(starts[-1] + position)
                    halves += vector
            lexicon = _lexicon(db, folder, model)
        postings = Postings(terms)
        vectors = Vectors(_matrix(halves, len(owners)), owners) if owners else None
        return Shelf(folder, files, starts, pieces, postings, vectors, lexicon)

    @contextmanager
    def _transaction(self, kind: str = "DEFERRED") -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=120)) as db, db:
                db.executescript(
                    f"{_TABLES} PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL; BEGIN {kind}"
                )
                yield db
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorname", "").startswith(_DAMAGE):
                with suppress(OSError):
                    for suffix in ("-wal", "-shm", ""):
                        Path(f"{self.path}{suffix}").unlink(missing_ok=True)
                    raise Damaged(f"The index {self.path} was damaged ({error}).") from error
            raise SodanError(
                f"Cannot use the index {self.path}: {error}. Check the disk, or delete the file: "
                "it is made again from the documents."
            ) from error


def _insert(db: sqlite3.Connection, folder: Folder, entry: Entry) -> None:
    facts = [folder.name, entry.file.document, entry.file.stamp, entry.file.model_dump_json()]
    file = db.execute("INSERT INTO files VALUES (NULL, ?, ?, ?, ?)", facts).lastrowid
    db.executemany(
        "INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [(file, at, entry.terms[at], *piece) for at, piece in enumerate(entry.pieces)],
    )
    windows = [*enumerate(entry.windows), (WORD, entry.vocabulary)]
    db.executemany(
        "INSERT INTO windows VALUES (?, ?, ?, ?)",
        [(file, at, _digest(t), t) for at, texts in windows for t in texts],
    )


def _lexicon(db: sqlite3.Connection, folder: Folder, model: str | None) -> Lexicon | None:
    rows = db.execute(
        "SELECT text, vector FROM (SELECT digest, text FROM files CROSS JOIN windows ON file = id "
        "WHERE folder = ? AND position = ? GROUP BY digest ORDER BY count(*) DESC, digest LIMIT ?) "
        "CROSS JOIN vectors USING (digest) WHERE model = ?",
        [folder.name, WORD, LEXICON_WORDS, model],
    ).fetchall()
    if not rows:
        return None
    words, halves = zip(*rows, strict=True)
    return Lexicon(words, _matrix(b"".join(halves), len(words)))


def _matrix(halves: bytes | bytearray, rows: int) -> Floats:
    return np.frombuffer(halves, "<f2").astype(np.float32).reshape(rows, -1)


def _digest(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)
