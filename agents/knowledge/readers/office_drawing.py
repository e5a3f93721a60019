"""The text of shapes, SmartArt and charts, which all Office programs store alike."""

from collections import defaultdict
from collections.abc import Iterator

from agents.knowledge.readers.office import Element, Package, R

A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
CHART = "{http://schemas.openxmlformats.org/drawingml/2006/chart}"
DIAGRAM = "{http://schemas.openxmlformats.org/drawingml/2006/diagram}"


def drawn_text(element: Element) -> str:
    """All the text inside a paragraph, a cell or a shape, as one line."""
    pieces = element.iter(A + "t", A + "br", A + "p")
    return "".join(p.text or "" if p.tag == A + "t" else " " for p in pieces).strip()


def graphic_lines(graphic: Element, package: Package, links: dict[str, str]) -> Iterator[str]:
    """The text of any SmartArt and charts in `graphic`, which is kept in parts of their own."""
    for reference in graphic.iter(DIAGRAM + "relIds", CHART + "chart"):
        if part := links.get(reference.get(R + "dm", "")):
            yield from filter(None, _smart_art(package.xml(part)))
        elif part := links.get(reference.get(R + "id", "")):
            yield from filter(None, _chart(package.xml(part)))


def _smart_art(model: Element) -> Iterator[str]:
    """Each node before its children. The file lists nodes in the order they were made."""
    texts = {point.get("modelId"): drawn_text(point) for point in model.iter(DIAGRAM + "pt")}
    children: dict[str | None, list[str | None]] = defaultdict(list)
    for link in sorted(model.iter(DIAGRAM + "cxn"), key=lambda c: -int(c.get("srcOrd", "0"))):
        if link.get("type", "parOf") == "parOf":
            children[link.get("srcId")].append(link.get("destId"))
    waiting = list(reversed(texts))
    while waiting:
        node = waiting.pop()
        yield texts.pop(node, "")
        waiting += children.pop(node, [])


def _chart(chart: Element) -> Iterator[str]:
    yield from map(drawn_text, chart.iter(CHART + "title"))
    for series in chart.iter(CHART + "ser"):
        labels, values = _points(series, "cat"), _points(series, "val")
        figures = ", ".join(f"{labels.get(i, '')} {value}".strip() for i, value in values.items())
        yield ": ".join(filter(None, [series.findtext(f"{CHART}tx//{CHART}v"), figures]))


def _points(series: Element, axis: str) -> dict[str | None, str]:
    points = series.findall(f"{CHART}{axis}//{CHART}pt")
    return {point.get("idx"): point.findtext(CHART + "v") or "" for point in points}
