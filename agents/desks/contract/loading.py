"""From a file to a Contract. Whatever it was, there is then a .docx to track changes in."""

from collections.abc import Iterator
from io import BytesIO
from itertools import groupby

import docx
from docx.oxml.ns import qn

from agents.desks.contract.contract import Contract, Paragraph, with_clauses
from agents.desks.contract.difference import inline
from agents.desks.contract.runs import DELETED, INSERTED, characters, leaves, paragraphs_in, text_of
from agents.desks.text import xml_safe
from agents.knowledge.readers import read
from agents.knowledge.readers.document import Document, Unreadable
from agents.knowledge.readers.office import Element, R, open_package
from agents.knowledge.readers.word_numbering import Numbering
from agents.knowledge.readers.word_styles import W
from agents.language import language_of
from agents.links import URL
from agents.question import Attachment

_ASIDES = ("footnotes", "endnotes", "header", "footer")


def load(file: Attachment, max_chars: int) -> Contract:
    """Raises Unreadable, with the cause and what to do."""
    document = read(file.name, file.data)
    if sum(len(section.text) for section in document.sections) > max_chars:
        raise Unreadable(
            f"It is longer than {max_chars:,} characters. Split it, or raise desks.contract_chars.",
            f"上限の{max_chars:,}文字（contract_chars）を超えています。ファイルを分けてください。",
        )
    rebuilt = not (file.name.lower().endswith(".docx") and _opens(file.data))
    data = _as_docx(document, file.name) if rebuilt else file.data
    with open_package(data, "Word", ".docx") as package:
        main = package.main
        numbering = Numbering(*(package.companion(main, part) for part in ("numbering", "styles")))
        body = paragraphs_in(package.xml(main))
        asides = [package.xml(part) for kind in _ASIDES for part in package.related(main, kind)]
        comments = len(package.companion(main, "comments").findall(W + "comment"))
    paragraphs = []
    for place, element in enumerate([*body, *(p for a in asides for p in paragraphs_in(a))], 1):
        locked = place > len(body) or any(True for _ in element.iterancestors(W + "txbxContent"))
        number = numbering.advance(element)
        shown = number.text if number and number.text != "-" else ""
        paragraph = Paragraph(place, text_of(element), shown, "", locked, *_tracked(element))
        if str(paragraph) or paragraph.tracked:
            paragraphs.append(paragraph)
    if not paragraphs:
        raise Unreadable(
            "It holds no clauses. Send the contract's text.",
            "条文がありません。本文を送ってください。",
        )
    written = (link for paragraph in paragraphs for link in URL.findall(paragraph.text))
    links = tuple(dict.fromkeys([*written, *_hyperlinks(data)]))
    return Contract(
        file.name, with_clauses(paragraphs), data, rebuilt, links, comments, document.warnings
    )


def _opens(data: bytes) -> bool:
    """Strict Open XML, for one, can be read but not written."""
    try:
        return bool(docx.Document(BytesIO(data)).element.tag == W + "document")
    except (ValueError, KeyError, AttributeError):
        return False


def _tracked(paragraph: Element) -> tuple[str, tuple[str, ...]]:
    authors: dict[str, None] = {}

    def state(leaf: Element) -> str:
        change = next(leaf.iterancestors(*DELETED, *INSERTED), None)
        if change is None:
            return "same"
        authors[change.get(W + "author") or "?"] = None
        return "deleted" if change.tag in DELETED else "inserted"

    pieces = [
        (kind, "".join(map(characters, run)))
        for kind, run in groupby(leaves(paragraph, deleted_too=True), state)
    ]
    return (inline(pieces), tuple(authors)) if authors else ("", ())


def _hyperlinks(data: bytes) -> Iterator[str]:
    """Addresses that stand behind words."""
    part = docx.Document(BytesIO(data)).part
    for link in part.element.iter(W + "hyperlink"):
        if target := part.rels.get(link.get(R + "id")):
            yield from URL.findall(target.target_ref)
    for instruction in part.element.iter(W + "instrText"):
        yield from URL.findall(instruction.text or "")


def _as_docx(document: Document, name: str) -> bytes:
    made = docx.Document()
    made.core_properties.author = made.core_properties.comments = ""
    lines = list(_lines(document, name))
    if language_of(" ".join(text for text, _ in lines)) == "ja":  # or Word picks a Chinese font
        for language in made.styles.element.iter(qn("w:lang")):
            language.set(qn("w:eastAsia"), "ja-JP")
    end = made.add_paragraph()
    for text, is_heading in lines:
        end.insert_paragraph_before().add_run(xml_safe(text)).bold = is_heading or None
    made.save(stream := BytesIO())
    return stream.getvalue()


def _lines(document: Document, name: str) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it is a heading."""
    if document.title != name.rpartition(".")[0]:  # a file's name is no part of its text
        yield document.title, True
    above: tuple[str, ...] = ()
    for section in document.sections:
        for depth, heading in enumerate(section.headings, 1):
            if section.headings[:depth] != above[:depth]:
                yield heading, True
        yield from ((line, False) for line in section.text.splitlines() if line.strip())
        above = section.headings
