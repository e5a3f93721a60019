"""The journal: every job, each event that answered it, and each post that showed one."""

import time

from sqlalchemy import Connection

from adapters.job import Job
from agents.events import EVENT_JSON, Event
from agents.question import Turn
from bot.store.database import Database, sql, transaction

MAX_TURNS = 20  # read from the store; the prompt's budget usually keeps fewer


class Journal(Database):
    @transaction
    def add_job(self, db: Connection, job: Job) -> bool:
        """False if it was there already."""
        added = sql(
            db,
            """INSERT INTO jobs (id, conversation, asker, created, body)
               VALUES (:id, :conversation, :asker, :now, :body) ON CONFLICT DO NOTHING""",
            id=job.id,
            conversation=job.conversation,
            asker=job.user,
            now=time.time(),
            body=job.model_dump_json(),
        )
        return bool(added.rowcount)

    @transaction
    def job(self, db: Connection, job_id: str) -> Job:
        body = sql(db, "SELECT body FROM jobs WHERE id = :id", id=job_id).scalar_one()
        return Job.model_validate_json(body)

    @transaction
    def finish(self, db: Connection, job_id: str) -> None:
        sql(db, "UPDATE jobs SET finished = :now WHERE id = :id", id=job_id, now=time.time())

    @transaction
    def unfinished(self, db: Connection) -> list[Job]:
        bodies = sql(db, "SELECT body FROM jobs WHERE finished IS NULL ORDER BY created").scalars()
        return [Job.model_validate_json(body) for body in bodies]

    @transaction
    def add_event(self, db: Connection, job_id: str, event: Event) -> bool:
        """False if another worker stored this key first."""
        added = sql(
            db,
            "INSERT INTO events VALUES (:job, :key, :now, :body) ON CONFLICT DO NOTHING",
            job=job_id,
            key=event.key,
            now=time.time(),
            body=event.model_dump_json(),
        )
        return bool(added.rowcount)

    @transaction
    def events(self, db: Connection, job_id: str) -> dict[str, Event]:
        return {event.key: event for event in _events(db, job_id)}

    @transaction
    def history(self, db: Connection, job: Job) -> list[Turn]:
        """The conversation's turns before this job, oldest first."""
        rows = sql(
            db,
            """SELECT id, body FROM jobs
               WHERE conversation = :conversation AND id != :id
                 AND created <= (SELECT created FROM jobs WHERE id = :id)
               ORDER BY created DESC LIMIT :limit""",
            conversation=job.conversation,
            id=job.id,
            limit=MAX_TURNS,
        ).all()
        return [
            Turn(Job.model_validate_json(body).text, _events(db, id)) for id, body in rows[::-1]
        ]

    @transaction
    def message_id(self, db: Connection, job_id: str, key: str) -> str | None:
        query = "SELECT message FROM posts WHERE job = :job AND key = :key"
        message_id: str | None = sql(db, query, job=job_id, key=key).scalar()
        return message_id

    @transaction
    def record_message(self, db: Connection, job_id: str, key: str, message_id: str) -> None:
        query = "INSERT INTO posts VALUES (:job, :key, :message) ON CONFLICT DO NOTHING"
        sql(db, query, job=job_id, key=key, message=message_id)


def _events(db: Connection, job_id: str) -> list[Event]:
    bodies = sql(db, "SELECT body FROM events WHERE job = :job ORDER BY created", job=job_id)
    return [EVENT_JSON.validate_json(body) for body in bodies.scalars()]
