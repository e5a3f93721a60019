"""How each event reads as a post."""

from collections.abc import Sequence

from adapters import wording
from adapters.post import Post
from agents.events import Citation, Conclusion, Event, Plan, Reply
from agents.language import Language

_REPLY_NOTES = {
    "answered": wording.PROVISIONAL,
    "quoted": wording.QUOTATION,
    "general": wording.NOT_POLICY,
}


def post_for(event: Event) -> Post | None:
    """None for an event that shows only in the progress message."""
    language = event.language
    if isinstance(event, Reply) and event.text:
        note = _REPLY_NOTES[event.status](language)
        return Post("reply", language, event.text, event.title, note, event.citations)
    if isinstance(event, Conclusion):
        if event.status in ("clarify", "refused", "failed"):
            return Post("notice", language, event.text, citations=event.citations)
        heading = wording.CONCLUSION(language)
        return Post("conclusion", language, event.text, heading, citations=event.citations)
    return None


def progress_post(events: Sequence[Event]) -> Post:
    """Who is being consulted, who has finished and how long each took."""
    language = events[-1].language
    plan = next((event for event in events if isinstance(event, Plan)), None)
    concluded = isinstance(events[-1], Conclusion)
    if not plan or not plan.experts:
        waiting = wording.NOBODY_CONSULTED if concluded else wording.PLANNING
        return Post("progress", language, waiting(language))
    replies = {event.expert: event for event in events if isinstance(event, Reply)}
    parts = [f"{title} {_mark(replies.get(name))}" for name, title in plan.experts.items()]
    if len(replies) == len(plan.experts) and not concluded:
        parts.append(wording.CONCLUDING(language))
    return Post("progress", language, " · ".join(parts))


def source_name(citation: Citation, language: Language) -> str:
    """As in: テレワーク規程 第4条 (2025-04-01 施行)."""
    if not citation.effective:
        return citation.label
    return f"{citation.label} ({wording.EFFECTIVE(language, date=citation.effective)})"


def _mark(reply: Reply | None) -> str:
    if reply is None:
        return "…"
    if reply.status == "silent":
        return "–"
    if reply.status == "failed":
        why = wording.EXPERT_TIMED_OUT if reply.trouble == "timeout" else wording.EXPERT_FAILED
        return f"✗ {why(reply.language)}"
    return f"✓ {wording.SECONDS(reply.language, seconds=reply.seconds)}"
