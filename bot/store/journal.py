"""The journal: every job, each event that answered it, and each post that showed one."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date

from sqlalchemy import Connection
from sqlalchemy.exc import IntegrityError

from adapters.job import Gone, Job
from adapters.thread import WITHDRAWN
from agents.events import EVENT_JSON, Event
from agents.question import Attachment, Turn
from bot.store.database import Database, now, sql, transaction
from bot.store.schedule import new_round

MAX_TURNS = 20  # read from the store; the prompt's budget usually keeps fewer
MAX_TURNS_WITH_FILES = 2


class Journal(Database):
    @transaction
    def add_job(self, db: Connection, job: Job) -> bool:
        """False if it was there already."""
        return insert_job(db, job)

    @transaction
    def job(self, db: Connection, job_id: str) -> Job | None:
        body = sql(db, "SELECT body FROM jobs WHERE id = :id", id=job_id).scalar()
        return Job.model_validate_json(body) if body else None

    @transaction
    def last_job(self, db: Connection, conversation: str) -> Job | None:
        query = """SELECT body FROM jobs WHERE conversation = :conversation AND kind = 'message'
                   ORDER BY created DESC LIMIT 1"""
        body = sql(db, query, conversation=conversation).scalar()
        return Job.model_validate_json(body) if body else None

    @transaction
    def finish(self, db: Connection, job_id: str) -> bool:
        """False if it was finished already. What it quoted of other people is dropped."""
        query = "UPDATE jobs SET finished = :now WHERE id = :id AND finished IS NULL RETURNING body"
        body = sql(db, query, id=job_id, now=time.time()).scalar()
        if body and (job := Job.model_validate_json(body)).quoted:
            bare = job.model_copy(update={"quoted": None}).model_dump_json()
            sql(db, "UPDATE jobs SET body = :body WHERE id = :id", id=job_id, body=bare)
        return bool(body)

    @transaction
    def unfinished(self, db: Connection) -> list[Job]:
        bodies = sql(db, "SELECT body FROM jobs WHERE finished IS NULL ORDER BY created").scalars()
        return [Job.model_validate_json(body) for body in bodies]

    @transaction
    def add_event(self, db: Connection, job_id: str, event: Event) -> bool:
        """False if another worker stored this key first."""
        with _unless_forgotten():
            return insert_event(db, job_id, event)

    @transaction
    def tokens_today(self, db: Connection) -> int:
        query = "SELECT tokens FROM spending WHERE day = :day"
        return int(sql(db, query, day=date.today().isoformat()).scalar() or 0)

    @transaction
    def events(self, db: Connection, job_id: str) -> dict[str, Event]:
        return {event.key: event for event in _events(db, job_id)}

    @transaction
    def history(self, db: Connection, job: Job) -> list[Turn]:
        """The conversation's turns before this job, oldest first. It notes whose words they are."""
        jobs: dict[str, Job] = {}
        for each in [job, *_before(db, job.id)]:
            # A message that moved here from a channel brings what came before it there.
            brought = _before(db, each.moved_from) if each.moved_from else []
            jobs |= {other.id: other for other in [each, *brought]}
        turns, files_wanted = [], MAX_TURNS_WITH_FILES
        for earlier in list(jobs.values())[1 : MAX_TURNS + 1]:
            _overhear(db, job.id, {earlier.user} - {job.user})
            files = _attachments(db, earlier.id) if earlier.uploads and files_wanted else []
            files_wanted -= any(not file.problem for file in files)
            turns.append(Turn(earlier.text, _events(db, earlier.id, outcome_only=True), files))
        return turns[::-1]

    @transaction
    def add_overheard(self, db: Connection, job_id: str, people: Iterable[str]) -> None:
        _overhear(db, job_id, people)

    @transaction
    def offer_answer(self, db: Connection, job_id: str, cache_key: str) -> None:
        _mark(db, job_id, cache_key)

    @transaction
    def reuse_answer(
        self, db: Connection, job_id: str, cache_key: str, copy: Callable[[Event], Event]
    ) -> dict[str, Event]:
        """Give the job the first plan and conclusion under this key, unless one was voted down.

        Both or neither, so that a crash leaves no half of an answer to be finished differently.
        """
        query = """SELECT id FROM jobs JOIN events ON job = id AND key = 'conclusion'
                   WHERE cache_key = :key AND NOT EXISTS (
                     SELECT 1 FROM jobs JOIN ratings ON job = id
                     WHERE cache_key = :key AND helpful = 0)
                   ORDER BY jobs.created LIMIT 1"""
        if not (original := sql(db, query, key=cache_key).scalar()):
            return {}
        _mark(db, job_id, cache_key)
        with _unless_forgotten():
            for event in _events(db, original, outcome_only=True):
                insert_event(db, job_id, copy(event))
        return {event.key: event for event in _events(db, job_id)}  # or another worker's

    @transaction
    def attachments(self, db: Connection, job_id: str) -> list[Attachment]:
        return _attachments(db, job_id)

    @transaction
    def add_attachments(self, db: Connection, job_id: str, files: Sequence[Attachment]) -> None:
        query = """INSERT INTO attachments VALUES (:job, :at, :name, :problem, :data)
                   ON CONFLICT DO NOTHING"""
        for at, file in enumerate(files):
            values = {"name": file.name, "problem": file.problem, "data": file.data}
            with _unless_forgotten():
                sql(db, query, job=job_id, at=at, **values)

    @transaction
    def claim_post(self, db: Connection, job_id: str, key: str) -> tuple[bool, str | None]:
        claim = "INSERT INTO posts VALUES (:job, :key, :now, NULL) ON CONFLICT DO NOTHING"
        if sql(db, claim, job=job_id, key=key, now=time.time()).rowcount:
            return True, None
        query = "SELECT message FROM posts WHERE job = :job AND key = :key"
        return False, sql(db, query, job=job_id, key=key).scalar()

    @transaction
    def record_message(self, db: Connection, job_id: str, key: str, message_id: str) -> str:
        query = """UPDATE posts SET message = coalesce(message, :message)
                   WHERE job = :job AND key = :key RETURNING message"""
        standing = sql(db, query, job=job_id, key=key, message=message_id).scalar()
        return message_id if standing is None else str(standing)

    @transaction
    def rate(self, db: Connection, job_id: str, user: str, helpful: bool, reason: str) -> None:
        """A second press with no reason keeps the first one's."""
        query = """INSERT INTO ratings VALUES (:job, :rater, :helpful, :reason)
                   ON CONFLICT (job, rater) DO UPDATE SET helpful = :helpful,
                     reason = CASE WHEN :reason = '' AND ratings.helpful = :helpful
                                   THEN ratings.reason ELSE :reason END"""
        sql(db, query, job=job_id, rater=user, helpful=int(helpful), reason=reason)

    @transaction
    def first_meeting(self, db: Connection, user: str) -> bool:
        query = "INSERT INTO welcomed VALUES (:person, :now) ON CONFLICT DO NOTHING"
        return bool(sql(db, query, person=user, now=time.time()).rowcount)


def is_withdrawn(job_id: str) -> str:
    """SQL for whether the asker has deleted the message. `job_id` names a column."""
    return f"""EXISTS (SELECT 1 FROM posts
                       WHERE job = {job_id} AND key = '{WITHDRAWN}' AND message IS NOT NULL)"""


def insert_job(db: Connection, job: Job, refused: bool = False) -> bool:
    """A terminal's job gets no lane, since its own command runs it."""
    lane = None if job.platform == "terminal" else "refusals" if refused else "questions"
    created = now(db)
    added = sql(
        db,
        """INSERT INTO jobs (id, conversation, asker, kind, created, lane, due, round, body)
           VALUES (:id, :conversation, :asker, :kind, :created, :lane, :due, :round, :body)
           ON CONFLICT DO NOTHING""",
        id=job.id,
        conversation=job.conversation,
        asker=job.user,
        kind="refused" if refused else "press" if job.press else "message",
        created=created,
        lane=lane,
        due=created if lane else None,
        round=new_round(),
        body=job.model_dump_json(),
    )
    return bool(added.rowcount)


def insert_event(db: Connection, job_id: str, event: Event) -> bool:
    query = "INSERT INTO events VALUES (:job, :key, :now, :body) ON CONFLICT DO NOTHING"
    added = sql(db, query, job=job_id, key=event.key, now=time.time(), body=event.model_dump_json())
    if tokens := sum(call.input_tokens + call.output_tokens for call in event.calls):
        query = """INSERT INTO spending VALUES (:day, :tokens)
                   ON CONFLICT (day) DO UPDATE SET tokens = spending.tokens + :tokens"""
        sql(db, query, day=date.today().isoformat(), tokens=tokens)
    return bool(added.rowcount)


@contextmanager
def _unless_forgotten() -> Iterator[None]:
    try:
        yield
    except IntegrityError:
        raise Gone("The job was deleted while it ran") from None


def _before(db: Connection, job_id: str) -> list[Job]:
    """The messages before this one in its conversation, newest first, less those deleted."""
    query = f"""SELECT earlier.body FROM jobs this JOIN jobs earlier USING (conversation)
               WHERE this.id = :id AND earlier.id != :id AND earlier.kind = 'message'
                 AND earlier.created <= this.created AND NOT {is_withdrawn("earlier.id")}
               ORDER BY earlier.created DESC LIMIT :limit"""
    bodies = sql(db, query, id=job_id, limit=MAX_TURNS).scalars()
    return [Job.model_validate_json(body) for body in bodies]


def _overhear(db: Connection, job_id: str, people: Iterable[str]) -> None:
    query = "INSERT INTO overheard VALUES (:job, :person) ON CONFLICT DO NOTHING"
    for person in sorted(people):
        with _unless_forgotten():
            sql(db, query, job=job_id, person=person)


def _mark(db: Connection, job_id: str, cache_key: str) -> None:
    sql(db, "UPDATE jobs SET cache_key = :key WHERE id = :id", id=job_id, key=cache_key)


def _events(db: Connection, job_id: str, outcome_only: bool = False) -> list[Event]:
    """The plan and the conclusion carry all that history needs, provenance included."""
    keys = "AND key IN ('plan', 'conclusion')" if outcome_only else ""
    query = f"SELECT body FROM events WHERE job = :job {keys} ORDER BY created"
    return [EVENT_JSON.validate_json(body) for body in sql(db, query, job=job_id).scalars()]


def _attachments(db: Connection, job_id: str) -> list[Attachment]:
    query = "SELECT name, data, problem FROM attachments WHERE job = :job ORDER BY position"
    return [Attachment(name, bytes(data), why) for name, data, why in sql(db, query, job=job_id)]
