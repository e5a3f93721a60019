"""The file that a desk's command is given, and those that it writes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from agents.errors import SodanError
from agents.knowledge.readers import check
from agents.knowledge.readers.document import Unreadable
from agents.question import Attachment


@contextmanager
def reading(path: Path) -> Iterator[Attachment]:
    """Whatever proves unreadable in the file is reported under its name."""
    try:
        check(path.name, path.stat().st_size)
        yield Attachment(path.name, path.read_bytes())
    except Unreadable as error:
        raise SodanError(f"{path}: {error}") from error
    except OSError as error:
        raise SodanError(f"{path} cannot be opened: {error.strerror}.") from error


def check_destination(out: Path, source: Path) -> None:
    """Call it before any model call is paid for."""
    if out.exists() and out.samefile(source):
        raise SodanError(f"That would overwrite {source}. Give --out another name.")
    if not out.parent.is_dir():
        raise SodanError(f"There is no folder {out.parent}. Create it, or change --out.")


def save(path: Path, data: bytes) -> None:
    try:
        path.write_bytes(data)
    except OSError as error:
        raise SodanError(
            f"Cannot write {path}: {error.strerror}. Close it if it is open, and run this again."
        ) from error
