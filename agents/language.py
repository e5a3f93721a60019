"""Japanese and English, as equals."""

import re
from typing import Any, Literal

from pydantic import Field, model_validator

from agents.records import Options

Language = Literal["ja", "en"]

LANGUAGE_NAMES: dict[Language, str] = {"ja": "Japanese", "en": "English"}
JAPANESE = "ぁ-ヿ㐀-鿿ｦ-ﾟ々"  # for use in a character class

_JAPANESE_RUN = re.compile(f"[{JAPANESE}]+")
_HIRAGANA_RUN = re.compile("[ぁ-ゖ]+")
_ENGLISH_WORD = re.compile(r"\b[A-Za-z][a-z]+\b", re.ASCII)


def language_of(text: str) -> Language:
    """Tell by the grammar, not the nouns: "What is 有給?" is English, "Zoom Phoneは?" is not."""
    japanese = len(_JAPANESE_RUN.findall(text)) + 3 * len(_HIRAGANA_RUN.findall(text))
    return "ja" if japanese and japanese >= len(_ENGLISH_WORD.findall(text)) else "en"


def joined(language: Language, *sentences: str) -> str:
    return ("" if language == "ja" else " ").join(filter(None, sentences))


class Phrase(Options):
    """The same words in both languages. Call it with a language and its `{blanks}`."""

    ja: str = Field(min_length=1)
    en: str = Field(min_length=1)

    @model_validator(mode="before")
    @classmethod
    def _one_text_serves_both(cls, value: Any) -> Any:
        return {"ja": value, "en": value} if isinstance(value, str) else value

    def __call__(self, language: Language, **blanks: object) -> str:
        text = self.ja if language == "ja" else self.en
        return text.format(**blanks) if blanks else text
