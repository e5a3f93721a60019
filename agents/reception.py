"""Messages that are settled at the door, with no model and no search."""

import re
import unicodedata
from collections.abc import Iterable

from agents import wording
from agents.events import Conclusion, Courtesy, Event, Plan
from agents.language import Phrase
from agents.question import Question
from agents.team import Team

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
_EMOJI = re.compile(r":[a-z+-][\w+-]{0,40}:|[\U0001f300-\U0001faff\u2600-\u27bf]")


def settled_at_once(question: Question, team: Team, done: Iterable[Event]) -> Conclusion | None:
    language, limit = question.language, team.limits.question_chars
    if len(question.text) > limit:
        text = wording.TOO_LONG(language, limit=limit)
        return Conclusion(key="conclusion", language=language, status="refused", text=text)
    visible = {folder.name for folder in team.folders_open_to(question.audience)}
    if not all(_still_valid(event, visible, team) for event in done):
        text = wording.ACCESS_CHANGED(language)
        return Conclusion(key="conclusion", language=language, status="refused", text=text)
    return _courtesy(question)


def _still_valid(event: Event, visible: set[str], team: Team) -> bool:
    """Groups and settings can change between a crash and the resumed answer."""
    experts = event.experts.keys() if isinstance(event, Plan) else set()
    return event.folders <= visible and experts <= team.experts.keys()


def _courtesy(question: Question) -> Conclusion | None:
    text, emoji = _EMOJI.subn("", unicodedata.normalize("NFKC", question.text).casefold())
    letters = re.sub(r"[\W_]", "", text) or ("thanks" if emoji else "")
    for courtesy, (pattern, phrase) in _COURTESIES.items():
        if re.fullmatch(pattern, letters):
            # With no words to tell the language by, speak both.
            unknown = not letters and not question.history
            return Conclusion(
                key="conclusion",
                language=question.language,
                status="clarify",
                text=f"{phrase.ja}\n\n{phrase.en}" if unknown else phrase(question.language),
                courtesy=courtesy,
            )
    return None
