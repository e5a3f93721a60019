"""The `sodan` command. Each subcommand imports what it needs when it runs, so --help is quick."""

import io
import sys

import click

from bot.commands import with_env_file
from bot.commands.ask import ask
from bot.commands.doctor import doctor
from bot.commands.eval import eval
from bot.commands.forget import forget
from bot.commands.index import index
from bot.commands.init import init
from bot.commands.questionnaire import questionnaire
from bot.commands.read import read
from bot.commands.report import report
from bot.commands.review import review
from bot.commands.search import search
from bot.commands.serve import serve

COMMANDS = [ask, search, read, index, serve, review, questionnaire, eval, report, forget]
SETTING_UP = [init, doctor]  # these read .env themselves, to tell its faults in Japanese too

for command in COMMANDS:
    command.callback = command.callback and with_env_file()(command.callback)


@click.group(commands=COMMANDS + SETTING_UP)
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
