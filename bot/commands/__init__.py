"""One file a command, and here what they share."""

import gc
import locale
import os
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from agents.errors import SodanError

if TYPE_CHECKING:
    from bot.settings import Settings

T = TypeVar("T")

YOUNG_OBJECTS = 20_000  # between collections. At Python's 700, start-up is spent collecting

docs_option = click.option(
    "--docs",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Your documents: DIR/sales goes to the sales expert, and the rest to rules.",
)
debug_option = click.option("--debug", is_flag=True, help="Show each model call and tool call.")


def _users_language() -> str:
    # Windows sets none of these variables, and calls its locale "Japanese_Japan".
    named = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, named), None) or locale.setlocale(locale.LC_CTYPE)
    return "ja" if name.lower().startswith("ja") else "en"


language_option = click.option(
    "--language",
    type=click.Choice(["ja", "en"]),
    default=_users_language,
    help="Japanese or English. The default follows your locale.",
)


@contextmanager
def with_env_file() -> Iterator[None]:
    """Goes around a whole command, so that .env is read before the command imports anything."""
    from bot.setup.environment import environment

    try:
        with environment():
            yield
    except SodanError as error:
        raise click.ClickException(str(error)) from error


def run(
    command: "Callable[[Settings], Coroutine[Any, Any, T]]",
    docs: Path | None = None,
    *,
    debug: bool = False,
    serving: bool = False,
) -> T:
    """Run a command with the settings. A user's mistake ends it with one line, no traceback."""
    gc.set_threshold(YOUNG_OBJECTS)
    import asyncio

    from bot.logs import start_logging
    from bot.settings import Settings

    start_logging(os.environ, debug=debug, serving=serving)
    try:
        return asyncio.run(command(Settings.load(os.environ, docs)))
    except SodanError as error:
        raise click.ClickException(str(error)) from error
