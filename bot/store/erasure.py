"""Deleting for good: what is old, and what one person said."""

import time
from typing import NamedTuple

from sqlalchemy import Connection

from bot.store.database import Database, now, sql, transaction

BATCH = 200  # jobs in one transaction, so that a new question never waits long for its turn
LOG_TRIES = 20


class Forgotten(NamedTuple):
    messages: int
    ratings: int
    answers: int  # to other people, which may have repeated the person's words
    unfinished: int  # such answers that are still being written, and so were left


class Eraser(Database):
    """A job's events, attachments and ratings go with it. So does the cache, which is its mark."""

    async def expire(self, days: int) -> int:
        """Delete what is older than this, and return the number of jobs."""
        total = 0
        while deleted := await self._expire_some(days * 24 * 3600):
            total += deleted
        return total

    @transaction
    def _expire_some(self, db: Connection, seconds: float) -> int:
        cutoff = now(db) - seconds
        query = """DELETE FROM jobs WHERE id IN (
                     SELECT id FROM jobs WHERE created < :cutoff ORDER BY created LIMIT :batch)
                   RETURNING id"""
        jobs = sql(db, query, cutoff=cutoff, batch=BATCH).scalars().all()
        _delete_posts(db, jobs)
        if not jobs:
            for table, ours in [("posts", "id = job"), ("welcomed", "asker = person")]:
                query = f"""DELETE FROM {table} WHERE created < :cutoff
                              AND NOT EXISTS (SELECT 1 FROM jobs WHERE {ours})"""
                sql(db, query, cutoff=cutoff)
        return len(jobs)

    @transaction
    def forget(self, db: Connection, person: str) -> Forgotten:
        """Other people keep their questions, and lose only answers that had read this person."""
        # Noted first: once the person's jobs are gone, a second run could not find these.
        query = """INSERT INTO overheard
                   SELECT DISTINCT later.id, theirs.asker FROM jobs AS theirs JOIN jobs AS later
                     ON later.conversation = theirs.conversation AND later.created >= theirs.created
                   WHERE theirs.asker = :person AND later.asker != :person
                     AND later.kind = 'message'
                   ON CONFLICT DO NOTHING"""
        sql(db, query, person=person)
        ratings = sql(db, "DELETE FROM ratings WHERE rater = :person", person=person).rowcount
        query = "DELETE FROM jobs WHERE asker = :person RETURNING id, kind"
        jobs = dict(sql(db, query, person=person).all())
        _delete_posts(db, list(jobs))
        sql(db, "DELETE FROM welcomed WHERE person = :person", person=person)

        query = """DELETE FROM overheard WHERE person = :person
                     AND EXISTS (SELECT 1 FROM jobs WHERE id = job AND finished IS NOT NULL)
                   RETURNING job"""
        answers = sql(db, query, person=person).scalars().all()
        for job in answers:
            sql(db, "DELETE FROM events WHERE job = :job", job=job)
            # So that history and reports do not take it for a question that went unanswered.
            sql(db, "UPDATE jobs SET kind = 'erased' WHERE id = :job", job=job)
        left = sql(db, "SELECT count(*) FROM overheard WHERE person = :person", person=person)
        messages = sum(kind != "press" for kind in jobs.values())
        return Forgotten(messages, ratings, len(answers), left.scalar_one())

    @transaction
    def rewrite_file(self, db: Connection) -> None:
        """SQLite zeroes a deleted row, but not a copy that it left behind in moving one."""
        if db.dialect.name == "sqlite":
            sql(db, "VACUUM")

    @transaction
    def empty_log(self, db: Connection) -> bool:
        """SQLite's log holds pages as they were. False if a long read keeps it from being emptied.

        Writers wait while it tries, so each try is short.
        """
        if db.dialect.name != "sqlite":
            return True
        usual = sql(db, "PRAGMA busy_timeout").scalar_one()
        sql(db, "PRAGMA busy_timeout = 100")
        try:
            for _ in range(LOG_TRIES):
                if not sql(db, "PRAGMA wal_checkpoint(TRUNCATE)").one().busy:
                    return True
                time.sleep(0.1)
            return False
        finally:
            sql(db, f"PRAGMA busy_timeout = {usual}")


def _delete_posts(db: Connection, jobs: list[str]) -> None:
    for job in jobs:
        sql(db, "DELETE FROM posts WHERE job = :job", job=job)
