from agents.errors import SodanError


class Mistake(SodanError):
    """A mistake that `init` and `doctor` can tell in either language."""

    def __init__(self, *, ja: str, en: str) -> None:
        super().__init__(en)
        self.ja, self.en = ja, en

    def told_in(self, language: str) -> str:
        return self.ja if language == "ja" else self.en
