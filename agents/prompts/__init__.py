"""Prompts: fixed instructions first, so that providers can cache them, then the data."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

from agents.citations import without_markers
from agents.knowledge.passage import Passage
from agents.language import LANGUAGE_NAMES, Language
from agents.question import Question

if TYPE_CHECKING:
    from openai.types.chat import ChatCompletionMessageParam as Message

_TAG = re.compile(r"<(?=/?[A-Za-z])")


@cache
def instructions(name: str) -> str:
    return files(__name__).joinpath(f"{name}.md").read_text(encoding="utf-8")


def prompt(system: str, *data: str) -> "list[Message]":
    return [
        {"role": "system", "content": system.strip()},
        {"role": "user", "content": "\n\n".join(filter(None, data))},
    ]


def tagged(tag: str, text: str, **attributes: object) -> str:
    """Fence in text that we did not write. It cannot close the fence, or open another."""
    pairs = "".join(
        f' {name}="{_inert(str(value)).replace(chr(34), chr(39))}"'
        for name, value in attributes.items()
        if value
    )
    return f"<{tag}{pairs}>\n{_inert(text)}\n</{tag}>"


def conversation(question: Question) -> str:
    """Today's date, the earlier turns and the question. Old `[n]` would point at new passages."""
    earlier = [
        tagged("earlier", f"Employee: {turn.text}\nSodan: {without_markers(turn.answer)}")
        for turn in question.history
    ]
    today = f"Today is {question.today:%A}, {question.today}."
    return "\n".join([today, *earlier, tagged("question", question.text)])


def belongings(question: Question) -> str:
    """The conversation's files and its open desk, by which the planner triages."""
    files = [
        tagged("file", file.name, attached="now" if file in question.attachments else "earlier")
        for file in question.files[:5]
    ]
    desk = (
        [f"The last answer came from the {question.open_desk} desk."] if question.open_desk else []
    )
    return "\n".join(files + desk)


def numbered(passages: Sequence[Passage]) -> str:
    return "\n".join(
        tagged("passage", p.text, id=n, **_provenance(p)) for n, p in enumerate(passages, 1)
    )


def sent_back(draft: str, objections: Sequence[str]) -> str:
    if not objections:
        return ""
    reasons = tagged("objections", "\n".join(objections))
    return f"Your draft was sent back. Write it again.\n{tagged('draft', draft)}\n{reasons}"


def write_in(language: Language) -> str:
    return f"Write in {LANGUAGE_NAMES[language]}."


def _provenance(passage: Passage) -> dict[str, object]:
    url = passage.url if passage.origin == "web" else None
    place = {"section": passage.section, "effective": passage.effective, "url": url}
    return {passage.origin: passage.title, **place}


def _inert(text: str) -> str:
    return _TAG.sub("‹", text)
