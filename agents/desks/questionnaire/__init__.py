"""The questionnaire desk: a customer's questions, answered from what customers may be told."""

from agents.desks.questionnaire.desk import work

__all__ = ["work"]
