"""PowerPoint decks. Each slide is a page, under its title, followed by its notes."""

from collections.abc import Iterator
from dataclasses import replace

from agents.knowledge.readers.document import Document
from agents.knowledge.readers.numerals import numeral
from agents.knowledge.readers.office import Element, Package, R, child, is_true, open_package
from agents.knowledge.readers.office_drawing import A, drawn_text, graphic_lines
from agents.knowledge.readers.outline import Outline

P = "{http://schemas.openxmlformats.org/presentationml/2006/main}"

_CHOICE = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Choice"
_TITLES = {"title", "ctrTitle"}
_RUNNING = {"sldNum", "dt", "ftr", "hdr"}
_NUMERALS = {
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
    "circleN": "decimalEnclosedCircle",
}
_LINE_HEIGHT = 180_000  # 5 mm: shapes whose tops are closer than this are side by side


def read_powerpoint(data: bytes) -> Document:
    outline, title = Outline(), ""
    with open_package(data, "PowerPoint", ".pptx") as package:
        deck, links = package.xml(package.main), package.links(package.main)
        for page, entry in enumerate(child(deck, P + "sldIdLst"), 1):
            part = links[entry.get(R + "id", "")]
            slide = package.xml(part)
            if not is_true(slide.get("show", "1")):
                continue
            outline.page = page
            heading = _add_slide(outline, slide, part, package)
            if page == 1 and any(_role(shape) == "ctrTitle" for shape in slide.iter(P + "sp")):
                title = heading
    # With no title given, a lone slide's heading would become one, even "Slide 1".
    return replace(outline.document(title or "Deck"), title=title)


def _add_slide(outline: Outline, slide: Element, part: str, package: Package) -> str:
    """Returns the slide's title."""
    shapes, links = list(_shapes(child(slide, f"{P}cSld/{P}spTree"))), package.links(part)
    heading = " ".join(drawn_text(shape) for shape in shapes if _role(shape) in _TITLES).strip()
    notes = package.companion(part, "notesSlide").iter(P + "sp")
    body = [s for s in shapes if _role(s) not in _TITLES] + [n for n in notes if _role(n) == "body"]
    graphics = [list(graphic_lines(shape, package, links)) for shape in body]
    if any(graphics) or any(map(drawn_text, body)):
        outline.heading(1, heading or f"Slide {outline.page}")
        for shape, graphic in zip(body, graphics, strict=True):
            _add_shape(outline, shape, graphic)
    elif heading:
        outline.heading(1, heading)
    elif slide.find(f".//{A}blip") is not None:
        outline.warn(f"Slide {outline.page} has only pictures. Add their text to its notes.")
    return heading


def _shapes(group: Element) -> Iterator[Element]:
    """Visible shapes from top to bottom. The file lists them from back to front."""
    for shape in sorted(group, key=_position):
        properties = shape.find(f"*/{P}cNvPr")
        if properties is not None and is_true(properties.get("hidden")):
            continue
        if shape.tag == P + "grpSp":
            yield from _shapes(shape)
        elif (choice := shape.find(_CHOICE)) is not None:
            yield from _shapes(choice)
        elif shape.tag in (P + "sp", P + "graphicFrame") and _role(shape) not in _RUNNING:
            yield shape


def _position(shape: Element) -> tuple[float, float]:
    if (offset := shape.find(f".//{A}off")) is None:  # a placeholder where its layout puts it
        return 0, 0
    return float(offset.get("y", "0")) // _LINE_HEIGHT, float(offset.get("x", "0"))


def _role(shape: Element) -> str | None:
    placeholder = shape.find(f"*/{P}nvPr/{P}ph")
    return None if placeholder is None else placeholder.get("type")


def _add_shape(outline: Outline, shape: Element, graphic: list[str]) -> None:
    if (table := shape.find(f".//{A}tbl")) is not None:
        outline.table(_rows(table))
    else:
        _add_paragraphs(outline, shape)
    for line in graphic:
        outline.item(line)


def _add_paragraphs(outline: Outline, shape: Element) -> None:
    counts: dict[int, int] = {}
    for paragraph in shape.iter(A + "p"):
        if not (text := drawn_text(paragraph)):
            continue
        properties = paragraph.find(A + "pPr")
        depth = 0 if properties is None else int(properties.get("lvl", "0"))
        previous = counts.get(depth)
        counts = {level: count for level, count in counts.items() if level < depth}
        if (numbered := paragraph.find(f"{A}pPr/{A}buAutoNum")) is not None:
            counts[depth] = previous + 1 if previous else int(numbered.get("startAt", "1"))
            outline.item(text, _marker(counts[depth], numbered.get("type", "")), depth)
        elif depth or paragraph.find(f"{A}pPr/{A}buChar") is not None:
            outline.item(text, "-", depth)
        else:
            outline.paragraph(text)


def _marker(count: int, scheme: str) -> str:
    """A scheme is named for its numerals and its punctuation, as in `alphaLcParenBoth`."""
    text = numeral(count, _NUMERALS.get(scheme[:7], "decimal"))
    forms = {"ParenBoth": f"({text})", "ParenR": f"{text})", "Period": f"{text}."}
    return next((form for ending, form in forms.items() if scheme.endswith(ending)), text)


def _rows(table: Element) -> list[list[str]]:
    rows: list[list[str]] = []
    for row in table.iter(A + "tr"):
        cells, texts = row.findall(A + "tc"), list[str]()
        for cell in cells:
            if is_true(cell.get("vMerge")) and rows:
                texts.append(rows[-1][len(texts)])
            elif is_true(cell.get("hMerge")) and texts:
                texts.append("" if cells[0].get("gridSpan") == str(len(cells)) else texts[-1])
            else:
                texts.append(drawn_text(cell))
        rows.append(texts)
    return rows
