"""What every reader fills, in reading order, to make a Document."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import groupby, takewhile

from agents.knowledge.readers.document import Document, Section
from agents.knowledge.readers.rules import CAPTION, Rank, RuleHeading, rule_heading
from agents.knowledge.readers.tables import table_lines

LINES_ABOVE_TITLE = 3  # a document number, a date, the company's name
TITLE_LEVELS = 3

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u2060\ufeff\ud800-\udfff]")
_SPACES = re.compile(r"\s{2,}|[^\S　]")


def tidy(text: str) -> str:
    """One line, with its kana composed and nothing invisible."""
    return _SPACES.sub(" ", unicodedata.normalize("NFC", _INVISIBLE.sub("", text))).strip()


@dataclass(eq=False)
class _Heading:
    text: str
    level: int | None  # from its style
    rank: Rank | None  # from its wording
    page: int | None
    used: bool = False

    def closes(self, other: "_Heading") -> bool:
        if self.level is not None and other.level is not None:
            return self.level <= other.level
        if self.rank and other.rank:
            return self.rank <= other.rank
        return self.level is not None


@dataclass(frozen=True)
class _Line:
    headings: tuple[_Heading, ...]
    page: int | None
    text: str


class Outline:
    def __init__(self) -> None:
        self.page: int | None = None
        self._headings: list[_Heading] = []
        self._open: tuple[_Heading, ...] = ()
        self._lines: list[_Line] = []
        self._warnings: list[str] = []
        self._caption = ""  # the last line, if it may be the （見出し） of an article to come

    def heading(self, level: int, text: str) -> None:
        text = tidy(text)
        if rule := rule_heading(text):
            self._rule(rule, level)
        elif text:
            self._begin(_Heading(text, level, None, self.page))

    def end(self, level: int) -> None:
        """Return to the heading above this level, as when a fold in a web page ends."""
        deeper = (at for at, heading in enumerate(self._open) if (heading.level or 0) >= level)
        self._close(next(deeper, len(self._open)))

    def paragraph(self, text: str) -> None:
        """Each line of the text is a paragraph, or a heading if it is worded as one."""
        for line in filter(None, map(tidy, text.splitlines())):
            self._prose(line)

    def item(self, text: str, marker: str = "-", depth: int = 0) -> None:
        if rule_heading(marker := tidy(marker)):  # Word numbers articles as a list
            self.paragraph(f"{marker}{'' if CAPTION.match(text) else ' '}{text}")
        elif text := tidy(text):
            self._add("  " * depth + f"{marker} {text}".lstrip())

    def table(self, rows: list[list[str]], header: bool | None = None) -> None:
        """`header` says whether the first row is one; None leaves it to be judged."""
        lines = table_lines([[tidy(cell) for cell in row] for row in rows], header)
        if lines and self._lines and self._lines[-1].text[:1] == lines[0][0] == "|":
            self._add("")  # or two tables would read as one
        for line in lines:
            self._add(line)

    def warn(self, text: str) -> None:
        self._warnings.append(text)

    def document(self, title: str = "") -> Document:
        """With no title given, the first heading is the title if it stands above all the others."""
        first = self._headings[0] if self._headings else None
        title = tidy(title) or (first.text if first and self._is_title(first) else "")
        as_title = first if first and first.text == title else None
        self._close(0)
        sections = []
        for (headings, page), lines in groupby(self._lines, lambda x: (x.headings, x.page)):
            names = tuple(heading.text for heading in headings if heading is not as_title)
            if text := "\n".join(line.text for line in lines).strip("\n"):
                sections.append(Section(names, text, page))
        return Document(title, tuple(sections), tuple(dict.fromkeys(self._warnings)))

    def _is_title(self, first: _Heading) -> bool:
        others = [heading for heading in self._headings[1:] if not heading.rank]
        above = sum(1 for _ in takewhile(lambda line: not line.headings, self._lines))
        if first.rank or above > LINES_ABOVE_TITLE or (first.level or 0) > TITLE_LEVELS:
            return False
        return not any(heading.closes(first) for heading in others)

    def _prose(self, line: str) -> None:
        if rule := rule_heading(line):
            self._rule(rule)
        else:
            self._add(line)
            self._caption = line if CAPTION.fullmatch(line) else ""

    def _rule(self, rule: RuleHeading, level: int | None = None) -> None:
        caption, text = rule.caption, rule.text
        bare = rule.rank == Rank.ARTICLE and not CAPTION.search(caption)
        if bare and (above := self._take_caption()):
            caption, text = above, text or caption.strip()
        self._begin(_Heading(rule.number + caption, level, rule.rank, self.page))
        if text:
            self._add(text)

    def _take_caption(self) -> str:
        if self._caption:
            return self._lines.pop().text
        if self._open and not (last := self._open[-1]).used and CAPTION.fullmatch(last.text):
            self._open = self._open[:-1]
            return self._headings.pop().text
        return ""

    def _begin(self, heading: _Heading) -> None:
        closed = (at for at, other in enumerate(self._open) if heading.closes(other))
        self._close(next(closed, len(self._open)))
        if self._open:
            self._open[-1].used = True
        self._open += (heading,)
        self._headings.append(heading)

    def _close(self, keep: int) -> None:
        """A heading with nothing under it stays as text: it may be all that a slide says."""
        if len(self._open) > keep and not (last := self._open[-1]).used:
            self._lines.append(_Line(self._open[:-1], last.page, last.text))
        self._caption = ""
        self._open = self._open[:keep]

    def _add(self, text: str) -> None:
        if self._open and text:
            self._open[-1].used = True
        self._lines.append(_Line(self._open, self.page, text))
        self._caption = ""
