"""Opening the database as `sodan serve` does, and writing to it."""

from collections.abc import AsyncIterator
from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from agents.errors import SodanError
from bot.settings import Settings
from bot.setup.doctor.finding import Finding, broken, ok, refused
from bot.store.database import Database, Unavailable, sql
from bot.store.location import journal_location

_MAY_KEEP_A_QUEUE = (
    "SELECT to_regnamespace('dbos') IS NOT NULL "
    "OR has_database_privilege(current_database(), 'CREATE')"
)


async def check(settings: Settings) -> AsyncIterator[Finding]:
    variable = "SODAN_DATABASE_URL" if "SODAN_DATABASE_URL" in settings.environ else "SODAN_HOME"
    try:
        location = journal_location(settings)
        with closing(Database(location)) as database:
            await database.transact(_write_nothing)
            complete = isinstance(location, Path) or await database.transact(_may_keep_a_queue)
    except SodanError as error:
        yield refused(error, ja=f"開けません。{variable} を確認してください。")
    except (Unavailable, DBAPIError) as error:
        yield broken(
            ja=f"書き込めません。{variable} と、その権限を確認してください。",
            en=f"It cannot be written. Check {variable} and its permissions.",
            cause=error,
        )
    else:
        if complete:
            yield ok(ja=f"{location} に書き込めます。", en=f"{location} can be written.")
        else:
            yield broken(
                ja="スキーマ dbos を作れません。ロールに DB の CREATE 権限を付けてください。",
                en="The role cannot create the schema dbos. Grant it CREATE on the database.",
            )


def _write_nothing(connection: Connection) -> None:
    sql(connection, "UPDATE jobs SET id = id WHERE 0 = 1")


def _may_keep_a_queue(connection: Connection) -> bool:
    return bool(sql(connection, _MAY_KEEP_A_QUEUE).scalar())
