"""The `sodan` command. Each subcommand imports what it needs when it runs, so --help is quick."""

import io
import pkgutil
import sys
from importlib import import_module

import click

from bot import commands

NAMES = [module.name for module in pkgutil.iter_modules(commands.__path__)]


@click.group(commands=[getattr(import_module(f"bot.commands.{name}"), name) for name in NAMES])
@click.version_option(package_name="sodan")
def sodan() -> None:
    """Sodan (相談) answers employees' questions from the company's own documents."""


def main() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows is not UTF-8 by default
            stream.reconfigure(encoding="utf-8", errors="replace")
    sodan()
