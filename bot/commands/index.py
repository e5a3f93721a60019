from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot.commands import docs_option, run

if TYPE_CHECKING:
    from bot.settings import Settings


@click.command()
@docs_option
def index(docs: Path | None) -> None:
    """Index what changed, and name any file that cannot be read.

    \b
    Examples:
      sodan index
      sodan index --docs handbook
    """
    from bot.library import configured_folders, open_library

    async def summary(settings: "Settings") -> None:
        folders = configured_folders(settings)
        async with open_library(settings, folders, wait=True, watch=False) as library:
            for folder in folders:
                count = library.overview([folder]).count
                click.echo(f"{folder.name}: {count} document{'s' * (count != 1)}")

    run(summary, docs)
