"""Which documents a report may name. It goes by today's settings, not those of the question."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath

from agents.knowledge.folder import Audience, Folder
from agents.knowledge.passage import Passage
from agents.knowledge.scanning import scan
from bot.library import configured_folders, open_by_keyword
from bot.settings import Settings


@dataclass(frozen=True)
class Catalogue:
    folders: frozenset[str]  # every one in the settings
    company_wide: dict[str, frozenset[str]]  # folder: its files
    restricted_names: frozenset[str]  # titles and file names, as `_spaced` writes them
    house_words: frozenset[str]  # of the glossary and of company-wide titles

    def is_open(self, passage: Passage) -> bool:
        """False too once the file has gone, since it may have moved to a restricted folder."""
        return passage.document in self.company_wide.get(passage.folder, ())

    def names_restricted(self, text: str) -> bool:
        text = _spaced(text) if self.restricted_names else ""
        return any(name in text for name in self.restricted_names)


async def read_catalogue(settings: Settings) -> Catalogue:
    folders = configured_folders(settings)
    files = {folder: frozenset(scan(folder, folders).files) for folder in folders}
    public = [folder for folder in folders if folder.is_open_to(Audience())]
    async with open_by_keyword(settings, folders) as library:

        def names(among: Collection[Folder]) -> set[str]:
            stems = (PurePosixPath(file).stem for folder in among for file in files[folder])
            return _names([*stems, *library.overview(among).titles])

        open_names, restricted = names(public), names(set(folders) - set(public))
    house = " ".join([*open_names, *_names(settings.config.glossary)])
    return Catalogue(
        folders=frozenset(folder.name for folder in folders),
        company_wide={folder.name: files[folder] for folder in public},
        restricted_names=frozenset(restricted - open_names),
        house_words=frozenset(house.split()),
    )


def _names(written: Iterable[str]) -> set[str]:
    """Each with and without the number or the edition that it is filed under."""
    bare = (
        form
        for name in (unicodedata.normalize("NFKC", name) for name in written)
        for form in (name, re.sub(r"^[\d\W_]+|\(.*\)$|[\W_]v?[\d\W_]+$", "", name))
    )
    return {_spaced(name) for name in bare if sum(map(str.isalpha, name)) > 1}


def _spaced(text: str) -> str:
    """Words in Latin letters between spaces and the rest with none, so that `in` finds a name
    however it is punctuated, and never inside an English word."""
    plain = unicodedata.normalize("NFKC", text).casefold()
    parts = re.findall(r"[a-z0-9]+|[^\W_a-z0-9]+", plain)
    return "".join(f" {part} " if part.isascii() else part for part in parts)
