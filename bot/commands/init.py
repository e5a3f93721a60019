from typing import TYPE_CHECKING

import click

from agents.errors import SodanError
from bot.commands import language_option

if TYPE_CHECKING:
    from agents.language import Language


@click.command()
@click.option("--contact", metavar="WHOM", help="Whom staff should ask when no document answers.")
@click.option("--company", metavar="NAME", help="The company's name, for contracts and Teams.")
@click.option("--website", metavar="URL", help="The page that the Teams app links to.")
@language_option
def init(
    contact: str | None, company: str | None, website: str | None, language: "Language"
) -> None:
    """Write the first files in this folder. Nothing is overwritten.

    They are sodan.toml, .env, the document folders and the Teams app package. It also prints the
    link that creates the Slack app.

    \b
    Examples:
      sodan init
      sodan init --contact "人事部" --company "株式会社サンプル商会" --language ja
    """
    from bot.setup.mistake import Mistake
    from bot.setup.starter import initialise

    try:
        initialise(language, contact, company, website)
    except SodanError as error:
        told = error.told_in(language) if isinstance(error, Mistake) else str(error)
        raise click.ClickException(told) from error
