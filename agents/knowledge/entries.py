"""What the index keeps of one file."""

import hashlib
import re
import zlib
from collections import Counter
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import numpy as np

from agents.knowledge.cutting import cut
from agents.knowledge.dates import effective_date
from agents.knowledge.readers import read_file
from agents.knowledge.readers.document import Document, Unreadable
from agents.knowledge.references import article_of
from agents.knowledge.scanning import Found
from agents.knowledge.windows import windows
from agents.knowledge.words import terms, words
from agents.language import Language, language_of
from agents.records import Record

PASSAGE_BYTES = 700
VOCABULARY = 1000  # words a file
TERM = np.dtype([("key", "<u4"), ("count", "<u1")])

_STORABLE = re.compile("[^\ud800-\udfff]+")


class File(Record):
    document: str
    stamp: str
    modified: float
    title: str = ""  # empty if it could not be read
    effective: date | None = None
    problems: tuple[str, ...] = ()


class Piece(NamedTuple):
    """A passage, without what it shares with the rest of its file."""

    section: str
    text: str
    page: int | None
    language: Language
    article: int | None


@dataclass(frozen=True)
class Entry:
    file: File
    pieces: list[Piece] = field(default_factory=list)
    terms: list[bytes] = field(default_factory=list)  # for each piece, an array of TERM
    windows: list[list[str]] = field(default_factory=list)  # for each piece, what is embedded
    vocabulary: list[str] = field(default_factory=list)  # its commonest Japanese words


def stamp_of(found: Found) -> str:
    return f"{found.stamp} {_recipe()}"


def term_key(term: str) -> int:
    return zlib.crc32(term.encode(errors="replace"))


def read_entry(name: str, found: Found) -> Entry:
    file = File(document=name, stamp=stamp_of(found), modified=found.modified)
    try:
        return entry_of(file, read_file(found.path))
    except Unreadable as error:
        # A locked file or a lost connection may mend with no change to the file: try it again.
        stamp = "" if isinstance(error.__cause__, OSError) else file.stamp
        return Entry(file.model_copy(update={"stamp": stamp, "problems": (str(error),)}))


def entry_of(file: File, document: Document) -> Entry:
    title = " ".join(_STORABLE.findall(document.title))  # it may be a file name that is not UTF-8
    facts = {"title": title, "effective": effective_date(document), "problems": document.warnings}
    entry = Entry(file.model_copy(update=facts))
    for section in document.sections:
        path, article = " > ".join(section.headings), article_of(section.headings)
        heading = section.headings[-1] if section.headings else title
        labels = terms(f"{title}\n{path}") + terms(heading)  # the nearest heading counts twice
        for text in cut(section.text, PASSAGE_BYTES):
            entry.pieces.append(Piece(path, text, section.page, language_of(text), article))
            counts = Counter(map(term_key, labels + terms(text)))
            entry.terms.append(
                np.array([(k, min(n, 255)) for k, n in counts.items()], TERM).tobytes()
            )
            entry.windows.append(windows(heading, text))
    japanese = (f"{p.section} {p.text}" for p in entry.pieces if p.language == "ja")
    used = Counter(w for text in japanese for w in words(text) if len(w) > 1 and not w.isascii())
    entry.vocabulary.extend(word for word, _ in used.most_common(VOCABULARY))
    return entry


@cache
def _recipe() -> str:
    """Changes with the code and the dictionary that make entries, so that all are made again."""
    here = Path(__file__).parent
    modules = ("cutting", "dates", "entries", "references", "windows", "words", "../numbers")
    sources = [*(here / f"{name}.py" for name in modules), *sorted(here.glob("readers/**/*.py"))]
    digest = hashlib.sha256(version("sudachidict-core").encode())
    for source in sources:
        digest.update(source.read_bytes())
    return digest.hexdigest()[:12]
