"""Which kind of file a report is written as."""

from collections.abc import Callable
from pathlib import Path

from agents.errors import SodanError
from agents.language import Language
from bot.report.page import as_page
from bot.report.shape import Report
from bot.report.spreadsheet import as_csv
from bot.report.wording import WORDS

Writer = Callable[[Report, Language], bytes]


WRITERS: dict[str, Writer] = {
    ".html": as_page,
    ".htm": as_page,
    ".csv": as_csv,
    ".json": lambda report, _: f"{report.model_dump_json()}\n".encode(),
}


def writer_for(file: Path, language: Language) -> Writer:
    if file.suffix.lower() not in WRITERS:
        raise SodanError(WORDS["bad_ending"](language, file=file))
    if not file.parent.is_dir():
        raise SodanError(WORDS["no_folder"](language, folder=file.parent))
    return WRITERS[file.suffix.lower()]
