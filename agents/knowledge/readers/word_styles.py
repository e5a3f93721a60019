"""The properties that a Word paragraph or run sets itself or inherits from its style."""

from collections.abc import Iterator

from agents.knowledge.readers.office import Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def setting(parent: Element | None, path: str) -> str | None:
    """The value at a path such as `pPr/pStyle`. A bare switch, like `<w:vanish/>`, gives "1"."""
    found = None if parent is None else parent.find(W + path.replace("/", "/" + W))
    return None if found is None else found.get(W + "val", "1")


def is_removed(element: Element, properties: str) -> bool:
    """Whether a paragraph's mark (`pPr/rPr`) or a row (`trPr`) is a tracked deletion."""
    return any(setting(element, f"{properties}/{change}") for change in ("del", "moveFrom"))


class Styles:
    def __init__(self, styles: Element) -> None:
        self._styles = {style.get(W + "styleId"): style for style in styles.iter(W + "style")}

    def lineage(self, style_id: str | None) -> Iterator[Element]:
        """A style, then those that it is based on."""
        seen = set()
        while style_id in self._styles and style_id not in seen:
            seen.add(style_id)
            yield self._styles[style_id]
            style_id = setting(self._styles[style_id], "basedOn")

    def inherited(self, style_id: str | None, path: str) -> str | None:
        return next(filter(None, (setting(s, path) for s in self.lineage(style_id))), None)

    def of_paragraph(self, paragraph: Element, path: str) -> str | None:
        return setting(paragraph, path) or self.inherited(setting(paragraph, "pPr/pStyle"), path)

    def name(self, paragraph: Element) -> str:
        """Built-in styles are stored under their English names, whatever Word's language."""
        return (self.inherited(setting(paragraph, "pPr/pStyle"), "name") or "").lower()
