import sys
from pathlib import Path

import click

from bot.commands import debug_option, docs_option, run


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The filled copy. Sources and flags go beside it, in NAME.review.xlsx.",
)
@click.option("--context", default="", help="The product in question, and how to write.")
@docs_option
@click.option("--question-column", metavar="COLUMN", help="Its letter or title, if in doubt.")
@click.option("--answer-column", metavar="COLUMN", help="The column for the answer in words.")
@click.option("--verdict-column", metavar="COLUMN", help="The column for ○/× or Yes/No.")
@debug_option
def questionnaire(
    file: Path,
    out: Path,
    context: str,
    docs: Path | None,
    question_column: str | None,
    answer_column: str | None,
    verdict_column: str | None,
    debug: bool,
) -> None:
    """Fill in a customer's questionnaire: .xlsx, .csv, or a list of questions in .txt.

    Whatever is in --docs may be told to the customer. Run it again to resume.

    \b
    Example:
      sodan questionnaire checksheet.xlsx --out answered.xlsx --context "サンプルクラウド"
    """
    from agents.desks.questionnaire.columns import Named
    from bot.questionnaire import fill_file

    named = Named(question=question_column, answer=answer_column, verdict=verdict_column)
    finished = run(
        lambda settings: fill_file(settings, file, out, context, named), docs, debug=debug
    )
    sys.exit(0 if finished else 1)
