"""The schema, as numbered steps. A released step never changes: add another."""

from sqlalchemy import Connection, text

from agents.errors import SodanError

MIGRATIONS = [
    [
        """CREATE TABLE jobs (
            id TEXT PRIMARY KEY,
            conversation TEXT NOT NULL,
            asker TEXT NOT NULL,
            kind TEXT NOT NULL,
            created DOUBLE PRECISION NOT NULL,
            finished DOUBLE PRECISION,
            lane TEXT,
            due DOUBLE PRECISION,
            round TEXT,
            starts INTEGER NOT NULL DEFAULT 0,
            failures INTEGER NOT NULL DEFAULT 0,
            suspicions INTEGER NOT NULL DEFAULT 0,
            cache_key TEXT,
            body TEXT NOT NULL
        )""",
        "CREATE INDEX jobs_by_age ON jobs (created)",
        "CREATE INDEX jobs_by_round ON jobs (round) WHERE finished IS NULL",
        "CREATE INDEX jobs_by_cache_key ON jobs (cache_key, created) WHERE cache_key IS NOT NULL",
        "CREATE INDEX jobs_by_conversation ON jobs (conversation, created)",
        "CREATE INDEX jobs_by_asker ON jobs (asker, created)",
        "CREATE INDEX jobs_unfinished ON jobs (conversation, created) WHERE finished IS NULL",
        """CREATE TABLE events (
            job TEXT NOT NULL REFERENCES jobs ON DELETE CASCADE,
            key TEXT NOT NULL,
            created DOUBLE PRECISION NOT NULL,
            body TEXT NOT NULL,
            PRIMARY KEY (job, key)
        )""",
        # With no reference to its job: /policy posts the question before there is one.
        """CREATE TABLE posts (
            job TEXT NOT NULL,
            key TEXT NOT NULL,
            created DOUBLE PRECISION NOT NULL,
            message TEXT,
            PRIMARY KEY (job, key)
        )""",
        """CREATE TABLE attachments (
            job TEXT NOT NULL REFERENCES jobs ON DELETE CASCADE,
            position INTEGER NOT NULL,
            name TEXT NOT NULL,
            problem TEXT,
            data BYTEA NOT NULL,
            PRIMARY KEY (job, position)
        )""",
        """CREATE TABLE ratings (
            job TEXT NOT NULL REFERENCES jobs ON DELETE CASCADE,
            rater TEXT NOT NULL,
            helpful INTEGER NOT NULL,
            reason TEXT NOT NULL,
            PRIMARY KEY (job, rater)
        )""",
        # People other than the asker whose words were read in answering a job.
        """CREATE TABLE overheard (
            job TEXT NOT NULL REFERENCES jobs ON DELETE CASCADE,
            person TEXT NOT NULL,
            PRIMARY KEY (job, person)
        )""",
        "CREATE TABLE welcomed (person TEXT PRIMARY KEY, created DOUBLE PRECISION NOT NULL)",
        "CREATE TABLE spending (day TEXT PRIMARY KEY, tokens BIGINT NOT NULL)",
        "CREATE TABLE replicas (id TEXT PRIMARY KEY, seen DOUBLE PRECISION NOT NULL)",
    ],
]

# Held until the commit, so that of replicas that start together one migrates and the rest wait.
LOCKS = {
    "sqlite": "BEGIN IMMEDIATE",
    "postgresql": "SELECT pg_advisory_xact_lock(hashtext('sodan migrations'))",
}


def migrate(connection: Connection) -> None:
    connection.execute(text(LOCKS[connection.dialect.name]))
    connection.execute(text("CREATE TABLE IF NOT EXISTS migrations (number INTEGER PRIMARY KEY)"))
    applied = connection.execute(text("SELECT count(*) FROM migrations")).scalar_one()
    if applied > len(MIGRATIONS):
        raise SodanError("The database was written by a newer Sodan. Upgrade this one.")
    for number, statements in enumerate(MIGRATIONS[applied:], applied + 1):
        connection.execute(text("INSERT INTO migrations VALUES (:number)"), {"number": number})
        for statement in statements:
            connection.execute(text(statement))
