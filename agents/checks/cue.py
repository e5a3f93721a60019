"""The wording around a figure, which says what part it plays."""

from agents.checks.figure import Figure, after, before
from agents.numbers import pattern


class Cue:
    """Words that come just before a figure, or just after it."""

    def __init__(self, leading: str = "(?!)", trailing: str = "(?!)") -> None:
        self._leading, self._trailing = pattern(f"(?:{leading})$"), pattern(trailing)

    def marks(self, figure: Figure, text: str) -> bool:
        return bool(
            self._leading.search(before(text, figure.start))
            or self._trailing.match(after(text, figure.end))
        )
