"""Which files a folder holds now."""

import os
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from agents.knowledge.folder import Folder
from agents.knowledge.readers import is_document


@dataclass(frozen=True)
class Found:
    path: Path
    modified: float
    stamp: str  # differs whenever the file may have


@dataclass
class Scan:
    files: dict[str, Found] = field(default_factory=dict)  # by path within the folder
    skipped: dict[str, str] = field(default_factory=dict)  # the same, with the cause
    vacant: bool = True  # not one file of any kind, which is how a failed mount looks


def scan(folder: Folder, all_folders: Collection[Folder]) -> Scan:
    root, roots = folder.path.resolve(), {other.path.resolve() for other in all_folders}
    result = Scan()

    def skip(path: Path, cause: str) -> None:
        result.skipped[_name(path, root)] = cause

    def cannot_open(error: OSError) -> None:
        skip(Path(error.filename), f"It cannot be opened: {error.strerror}.")

    for parent, subfolders, names in os.walk(root, onerror=cannot_open):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        result.vacant &= not names
        for path in (Path(parent, name) for name in [*subfolders, *filter(is_document, names)]):
            real = Path(os.path.realpath(path))
            owner = next((above for above in (real, *real.parents) if above in roots), None)
            if owner is None:
                skip(path, "It is a link out of the folder. Copy it in, or list its own folder.")
            elif owner == root and path.name not in subfolders:
                try:
                    stat = path.stat()
                except OSError as error:
                    cannot_open(error)
                    continue
                stamp = f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"
                result.files[_name(path, root)] = Found(path, stat.st_mtime, stamp)
    return result


def _name(path: Path, root: Path) -> str:
    name = os.fsencode(path.relative_to(root).as_posix()).decode(errors="backslashreplace")
    return unicodedata.normalize("NFC", name)
