"""A question in, typed events out. The names below are public; all others may change."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from agents.errors import SodanError
    from agents.events import Conclusion, Reply
    from agents.knowledge.folder import Audience
    from agents.orchestrator import answer
    from agents.question import Asker, Question, Turn

__all__ = ["Asker", "Audience", "Conclusion", "Question", "Reply", "SodanError", "Turn", "answer"]

_HOMES = {
    "Asker": "question",
    "Audience": "knowledge.folder",
    "Conclusion": "events",
    "Question": "question",
    "Reply": "events",
    "SodanError": "errors",
    "Turn": "question",
    "answer": "orchestrator",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `sodan --help` does not load the whole pipeline."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
