"""Markdown and plain text."""

import re

from agents.knowledge.readers.document import Document, Section
from agents.knowledge.readers.text import decode

_NOT_CONTENT = re.compile(r"\A---\n.*?\n---\n|<!--.*?-->", re.DOTALL)
_HEADING = re.compile(r"^(#{1,6}) +(.+)$", re.MULTILINE)


def read_markdown(data: bytes) -> Document:
    preamble, *rest = _HEADING.split(_NOT_CONTENT.sub("", "\n".join(decode(data).splitlines())))
    title, sections = "", [Section((), preamble.strip())]
    headings: dict[int, str] = {}
    for marks, heading, text in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        if marks == "#" and not title:
            title = heading.strip()
        else:
            headings = {level: h for level, h in headings.items() if level < len(marks)}
            headings[len(marks)] = heading.strip()
        sections.append(Section(tuple(headings.values()), text.strip()))
    return Document(title, tuple(section for section in sections if section.text))
