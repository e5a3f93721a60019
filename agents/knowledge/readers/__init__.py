"""From a file to its sections."""

import unicodedata
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from agents.knowledge.readers.document import DAMAGED_JA, NO_TEXT_JA, Document, Unreadable

# A kind's reader is `read_KIND` in `KIND.py`. It is imported, with its library, on first use.
_SUFFIXES = {
    "word": ".docx .docm",
    "pdf": ".pdf",
    "excel": ".xlsx .xlsm",
    "powerpoint": ".pptx .pptm",
    "html": ".html .htm .xhtml",
    "markdown": ".md .markdown .md.erb",
    "csv": ".csv .tsv",
    "text": ".txt",
}
KINDS = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
# Documents that no reader takes, and what to save each as. Each is named, not skipped.
SAVE_AS = {
    **dict.fromkeys([".doc", ".rtf", ".odt", ".pages", ".jtd"], ".docx"),
    **dict.fromkeys([".xls", ".xlsb", ".ods", ".numbers"], ".xlsx"),
    **dict.fromkeys([".ppt", ".odp"], ".pptx"),
}
MAX_MB = 100
MAX_TEXT_MB = 20  # with no pictures in it, a text file is all work
_TEXT_KINDS = {"html", "markdown", "csv", "text"}


def is_document(name: str) -> bool:
    """Whether a file of this name is meant to be read. If so, `read` explains any failure."""
    suffix = _suffix(name)
    return (suffix in KINDS or suffix in SAVE_AS) and not Path(name).name.startswith((".", "~$"))


def check(name: str, size: int) -> None:
    """Raise Unreadable if the name or the size says so, before anything is opened or fetched."""
    suffix = _suffix(name)
    if suffix in SAVE_AS:
        raise Unreadable(
            f"{suffix} is an old or unsupported format. Open it and save it as {SAVE_AS[suffix]}.",
            f"{suffix} は対応していない形式です。{SAVE_AS[suffix]} で保存し直してください。",
        )
    if suffix not in KINDS:
        raise Unreadable(f"This kind of file is not read. Use one of {', '.join(KINDS)}.")
    limit = MAX_TEXT_MB if KINDS[suffix] in _TEXT_KINDS else MAX_MB
    if size > limit * 2**20:
        raise Unreadable(f"It is larger than {limit} MB. Split it, or remove its pictures.")
    if not size:
        raise Unreadable("It is empty. If it is kept in the cloud, download it again.", NO_TEXT_JA)


def read(name: str, data: bytes) -> Document:
    """Raises Unreadable, with the cause and what to do."""
    check(name, len(data))
    suffix = _suffix(name)
    reader = getattr(import_module(f"{__name__}.{KINDS[suffix]}"), f"read_{KINDS[suffix]}")
    try:
        document: Document = reader(data)
    except Unreadable:
        raise
    except Exception as error:  # a parser given a damaged file may raise anything
        raise Unreadable(
            f"It is damaged, or is not really a {suffix} file ({type(error).__name__}). "
            "Open it and save it again.",
            DAMAGED_JA,
        ) from error
    if not document.sections:
        raise Unreadable(
            " ".join(document.warnings) or "It holds no text. Fill it or remove it.", NO_TEXT_JA
        )
    stem = unicodedata.normalize("NFC", Path(name).name[: -len(suffix)])
    return replace(document, title=document.title or stem)


def read_file(path: Path) -> Document:
    try:
        check(path.name, path.stat().st_size)
        return read(path.name, path.read_bytes())
    except OSError as error:
        raise Unreadable(f"It cannot be opened: {error.strerror}.") from error


def _suffix(name: str) -> str:
    return ".md.erb" if name.lower().endswith(".md.erb") else Path(name).suffix.lower()
