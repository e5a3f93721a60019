import sys
from pathlib import Path

import click


@click.command()
@click.argument(
    "files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
def read(files: tuple[Path, ...]) -> None:
    """Print a document as the index sees it.

    \b
    Examples:
      sodan read handbook/就業規則.docx
      sodan read handbook/*.pdf
    """
    from agents.knowledge.readers.document import Unreadable

    failed = False
    for path in files:
        try:
            _show(path)
        except Unreadable as error:
            click.echo(f"Error: {path}: {error}", err=True)
            failed = True
    sys.exit(int(failed))


def _show(path: Path) -> None:
    from agents.knowledge.dates import effective_date
    from agents.knowledge.readers import read_file

    document = read_file(path)
    click.secho(f"# {document.title}", bold=True)
    if effective := effective_date(document):
        click.echo(f"Effective: {effective}")
    for section in document.sections:
        page = f"(p.{section.page})" if section.page else ""
        if place := f"{' > '.join(section.headings)} {page}".strip():
            click.secho(f"\n## {place}", bold=True, nl=False)
        click.echo(f"\n{section.text}")
    click.echo()
    for warning in document.warnings:
        click.echo(f"Warning: {path}: {warning}", err=True)
