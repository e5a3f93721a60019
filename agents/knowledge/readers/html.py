"""HTML, whether saved from a site or made from Markdown."""

import re
from itertools import count

from lxml import etree

from agents.knowledge.readers.decoding import decode
from agents.knowledge.readers.document import Document, Unreadable
from agents.knowledge.readers.html_tables import grid, is_layout, whole_number
from agents.knowledge.readers.numerals import numeral
from agents.knowledge.readers.outline import Outline, tidy
from agents.knowledge.readers.rules import rule_heading

Element = etree._Element

MAX_DEPTH = 250
HEADINGS = {f"h{level}": level for level in range(1, 7)}
SUMMARY_LEVEL = 7  # a fold's summary heads what is folded, below any real heading
BLOCKS = frozenset(
    "address article aside blockquote body br caption center dd details div dl dt fieldset "
    "figcaption figure footer form header hr legend li main ol p pre section summary table tbody "
    "td tfoot th thead tr ul".split()
) | frozenset(HEADINGS)
NOT_CONTENT = frozenset(
    "audio canvas del head iframe nav noscript object rp rt s script select strike style svg "
    "template title video".split()
)
_FURNITURE = {"navigation", "banner", "contentinfo", "search"}
_HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|mso-hide\s*:\s*all", re.I)
_NUMERALS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_LINKABLE = re.compile(r"(?:https?|mailto|tel):|[^:]*(?:[/?#]|$)", re.I)
_SOURCE_BREAK = re.compile(r"(?<=[^\x00-\u2fff])\n[ \t]*(?=[^\x00-\u2fff])")  # within Japanese


def read_html(data: bytes) -> Document:
    return html_document(decode(data), Outline())


def html_document(markup: str, outline: Outline, title: str = "") -> Document:
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    root = etree.fromstring(markup.encode(errors="replace"), parser)
    if root is None:
        return outline.document(title)
    if root.find(".//main") is not None:
        for frame in root.iter("header", "footer"):
            if _belongs_to_the_site(frame):
                frame.set("hidden", "")
    page = _Page(outline)
    page.walk(root)
    page.end_line()
    return outline.document(title or page.title or root.findtext("head/title") or "")


class _Page:
    """Walks the elements in order, gathering text until a block ends the line."""

    def __init__(self, outline: Outline) -> None:
        self.title = ""
        self._outline = outline
        self._text: list[str] = []
        self._marker = ""  # of the item whose first line is yet to come
        self._lists = 0
        self._depth = 0
        self._inline = False
        self._headed = False

    def walk(self, element: Element) -> None:
        if not _is_content(element):
            return
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise Unreadable(f"Its tags nest more than {MAX_DEPTH} deep. Close them, or use a PDF.")
        if element.tag in BLOCKS:
            self.end_line()
            self._block(element)
            self.end_line()
        elif element.tag == "a" and not any(e.tag in BLOCKS for e in element.iterdescendants()):
            self._text.append(_link(self._flat(element), element.get("href", "").strip()))
        else:
            # Run together, 10<sup>2</sup> would read as 102.
            self._text.append(
                "^" if element.tag == "sup" and (element.text or "").isdigit() else ""
            )
            self._children(element)
        self._depth -= 1

    def end_line(self) -> None:
        if self._inline:
            self._text.append(" \n")
            return
        text, self._text = tidy(_SOURCE_BREAK.sub("", "".join(self._text))), []
        if not text:
            return
        if self._lists:
            self._outline.item(text, self._marker, self._lists - bool(self._marker))
        else:
            self._outline.paragraph(text)
        self._marker = ""

    def _block(self, element: Element) -> None:
        tag = element.tag
        if tag in ("ul", "ol"):
            self._list(element)
        elif self._inline:
            self._children(element)
        elif tag in HEADINGS:
            self._heading(HEADINGS[tag], _unlinked(self._flat(element)))
        elif tag == "summary" and not self._lists:
            self._outline.heading(SUMMARY_LEVEL, _unlinked(self._flat(element)))
        elif tag == "table" and not is_layout(element):
            for caption in element.iterchildren("caption"):
                self.walk(caption)
            self._outline.table(*grid(element, self._flat, _is_content))
        elif tag == "pre":
            for line in self._flat(element).splitlines():
                self._text.append(line)
                self.end_line()
        else:
            self._children(element)
            if tag == "details" and not self._lists:
                self.end_line()
                self._outline.end(SUMMARY_LEVEL)

    def _heading(self, level: int, text: str) -> None:
        if level == 1 and not self._headed and not rule_heading(tidy(text)):
            self.title = text
        self._headed = self._headed or bool(text.strip())
        self._outline.heading(level, text)

    def _list(self, element: Element) -> None:
        numbers = count(whole_number(element.get("start"), 1))
        self._lists += 1
        self._add(element.text)
        for child in element:
            if child.tag == "li" and _is_content(child):
                numbers = count(whole_number(child.get("value"), next(numbers)))
                marker = _marker(element, next(numbers))
                if self._inline:
                    self._text.append(f" {marker} ")
                else:
                    self.end_line()
                    self._marker = marker
            self.walk(child)
            self._add(child.tail)
        self.end_line()
        self._lists -= 1

    def _children(self, element: Element) -> None:
        self._add(element.text)
        for child in element:
            self.walk(child)
            self._add(child.tail)

    def _add(self, text: str | None) -> None:
        if text:
            self._text.append(text)

    def _flat(self, element: Element) -> str:
        """All the text within, for a heading, a cell or a link."""
        outer, inline = self._text, self._inline
        self._text, self._inline = [], True
        self._children(element)
        text = "".join(self._text)
        self._text, self._inline = outer, inline
        return text if element.tag == "pre" else _SOURCE_BREAK.sub("", text)


def _is_content(element: Element) -> bool:
    if element.tag in NOT_CONTENT or not isinstance(element.tag, str):
        return False
    return not (
        element.get("hidden") not in (None, "until-found")
        or element.get("role") in _FURNITURE
        or _HIDING.search(element.get("style", ""))
    )


def _belongs_to_the_site(frame: Element) -> bool:
    within = next(frame.iterancestors("main", "article", "section"), None)
    return within is None and frame.find(".//h1") is None


def _link(label: str, target: str) -> str:
    words = tidy(label)
    if not words or not target or target == "#" or not _LINKABLE.match(target):
        return label
    if words in (target, target.partition(":")[2]):
        return label
    target = target.translate({ord(c): f"%{ord(c):02X}" for c in " ()|"})
    before, after = " " * label[0].isspace(), " " * label[-1].isspace()
    return f"{before}[{words}]({target}){after}"


def _unlinked(text: str) -> str:
    """A heading is cited by its words alone, without a permalink's sign."""
    return re.sub(r"\[(?:[#¶🔗]|([^\[\]]*))\]\([^\s()]*\)", r"\1", text)


def _marker(of_list: Element, number: int) -> str:
    if of_list.tag == "ul":
        return "-"
    style = _NUMERALS.get(of_list.get("type", "1"), "decimal")
    return f"{numeral(number, style)}."
