"""What a post is made of in Teams, from its heading to its sources, and where a long one breaks."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from adapters import markup
from adapters.abridging import abridged
from adapters.markup import Line, Span, Table
from adapters.post import Post
from adapters.posts import source_name
from agents.events import Citation
from agents.links import URL

Block = Line | Table

_GAP = Line(())
_BREAKS = [re.compile(r"(?s).*(?:[。！？]|[.!?] )"), re.compile(r"(?s).*[\s、]")]  # best first


@dataclass(frozen=True)
class Note(Span):
    """Small print."""


@dataclass(frozen=True)
class Source(Span):
    """A document's name, linked to the address that the administrator set for it."""

    url: str = ""


@dataclass(frozen=True)
class Footnote(Line):
    """One source."""


@dataclass(frozen=True)
class Excerpt(Footnote):
    """A source's own words. A card folds them away, or they would dwarf the answer."""


def blocks_of(post: Post) -> list[Block]:
    title = [Span(post.heading, "bold")] if post.heading else []
    if post.note:
        title.append(Note(f" · {post.note}" if title else post.note))
    blocks = [*([Line(tuple(title))] if title else []), *markup.parse(post.text)]
    if post.citations and post.kind != "reply":
        blocks.append(_GAP)
    return [*blocks, *(line for cited in post.citations for line in _source(cited, post))]


def lead(line: Line) -> str:
    """Lists are drawn by hand, since the phone clients have none."""
    return line.bullet("\u3000")


def address(span: Span) -> str:
    """Where the span links to, if anywhere."""
    if isinstance(span, Source):
        return span.url
    return span.text if span.style == "link" and URL.fullmatch(span.text) else ""


def clipped(text: str, limit: int) -> str:
    """On one line, and within a limit that Teams counts in UTF-16 units."""
    units = " ".join(text.split()).encode("utf-16-le")
    if len(units) <= 2 * limit:
        return units.decode("utf-16-le")
    kept = units[: 2 * (limit - 1)].decode("utf-16-le", errors="ignore")
    return re.sub(r"\d[\d,.，十百千万億]*$", "", kept) + "…"  # half a figure is a wrong figure


def pages(blocks: list[Block], size: Callable[[Block], int], limit: int) -> list[list[Block]]:
    """All the blocks, in order, in runs whose sizes add up to no more than the limit."""
    result: list[list[Block]] = [[]]
    room = limit
    for block in blocks:
        for piece in _pieces(block, size, limit):
            if size(piece) > room:
                result.append([])
                room = limit
            result[-1].append(piece)
            room -= size(piece)
    return result


def _source(cited: Citation, post: Post) -> Iterator[Footnote]:
    """A reply only names it. The date and the words wait for the conclusion."""
    name = cited.label if post.kind == "reply" else source_name(cited, post.language)
    link = Source(" ".join(name.split()), url=cited.url or "")
    yield Footnote((Span(f"[{cited.number}] "), link))
    already_quoted = f"> {cited.quote}".splitlines()[0] in post.text
    if post.kind == "conclusion" and not already_quoted:
        quote = abridged(cited, post.text)
        yield Excerpt((Note(f"「{quote}」" if post.language == "ja" else f"“{quote}”"),))


def _pieces(block: Block, size: Callable[[Block], int], limit: int) -> Iterator[Block]:
    if size(block) <= limit:
        yield block
        return
    for part in _table_parts(block) if isinstance(block, Table) else _line_parts(block):
        yield from _pieces(part, size, limit)


def _table_parts(table: Table) -> list[Block]:
    """Two halves under the same header. One row that is too big for a card becomes text."""
    header, *rows = table.rows
    if len(rows) < 2:
        return [Line((Span(" | ".join(row)),)) for row in table.rows]
    half = len(rows) // 2
    return [Table((header, *rows[:half])), Table((header, *rows[half:]))]


def _line_parts(line: Line) -> list[Block]:
    spans = line.spans if len(line.spans) > 1 else _halves(line.spans[0])
    half = len(spans) // 2
    rest = Line(spans[half:], "quote" if line.kind == "quote" else "text")
    return [replace(line, spans=spans[:half]), rest]


def _halves(span: Span) -> tuple[Span, ...]:
    """Parted near the middle: after a sentence if possible, else after a word."""
    middle = len(span.text) // 2
    breaks = (pattern.match(span.text, middle // 2, middle) for pattern in _BREAKS)
    at = next((found.end() for found in breaks if found), middle)
    style = "plain" if span.style == "link" else span.style  # half an address leads nowhere
    return Span(span.text[:at], style), Span(span.text[at:], style)
