"""A message to be shown, in terms that every platform can draw."""

from dataclasses import dataclass
from typing import Literal

from adapters.job import Press
from agents.events import Citation, File
from agents.language import Language


@dataclass(frozen=True)
class Button:
    label: str
    press: Press


@dataclass(frozen=True)
class Post:
    """Every string here may hold a user's, a document's or a model's words, and must stay text."""

    kind: Literal["progress", "reply", "conclusion", "notice"]
    language: Language
    text: str  # in the markup of adapters.markup
    heading: str = ""
    note: str = ""  # small print
    citations: tuple[Citation, ...] = ()
    buttons: tuple[Button, ...] = ()
    generated: bool = False  # a model wrote it
    interim: bool = False  # an edit will replace it, so a busy platform may leave it out
    file: File | None = None  # a post with a file shows that alone
