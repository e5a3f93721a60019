"""What every reader makes of a file."""

from dataclasses import dataclass

from agents.errors import SodanError


class Unreadable(SodanError):
    """A file that cannot be read. The message gives the cause and what to do, without its name."""


@dataclass(frozen=True)
class Section:
    """The text under one heading, on one page.

    Each line of the text is a paragraph, a list item (indented by its depth) or a table row. A
    table is written as in Markdown: `| a | b |`, then `| --- | --- |` if that row was a header.
    """

    headings: tuple[str, ...]  # outermost first, without the document's title
    text: str
    page: int | None = None


@dataclass(frozen=True)
class Document:
    title: str
    sections: tuple[Section, ...]
    warnings: tuple[str, ...] = ()  # parts that could not be read, such as a scanned page
