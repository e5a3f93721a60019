"""Word documents, as they read with tracked changes accepted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from agents.knowledge.readers.document import Document
from agents.knowledge.readers.office import FALLBACK, Element, Package, child, is_true, open_package
from agents.knowledge.readers.office_drawing import A, graphic_lines
from agents.knowledge.readers.outline import Outline
from agents.knowledge.readers.word_numbering import Number, Numbering
from agents.knowledge.readers.word_styles import Styles, W, is_removed, setting

_MATH_TEXT = "{http://schemas.openxmlformats.org/officeDocument/2006/math}t"
_NOT_CONTENT = {FALLBACK, *(W + tag for tag in ("del", "moveFrom", "rt", "pPr", "rPr", "sdtPr"))}
_CHARACTERS = {W + "tab": " ", W + "ptab": " ", W + "br": "\n", W + "cr": "\n"}
_NOTES = {W + "footnoteReference": "footnote", W + "endnoteReference": "endnote"}
# Older files keep ruby in a field: EQ \o\ad(\s\up 9(reading),word)
_RUBY_FIELD = re.compile(r"\s*EQ .*\\s\\up ?\d+\(.*?\)[,;](.*)\)")
_DIVISION = re.compile(r"第.+[編章節款条]|(article|chapter|section|part) ", re.IGNORECASE)
_LONGEST_HEADING = 120


@dataclass(frozen=True)
class _Paragraph:
    text: str
    number: Number | None = None
    level: int | None = None  # of a heading
    is_title: bool = False

    def __str__(self) -> str:
        return f"{self.number.text} {self.text}" if self.number else self.text


_Table = list[list[str]]
_Block = _Paragraph | _Table


def read_word(data: bytes) -> Document:
    outline, title = Outline(), ""
    with open_package(data, "Word", ".docx") as package:
        body = child(package.xml(package.main), W + "body")
        for block in _Walk(package).blocks(body):
            if isinstance(block, list):
                outline.table(block)
            elif block.is_title and not title:
                title = " ".join(block.text.split())
            else:
                _add(outline, block)
    if body.find(f".//{W}altChunk") is not None:
        outline.warn("Part of it is another file, embedded. Save it again in Word to include that.")
    return outline.document(title)


def _add(outline: Outline, paragraph: _Paragraph) -> None:
    text, number = paragraph.text, paragraph.number
    # Contracts often give whole clauses a heading style, for the sake of its numbering.
    is_prose = len(text) > _LONGEST_HEADING or "。" in text or (text[-1:] == "." and len(text) > 50)
    if paragraph.level and text and not is_prose:
        outline.heading(paragraph.level, " ".join(str(paragraph).split()))
    elif number and not _DIVISION.match(number.text):
        outline.item(" ".join(text.splitlines()), number.text, number.depth)
    else:
        for line in str(paragraph).splitlines():
            outline.paragraph(line)


class _Walk:
    """One pass over a document, in reading order, since numbers depend on what came before."""

    def __init__(self, package: Package) -> None:
        main = package.main
        styles = package.companion(main, "styles")
        self._package, self._links = package, package.links(main)
        self._styles = Styles(styles)
        self._numbering = Numbering(package.companion(main, "numbering"), styles)
        self._notes = {
            (kind, note.get(W + "id")): note
            for kind in _NOTES.values()
            for note in package.companion(main, f"{kind}s")
        }
        self._notes_read = 0

    def blocks(self, container: Element) -> Iterator[_Block]:
        text = ""
        attached: list[_Block] = []
        for element in _children(container, "p", "tbl"):
            if element.tag == W + "tbl":
                yield from self._table(element)
                continue
            style = self._styles.name(element)
            if style.startswith(("toc ", "contents ")):  # it would repeat every heading
                continue
            number = self._numbering.advance(element)
            text += "".join(self._text(element, element, attached))
            if is_removed(element, "pPr/rPr"):  # what is left of it joins the next paragraph
                continue
            is_hidden = is_true(self._styles.of_paragraph(element, "rPr/vanish")) or is_true(
                setting(element, "pPr/rPr/vanish")
            )
            if text.strip() or (number and _DIVISION.match(number.text) and not is_hidden):
                yield _Paragraph(text.strip(), number, *self._role(element, number))
            yield from attached
            text, attached = "", []
        if text.strip():
            yield _Paragraph(text.strip())
        yield from attached

    def _role(self, paragraph: Element, number: Number | None) -> tuple[int | None, bool]:
        """Its level as a heading, and whether it is a title."""
        style = self._styles.name(paragraph)
        if style == "title":
            return 1, number is None
        if level := self._styles.of_paragraph(paragraph, "pPr/outlineLvl"):
            return int(level) + 1 if int(level) < 9 else None, False
        named = re.fullmatch(r"heading (\d)", style)
        return int(named[1]) if named else None, False

    def _text(self, parent: Element, paragraph: Element, attached: list[_Block]) -> Iterator[str]:
        """Text boxes, diagrams and notes go to `attached`, to follow the paragraph."""
        for element in parent:
            tag = element.tag
            if tag in _NOT_CONTENT or (tag == W + "r" and self._is_hidden(element, paragraph)):
                continue
            if tag in (W + "t", _MATH_TEXT):
                yield element.text or ""
            elif tag in _CHARACTERS:
                yield _CHARACTERS[tag]
            elif tag == W + "noBreakHyphen":
                yield "-"
            elif tag == W + "checkBox":
                yield (
                    "☒"
                    if is_true(setting(element, "checked") or setting(element, "default"))
                    else "☐"
                )
            elif tag == W + "instrText":
                yield ruby[1] if (ruby := _RUBY_FIELD.match(_instruction(element))) else ""
            elif tag in _NOTES:
                yield self._note(element, attached)
            elif tag == W + "txbxContent":
                attached += self.blocks(element)
            else:
                if tag == A + "graphicData" and element.find(f".//{W}txbxContent") is None:
                    attached += map(_Paragraph, graphic_lines(element, self._package, self._links))
                yield from self._text(element, paragraph, attached)

    def _is_hidden(self, run: Element, paragraph: Element) -> bool:
        return is_true(
            setting(run, "rPr/vanish")
            or self._styles.inherited(setting(run, "rPr/rStyle"), "rPr/vanish")
            or self._styles.of_paragraph(paragraph, "rPr/vanish")
        )

    def _note(self, reference: Element, attached: list[_Block]) -> str:
        note = self._notes.pop((_NOTES[reference.tag], reference.get(W + "id")), None)
        if note is None:
            return ""
        self._notes_read += 1
        mark = f"[^{self._notes_read}]"
        attached.append(_Paragraph(f"{mark}: {_one_line(list(self.blocks(note)))}"))
        return mark

    def _table(self, table: Element) -> Iterator[_Block]:
        rows: _Table = []
        above: list[str] = []
        for row in _children(table, "tr"):
            if is_removed(row, "trPr") or is_true(setting(row, "trPr/hidden")):
                continue
            cells = [(cell, list(self.blocks(cell))) for cell in _children(row, "tc")]
            contents = [block for _, blocks in cells for block in blocks]
            # A frame around text, or a layout for articles, rather than data.
            if (len(cells) == 1 and not rows) or any(map(_is_numbered_heading, contents)):
                yield from [rows] if rows else []
                yield from contents
                rows = []
                continue
            texts = [""] * _columns(setting(row, "trPr/gridBefore") or "0")
            for cell, blocks in cells:
                text = _one_line(blocks)
                if setting(cell, "tcPr/vMerge") not in (None, "restart"):
                    text = "".join(above[len(texts) : len(texts) + 1])
                span = _columns(setting(cell, "tcPr/gridSpan") or "1")
                texts += [text] * (span if len(cells) > 1 else 1)
            rows.append(above := texts)
        yield from [rows] if rows else []


def _children(parent: Element, *tags: str) -> Iterator[Element]:
    """Children of these kinds, also inside wrappers such as content controls."""
    for element in parent:
        if element.tag in [W + tag for tag in tags]:
            yield element
        elif element.tag not in _NOT_CONTENT:
            yield from _children(element, *tags)


def _instruction(piece: Element) -> str:
    """A field's whole instruction, given its first piece: Word splits it at each change of font."""
    text, run = piece.text or "", piece.getparent()
    if run is not None and text.lstrip().startswith("EQ"):
        for following in run.itersiblings(W + "r"):
            if following.find(W + "fldChar") is not None:
                break
            text += following.findtext(W + "instrText") or ""
    return text


def _columns(count: str) -> int:
    return min(int(count), 63)  # Word's own limit


def _is_numbered_heading(block: _Block) -> bool:
    if isinstance(block, list) or not block.number:
        return False
    return bool(_DIVISION.match(block.number.text))


def _one_line(blocks: list[_Block]) -> str:
    texts = (
        "; ".join(", ".join(filter(None, row)) for row in b) if isinstance(b, list) else str(b)
        for b in blocks
    )
    return " ".join(" ".join(texts).splitlines())
