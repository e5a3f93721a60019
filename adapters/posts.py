"""How each event reads as a post."""

from collections.abc import Sequence

from adapters import wording
from adapters.post import Post
from agents.events import Citation, Conclusion, Event, Notice, Plan, Reply, Step
from agents.language import Language

_REPLY_NOTES = {
    "answered": wording.PROVISIONAL,
    "quoted": wording.QUOTATION,
    "general": wording.NOT_POLICY,
    "corrected": wording.CORRECTED,
}
_BY_A_MODEL = ("answered", "general")


def post_for(event: Event) -> Post | None:
    """None for an event that shows only in the progress message."""
    language = event.language
    if isinstance(event, Reply) and event.text:
        note, generated = _REPLY_NOTES[event.status](language), event.status in _BY_A_MODEL
        return Post(
            "reply", language, event.text, event.title, note, event.citations, generated=generated
        )
    if isinstance(event, Notice):
        return Post("notice", language, event.text)
    return conclusion_post(event) if isinstance(event, Conclusion) else None


def conclusion_post(event: Conclusion) -> Post:
    language = event.language
    if event.status in ("clarify", "refused", "failed"):
        return Post("notice", language, event.text, citations=event.citations)
    heading = wording.DESKS[event.desk.desk] if event.desk else wording.CONCLUSION
    return Post(
        "conclusion",
        language,
        event.text,
        heading(language),
        citations=event.citations,
        generated=event.status in _BY_A_MODEL,
    )


def progress_post(events: Sequence[Event]) -> Post:
    last = events[-1]
    return Post(
        "progress", last.language, _progress(events), interim=not isinstance(last, Conclusion)
    )


def _progress(events: Sequence[Event]) -> str:
    """Who is being consulted, who has finished and how long each took."""
    language, concluded = events[-1].language, isinstance(events[-1], Conclusion)
    plan = next((event for event in events if isinstance(event, Plan)), None)
    replies = {event.expert: event for event in events if isinstance(event, Reply)}
    if plan and plan.desk and not replies:
        return f"{wording.DESKS[plan.desk](language)} {'✓' if concluded else _steps(events)}"
    if concluded and not replies:
        return wording.NOBODY_CONSULTED(language)
    if not plan or not plan.experts or plan.clarify:
        return wording.PLANNING(language)
    parts = [f"{title} {_mark(replies.get(name))}" for name, title in plan.experts.items()]
    if len(replies) == len(plan.experts) and not concluded:
        parts.append(wording.CONCLUDING(language))
    return " · ".join(parts)


def _steps(events: Sequence[Event]) -> str:
    steps = [event for event in events if isinstance(event, Step) and event.total]
    if not steps:
        return "…"
    kind = steps[-1].key.rpartition(":")[0]
    return f"{sum(step.key.rpartition(':')[0] == kind for step in steps)}/{steps[-1].total} …"


def source_name(citation: Citation, language: Language) -> str:
    """As in: テレワーク規程 第4条 · 2025-04-01 施行."""
    if not citation.effective:
        return citation.label
    return f"{citation.label} · {wording.EFFECTIVE(language, date=citation.effective)}"


def _mark(reply: Reply | None) -> str:
    if reply is None:
        return "…"
    if reply.status == "silent":
        return f"– {wording.EXPERT_SILENT(reply.language)}"
    if reply.status == "failed":
        why = wording.EXPERT_TIMED_OUT if reply.trouble == "timeout" else wording.EXPERT_FAILED
        return f"✗ {why(reply.language)}"
    return f"✓ {wording.SECONDS(reply.language, seconds=reply.seconds)}"
