"""What an evaluation found. Its fields are the output of `--json`."""

from collections.abc import Iterable, Sequence
from statistics import median
from typing import Self, get_args

from agents.events import ModelCall, Status, Trouble
from agents.records import Record
from bot.evaluation.grading import Judge, Outcome

SAID_CHARS = 600

_METHODS: dict[Judge, str] = {
    "model": "A model judged each answer against the expected one.",
    "quotations": "Quote mode: with no model set, an answer is right if its quotations hold the "
    "evidence or the expected answer word for word.",
}


class Tokens(Record):
    input: int
    output: int

    @classmethod
    def of(cls, calls: Iterable[ModelCall]) -> Self:
        return cls.total([cls(input=c.input_tokens, output=c.output_tokens) for c in calls])

    @classmethod
    def total(cls, parts: Sequence[Self]) -> Self:
        return cls(input=sum(p.input for p in parts), output=sum(p.output for p in parts))

    def __str__(self) -> str:
        return f"{self.input:,} in, {self.output:,} out"


class Share(Record):
    count: int
    total: int

    @classmethod
    def of(cls, marks: Iterable[bool | None]) -> Self:
        """None is a question that does not say enough to be measured."""
        measured = [mark for mark in marks if mark is not None]
        return cls(count=sum(measured), total=len(measured))

    def __str__(self) -> str:
        if not self.total:
            return "not measured"
        return f"{self.count} of {self.total} ({self.count / self.total:.1%})"


class Result(Record):
    id: str
    question: str
    expected: tuple[str, ...]  # none means that it should be declined
    outcome: Outcome
    reason: str
    status: Status
    trouble: Trouble | None
    said: str
    experts: list[str]
    routed: bool | None
    evidence_found: bool | None
    seconds: float
    tokens: Tokens
    grader_tokens: Tokens

    def as_text(self) -> str:
        why = [self.reason]
        if self.routed is False:
            why.append("No expert who holds the document was consulted.")
        elif self.evidence_found is not None:
            why.append(f"The search {'found' if self.evidence_found else 'missed'} the evidence.")
        lines = {
            "Expected": " / ".join(self.expected) or "(decline)",
            "Said": self.said,
            "Why": " ".join(why),
        }
        heading = one_line(f"{self.outcome.upper()} {self.id}: {self.question}")
        return "\n".join([heading, *(f"  {k:<9}{one_line(v)}" for k, v in lines.items())])


class Report(Record):
    passed: bool
    score: float
    threshold: float
    judged_by: Judge
    outcomes: dict[Outcome, int]
    answerable: Share
    unanswerable: Share
    routing: Share
    evidence: Share
    seconds: float
    tokens: Tokens
    grader_tokens: Tokens
    results: Sequence[Result]

    @classmethod
    def of(cls, results: Sequence[Result], judge: Judge, threshold: float, seconds: float) -> Self:
        outcomes = {o: sum(r.outcome == o for r in results) for o in get_args(Outcome)}
        score = outcomes["right"] / len(results)
        return cls(
            passed=score >= threshold,
            score=score,
            threshold=threshold,
            judged_by=judge,
            outcomes=outcomes,
            answerable=Share.of(r.outcome == "right" for r in results if r.expected),
            unanswerable=Share.of(r.outcome == "right" for r in results if not r.expected),
            routing=Share.of(r.routed for r in results),
            evidence=Share.of(r.evidence_found for r in results),
            seconds=round(seconds, 3),
            tokens=Tokens.total([r.tokens for r in results]),
            grader_tokens=Tokens.total([r.grader_tokens for r in results]),
            results=results,
        )

    def as_text(self) -> str:
        """The failures first, so that the figures are what stays on the screen."""
        failures = [result.as_text() for result in self.results if result.outcome != "right"]
        figures = "\n".join(f"{name:<18}{value}" for name, value in self._figures().items())
        verdict = (
            f"{'Passed' if self.passed else 'Not passed'}: {self.score:.1%} right, "
            f"against a threshold of {self.threshold:.1%}."
        )
        return "\n\n".join([*failures, figures, f"{_METHODS[self.judged_by]}\n{verdict}"])

    def _figures(self) -> dict[str, object]:
        times = [result.seconds for result in self.results]
        figures: dict[str, object] = {
            "Answers": ", ".join(f"{count} {name}" for name, count in self.outcomes.items()),
            "Rightly answered": self.answerable,
            "Rightly declined": self.unanswerable,
            "Routing": self.routing,
            "Evidence found": self.evidence,
            "Time": f"{self.seconds:.1f} s; an answer took {median(times):.1f} s at the median, "
            f"{max(times):.1f} s at most",
            "Tokens": f"{self.tokens}; grading {self.grader_tokens}",
        }
        if self.judged_by == "model":
            figures["Only quotations"] = Share.of(r.status == "quoted" for r in self.results)
        return figures


def one_line(text: str, limit: int = SAID_CHARS) -> str:
    """Without control characters, so that a document or a question cannot drive the terminal."""
    line = "".join(filter(str.isprintable, " ".join(text.split())))
    return line if len(line) <= limit else f"{line[:limit]}…"
