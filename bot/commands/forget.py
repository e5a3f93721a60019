import unicodedata
from functools import partial

import click

from bot.commands import run


@click.command()
@click.option(
    "--user",
    required=True,
    metavar="ID",
    help="A Slack member id, an Entra object id for Teams, or a login name for the terminal.",
)
def forget(user: str) -> None:
    """Delete what is stored about one person. It cannot be undone.

    Their questions, files, answers and ratings go, and so do answers to other people that had
    read their words. Messages in Slack and Teams stay. Sodan may keep running meanwhile.

    \b
    Examples:
      sodan forget --user U024BE7LH
      sodan forget --user 6f1c2d3e-4a5b-4c6d-8e7f-0a1b2c3d4e5f
    """
    from bot.privacy import forget_person

    # It may be pasted as a mention or in braces, or typed in full width.
    person = unicodedata.normalize("NFKC", user).strip().strip("<@>{}").partition("|")[0]
    gone = run(partial(forget_person, person=person))
    if not any(gone):
        click.echo(
            f"No message or rating is stored for {person}. Check that this is their id: "
            "in Slack, choose Copy member ID in their profile."
        )
        return
    click.echo(
        f"Deleted for {person}: messages {gone.messages}, ratings {gone.ratings}, "
        f"answers to others {gone.answers}."
    )
    if gone.unfinished:
        raise click.ClickException(
            f"Answers to others that are still being written: {gone.unfinished}. "
            "Run this again in a minute."
        )
