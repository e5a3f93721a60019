"""The connection, and the way onto it from the event loop."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import URL, Connection, create_engine, text

from bot.store.migrations import migrate

P = ParamSpec("P")
T = TypeVar("T")
D = TypeVar("D", bound="Database")


class Database:
    def __init__(self, path: Path) -> None:
        self._engine = create_engine(URL.create("sqlite", database=str(path)), hide_parameters=True)
        self._threads = ThreadPoolExecutor(1, "store")  # SQLite has one writer at a time
        with self._engine.begin() as connection:
            connection.execute(text("PRAGMA journal_mode=WAL"))
            migrate(connection)

    async def transact(self, work: Callable[[Connection], T]) -> T:
        def run() -> T:
            with self._engine.begin() as connection:
                return work(connection)

        return await asyncio.get_running_loop().run_in_executor(self._threads, run)

    def close(self) -> None:
        self._threads.shutdown()
        self._engine.dispose()


def transaction(
    method: Callable[Concatenate[D, Connection, P], T],
) -> Callable[Concatenate[D, P], Coroutine[Any, Any, T]]:
    """Make a blocking method awaitable, and hand it a connection in a transaction."""

    @wraps(method)
    async def run(self: D, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await self.transact(lambda connection: method(self, connection, *args, **kwargs))

    return run


def sql(connection: Connection, statement: str, **values: Any) -> Any:
    return connection.execute(text(statement), values)
