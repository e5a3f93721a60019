"""What every reader makes of a file."""

from dataclasses import dataclass

from agents.errors import SodanError
from agents.language import Language

DAMAGED_JA = "壊れているか、拡張子と中身が合っていません。開いて保存し直してください。"
ENCRYPTED_JA = "パスワードか秘密度ラベルで保護されています。保護を外したコピーを送ってください。"
NO_TEXT_JA = (
    "読み取れる文字がありません。スキャンや画像なら、元のファイルかOCR済みのものが必要です。"
)


class Unreadable(SodanError):
    """A file that cannot be read. The message gives the cause and what to do, without its name."""

    def __init__(self, message: str, ja: str = "") -> None:
        super().__init__(message)
        self._ja = ja

    def cause(self, language: Language) -> str:
        """For a chat. What an employee is likely to meet is given in Japanese too."""
        return self._ja if language == "ja" and self._ja else str(self)


@dataclass(frozen=True)
class Section:
    """The text under one heading, on one page.

    Each line of the text is a paragraph, a list item (indented by its depth) or a table row. A
    table is written as in Markdown: `| a | b |`, then `| --- | --- |` if that row was a header.
    """

    headings: tuple[str, ...]  # outermost first, without the document's title
    text: str
    page: int | None = None


@dataclass(frozen=True)
class Document:
    title: str
    sections: tuple[Section, ...]
    warnings: tuple[str, ...] = ()  # parts that could not be read, such as a scanned page
