"""Reading the journal, a few jobs at a time, so that a running server is never held up."""

from collections import defaultdict
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from functools import partial

from sqlalchemy import Connection

from adapters.job import Job
from agents.events import Conclusion, ModelCall, Plan
from agents.records import Record
from bot.store.database import Database, sql
from bot.store.journal import is_withdrawn

PAGE = 200  # jobs

_JOBS = f"""SELECT id, created, body, {is_withdrawn("jobs.id")} FROM jobs
           WHERE kind = 'message' AND finished IS NOT NULL AND (created, id) > (:created, :id)
           ORDER BY created, id LIMIT :page"""
_OF_THE_PAGE = """JOIN jobs ON job = id
                  WHERE jobs.created BETWEEN :first AND :last"""
_EVENTS = f"""SELECT job, key, events.created, events.body FROM events {_OF_THE_PAGE}
              AND substr(key, 1, 5) != 'file:'"""
_RATINGS = f"SELECT job, helpful FROM ratings {_OF_THE_PAGE}"


class _Stage(Record):
    """All that is needed of most events. Their passages would take long to build."""

    folders: frozenset[str] = frozenset()
    calls: tuple[ModelCall, ...] = ()


@dataclass
class Exchange:
    """A message and what became of it, with nothing yet held back."""

    job: Job
    asked: float
    withdrawn: bool  # its asker has deleted it
    plan: Plan | None = None
    conclusion: Conclusion | None = None
    seconds: float | None = None  # until the conclusion, time in the queue included
    folders: set[str] = field(default_factory=set)
    calls: list[ModelCall] = field(default_factory=list)
    ratings: list[bool] = field(default_factory=list)

    def add(self, key: str, created: float, body: str) -> None:
        stage: Plan | Conclusion | _Stage
        if key == "plan":
            stage = self.plan = Plan.model_validate_json(body)
        elif key == "conclusion":
            stage = self.conclusion = Conclusion.model_validate_json(body)
            self.seconds = max(created - self.asked, 0)  # replicas' clocks differ
            self.folders |= {c.folder for c in stage.citations if c.origin == "document"}
        else:
            stage = _Stage.model_validate_json(body)
        self.folders |= stage.folders
        self.calls += stage.calls


@dataclass
class _Page:
    jobs: list[tuple[str, float, str, bool]]
    events: dict[str, list[tuple[str, float, str]]]
    ratings: dict[str, list[bool]]


async def exchanges(database: Database, since: float) -> AsyncIterator[Exchange]:
    """Every finished message, oldest first."""
    after = (since, "")
    while (page := await database.transact(partial(_page, after=after))).jobs:
        for job_id, created, body, withdrawn in page.jobs:
            exchange = Exchange(Job.model_validate_json(body), created, bool(withdrawn))
            exchange.ratings = page.ratings[job_id]
            for event in page.events[job_id]:
                exchange.add(*event)
            yield exchange
            after = (created, job_id)


def _page(db: Connection, after: tuple[float, str]) -> _Page:
    jobs = sql(db, _JOBS, created=after[0], id=after[1], page=PAGE).all()
    page = _Page(jobs, defaultdict(list), defaultdict(list))
    if jobs:
        span = {"first": jobs[0].created, "last": jobs[-1].created}
        for job, key, created, body in sql(db, _EVENTS, **span):
            page.events[job].append((key, created, body))
        for job, helpful in sql(db, _RATINGS, **span):
            page.ratings[job].append(bool(helpful))
    return page
