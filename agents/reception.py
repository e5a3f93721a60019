"""Messages that are settled at the door, with no expert and no desk."""

from collections.abc import Iterable
from typing import Any

from agents import wording
from agents.courtesies import courtesy_in, letters_of
from agents.desks.text import literal
from agents.events import Conclusion, Event, Notice, Plan, Status
from agents.language import Language
from agents.question import Question
from agents.team import Team


def settled_at_once(question: Question, team: Team, done: Iterable[Event]) -> Conclusion | None:
    limits = team.limits
    may_be_a_paste = team.models.available and len(question.text) <= limits.paste_chars
    if len(question.text) > limits.question_chars and not may_be_a_paste:
        return _too_long(question.language, team)
    visible = {folder.name for folder in team.folders_open_to(question.audience)}
    if not all(_still_valid(event, visible, team) for event in done):
        return ended(question.language, "refused", wording.ACCESS_CHANGED(question.language))
    return None if question.attachments else _courtesy(question)


def settled_by_plan(question: Question, plan: Plan, team: Team) -> Conclusion | None:
    language = plan.language
    if (plan.desk or plan.personal) and not question.audience.private:
        return ended(language, "clarify", wording.MOVED(language), moved=True)
    if plan.desk:
        return None
    if plan.clarify:
        return ended(language, "clarify", plan.clarify)
    if any(file.pasted for file in question.attachments):
        return _too_long(language, team)
    if not question.text.strip():
        return ended(language, "clarify", wording.NO_DESK(language))
    return None


def unread_files(question: Question, plan: Plan) -> Notice | None:
    """No attachment is ignored in silence."""
    language, lines = plan.language, []
    for file in question.attachments:
        name = literal(file.name)
        if file.problem:
            lines.append(wording.UNREADABLE(language, name=name, cause=file.problem))
        elif not (plan.desk or plan.clarify or file.pasted):
            lines.append(wording.UNUSED(language, name=name))
    return Notice(key="unread", language=language, text="\n".join(lines)) if lines else None


def ended(language: Language, status: Status, text: str, **fields: Any) -> Conclusion:
    return Conclusion(key="conclusion", language=language, status=status, text=text, **fields)


def _too_long(language: Language, team: Team) -> Conclusion:
    return ended(language, "refused", wording.TOO_LONG(language, limit=team.limits.question_chars))


def _still_valid(event: Event, visible: set[str], team: Team) -> bool:
    """Groups and settings can change between a crash and the resumed answer."""
    experts = event.experts.keys() if isinstance(event, Plan) else set()
    return event.folders <= visible and experts <= team.experts.keys()


def _courtesy(question: Question) -> Conclusion | None:
    if not (courtesy := courtesy_in(question.text)):
        return None
    phrase = {"help": wording.HELP, "reset": wording.RESET, "thanks": wording.THANKS}[courtesy]
    # With no words to tell the language by, speak both.
    unknown = courtesy == "help" and not (letters_of(question.text) or question.history)
    text = f"{phrase.ja}\n\n{phrase.en}" if unknown else phrase(question.language)
    return ended(question.language, "clarify", text, courtesy=courtesy)
