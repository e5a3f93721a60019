"""What a search finds."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Literal

from agents.language import language_of
from agents.records import Record


class Passage(Record):
    """A piece of a document that is small enough to quote, with all that a citation needs."""

    folder: str
    document: str  # the file's path within its folder
    title: str
    section: str
    text: str
    page: int | None = None
    effective: date | None = None  # the latest date on which the document says it took effect
    url: str | None = None
    origin: Literal["document", "tool", "web"] = "document"  # only a document has a folder

    @property
    def whereabouts(self) -> "Passage":
        """Equal for all passages of one section and page."""
        return self.model_copy(update={"text": ""})

    @property
    def label(self) -> str:
        """The document and its innermost heading, as a person would cite them."""
        page = f"p.{self.page}" if self.page else ""
        parts = dict.fromkeys([self.title, self.section.rpartition(" > ")[2], page])
        between = " " if language_of(self.title) == "ja" else ", "
        return between.join(filter(None, parts))


@dataclass(frozen=True)
class Hit:
    passage: Passage
    strong: bool  # close enough to the question to be shown with no model's judgement


def folders_of(passages: Iterable[Passage]) -> frozenset[str]:
    return frozenset(passage.folder for passage in passages if passage.origin == "document")
