"""The contract desk: summaries, redlines and comments, returned as tracked changes."""

from agents.desks.contract.desk import work

__all__ = ["work"]
