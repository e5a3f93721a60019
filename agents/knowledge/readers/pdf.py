"""PDF files. They hold only placed characters, so paragraphs and headings are inferred."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from itertools import groupby
from unicodedata import normalize

import pdfplumber
from pdfminer.pdfdocument import PDFEncryptionError
from pdfplumber.page import Page

from agents.knowledge.readers.document import (
    DAMAGED_JA,
    ENCRYPTED_JA,
    NO_TEXT_JA,
    Document,
    Unreadable,
)
from agents.knowledge.readers.outline import Outline
from agents.knowledge.readers.pdf_lines import Line, columns, fragments
from agents.knowledge.readers.pdf_prose import OPENING, PageText, fill
from agents.knowledge.readers.pdf_tables import split_tables

MAX_PAGES = 2000

# It logs every harmless oddity in a font or a colour.
logging.getLogger("pdfminer").setLevel(logging.ERROR)

_PAGE_NUMBER = re.compile(
    r"[-–—－(（\s]*(page|p\.)?\s*(\d{1,4}|[ivx]{1,5})\s*((/|／|of)\s*\d+)?\s*(ページ|頁)?[-–—－)）\s]*",
    re.IGNORECASE,
)
_RADICALS = re.compile("[\u2f00-\u2fd5\ufb00-\ufb06]")


def read_pdf(data: bytes) -> Document:
    pages, outline = _read_pages(data), Outline()
    warnings = list(_warnings(pages))
    if warnings and not any(page.lines or page.tables for page in pages):
        raise Unreadable(" ".join(warnings), NO_TEXT_JA)
    for warning in warnings:
        outline.warn(warning)
    _drop_running_lines(pages)
    return outline.document(fill(outline, pages))


def pdf_links(data: bytes) -> list[str]:
    """The addresses that stand behind words, in a file that `read_pdf` has read."""
    links: list[str] = []
    with pdfplumber.open(BytesIO(data)) as pdf:
        for page in pdf.pages:
            with suppress(Exception):  # a damaged annotation is no reason to refuse the text
                links += [str(link["uri"]) for link in page.hyperlinks]
    return links


def _read_pages(data: bytes) -> list[PageText]:
    pages: list[PageText] = []
    try:
        with pdfplumber.open(BytesIO(data)) as pdf:
            if len(pdf.pages) <= MAX_PAGES:
                for page in pdf.pages:
                    pages.append(_read_page(page, bool(pages) and pages[-1].has_columns))
                return pages
    except Exception as error:  # pdfminer meets damage with errors of every type
        if any(isinstance(cause, PDFEncryptionError) for cause in (error, *error.args)):
            raise Unreadable(
                "It is encrypted with a password. Save a copy without the password.", ENCRYPTED_JA
            ) from error
        raise Unreadable(
            "It is damaged, or is not really a PDF. Export it again from the original.", DAMAGED_JA
        ) from error
    raise Unreadable(f"It has more than the limit of {MAX_PAGES:,} pages. Split it into parts.")


def _read_page(source: Page, follows_columns: bool) -> PageText:
    page = PageText(source.page_number, source.height)
    characters = [
        # Some programs store 日 as the look-alike radical ⽇, and fi as one letter.
        {**c, "text": normalize("NFKC", c["text"])} if _RADICALS.match(c["text"]) else c
        for c in source.chars
        if not c["text"].startswith("(cid:") and not _is_slanted(c["matrix"])
    ]
    unknown = sum(c["text"].startswith("(cid:") for c in source.chars)
    page.is_garbled = unknown > len(source.chars) / 10
    # A scan may bear a stamp or a page number in real text, and outlined text is only curves.
    pictured = sum(image["width"] * image["height"] for image in source.images)
    is_picture = pictured > source.width * source.height / 2
    inked = sum(not c["text"].isspace() for c in source.chars)
    page.is_scan = (is_picture and inked < 40) or (inked < 8 and bool(pictured or source.curves))
    page.tables, characters = split_tables(source, characters)
    found = columns(fragments(characters), source.width)
    page.has_columns = len(found) > 1
    for column in found:
        margin = max((line.end for line in column), default=0)
        if column and not column[0].is_vertical:  # a page of short lines has none at its margin
            is_half = (page.has_columns or follows_columns) and margin < source.width / 2
            margin = max(margin, source.width * (0.4 if is_half else 0.75))
        page.lines += [replace(line, margin=margin) for line in column]
    source.close()
    return page


def _is_slanted(matrix: tuple[float, ...]) -> bool:
    """As a watermark is."""
    along, across = sorted(map(abs, matrix[:2]))
    return along > across / 4


def _warnings(pages: list[PageText]) -> Iterator[str]:
    if scans := [page.number for page in pages if page.is_scan]:
        yield (
            f"{_named(scans)} scanned or only a picture, with no text to read. "
            "Run OCR on the file, or use the original."
        )
    if garbled := [page.number for page in pages if page.is_garbled]:
        yield (
            f"{_named(garbled)} in a font whose text cannot be extracted. "
            "Export the file again, or run OCR on it."
        )


def _named(numbers: list[int]) -> str:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0])]
    listed = ", ".join(
        f"{run[0]}-{run[-1]}" if run[2:] else ", ".join(map(str, run)) for run in runs
    )
    return f"Pages {listed} are" if numbers[1:] else f"Page {listed} is"


def _drop_running_lines(pages: list[PageText]) -> None:
    """Page numbers, and what recurs in one place at the head or foot of many pages."""
    seen = Counter(
        mark for page in pages for mark in {m for line in page.lines for m in _marks(line, page)}
    )
    often = max(2, len(pages) / 3)
    for page in pages:
        page.lines = [
            line
            for line in page.lines
            if not (marks := _marks(line, page))
            or not (_PAGE_NUMBER.fullmatch(line.text) or any(seen[m] >= often for m in marks))
        ]


def _marks(line: Line, page: PageText) -> list[tuple[int, str]]:
    """What a running line has in common with its fellows: all but a number that counts pages."""
    if line.is_vertical or 0.1 * page.height < line.top < 0.88 * page.height:
        return []
    counted = [
        f"{line.text[: n.start()]}<{int(n[0]) - page.number}>{line.text[n.end() :]}"
        for n in re.finditer(r"\d{1,4}", line.text)
        if not OPENING.match(line.text)
    ]
    return [(round(line.top / 4), text) for text in [line.text, *counted]]
