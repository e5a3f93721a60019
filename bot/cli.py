"""The `sodan` command. Each subcommand imports what it needs when it runs, so --help is quick."""

import io
import pkgutil
import sys
from importlib import import_module

import click

from bot import commands

NAMES = [module.name for module in pkgutil.iter_modules(commands.__path__)]
SETTING_UP = ("init", "doctor")  # these read .env themselves, to tell its faults in Japanese too


def _command(name: str) -> click.Command:
    command: click.Command = getattr(import_module(f"bot.commands.{name}"), name)
    if command.callback and name not in SETTING_UP:
        command.callback = commands.with_env_file()(command.callback)
    return command


@click.group(commands=[_command(name) for name in NAMES])
@click.version_option(package_name="sodan")
def sodan() -> None:
    """Sodan (相談) answers employees' questions from the company's own documents.

    \b
    Examples:
      sodan ask "リモートワークの決まりを教えてください。"
      sodan init
      sodan doctor
      sodan serve
    """


def main() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows is not UTF-8 by default
            stream.reconfigure(encoding="utf-8", errors="replace")
    sodan()
