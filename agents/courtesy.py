"""Messages that are not questions, and need no model."""

import re
import unicodedata

from agents import wording
from agents.events import Conclusion, Courtesy
from agents.language import Phrase
from agents.question import Question

_COURTESIES: dict[Courtesy, tuple[str, Phrase]] = {
    "help": (r"|help|ヘルプ|使い方|hi|hello|こんにちは", wording.HELP),
    "reset": (r"reset|リセット", wording.RESET),
    "thanks": (
        r"((ok(ay)?|great|perfect|gotit|many|thanks?(you)?|thx|(so|very)much|alot|understood)"
        r"|(どうも|ありがとう?|有難う|助かりま(した|す)|なるほど|ございま(す|した))"
        r"|(了解|承知|わかりま|分かりま)(です|(いた)?しました|した)?){1,6}",
        wording.THANKS,
    ),
}


def courtesy_for(question: Question) -> Conclusion | None:
    text = unicodedata.normalize("NFKC", question.text).casefold()
    letters = re.sub(r":[a-z_+-][\w+-]*:|[\W_]", "", text)  # Slack spells emoji as :name:
    for courtesy, (pattern, phrase) in _COURTESIES.items():
        if re.fullmatch(pattern, letters):
            language = question.language
            # With no words to tell the language by, speak both.
            unknown = not letters and not question.history
            return Conclusion(
                key="conclusion",
                language=language,
                status="clarify",
                text=f"{phrase.ja}\n\n{phrase.en}" if unknown else phrase(language),
                courtesy=courtesy,
            )
    return None
