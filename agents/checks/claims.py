"""Checks that code can make without a model."""

from collections.abc import Sequence

from agents.citations import cited_numbers
from agents.knowledge.passage import Passage
from agents.question import Question


def faults_in(
    text: str, passages: Sequence[Passage], question: Question, max_length: int
) -> list[str]:
    """Why this text about the company cannot be shown, in words that its writer can act on."""
    cited = cited_numbers(text)
    faults = [f"There is no passage [{n}]." for n in cited if not 1 <= n <= len(passages)]
    if not cited:
        faults.append("It cites no passage.")
    if len(text) > max_length:
        faults.append(f"It is longer than {max_length} characters.")
    return faults
