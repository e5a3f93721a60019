import sys
from typing import TYPE_CHECKING

import click

from bot.commands import language_option

if TYPE_CHECKING:
    from agents.language import Language


@click.command()
@language_option
def doctor(language: "Language") -> None:
    """Try each part, and say how to mend what is broken.

    It calls each model once and logs in to Slack and Teams, but posts nothing. It exits with 1 if
    something is broken.

    \b
    Examples:
      sodan doctor
      sodan doctor --language ja
    """
    from bot.setup.doctor import examine

    sys.exit(0 if examine(language) else 1)
