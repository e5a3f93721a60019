"""The `sodan` command. Each subcommand imports what it needs when it runs, so --help is quick."""

import io
import sys

import click

from bot.commands.ask import ask
from bot.commands.serve import serve


@click.group(commands=[ask, serve])
@click.version_option(package_name="sodan")
def sodan() -> None:
    """Sodan (相談) answers employees' questions from the company's own documents."""


def main() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows is not UTF-8 by default
            stream.reconfigure(encoding="utf-8", errors="replace")
    sodan()
