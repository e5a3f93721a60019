"""From a file to its sections."""

from collections.abc import Callable
from pathlib import Path

from agents.knowledge.readers.document import Document, Unreadable
from agents.knowledge.readers.markdown import read_markdown

READERS: dict[str, Callable[[bytes], Document]] = {
    ".md": read_markdown,
    ".markdown": read_markdown,
    ".txt": read_markdown,
}


def is_document(name: str) -> bool:
    """Whether a file of this name is meant to be read. If so, `read` explains any failure."""
    return Path(name).suffix.lower() in READERS and not name.startswith((".", "~$"))


def read(name: str, data: bytes) -> Document:
    """Raises Unreadable, with the cause and what to do."""
    if not is_document(name):
        raise Unreadable(f"This kind of file is not read. Use one of {', '.join(READERS)}.")
    document = READERS[Path(name).suffix.lower()](data)
    if not document.sections:
        raise Unreadable("It holds no text.")
    return Document(document.title or Path(name).stem, document.sections)


def read_file(path: Path) -> Document:
    try:
        return read(path.name, path.read_bytes())
    except OSError as error:
        raise Unreadable(f"It cannot be opened: {error.strerror}.") from error
