"""`sodan init`: the first files, and what to do next."""

import json
import os
import re
import sys
from importlib.resources import files
from pathlib import Path
from string import Template

import click

from adapters.teams.registration import guid
from agents.language import Language, Phrase
from bot.config import read_config
from bot.settings import config_location
from bot.setup import wording
from bot.setup.environment import env_location, environment
from bot.setup.mistake import Mistake
from bot.setup.slack_app import creation_link
from bot.setup.teams_app import teams_package

FOLDERS = ("docs/rules", "docs/sales")


def initialise(
    language: Language, contact: str | None, company: str | None, website: str | None
) -> None:
    if website and not re.fullmatch(r"https://\S+", website):
        raise Mistake(
            ja="--website には https:// で始まるアドレスを指定してください。",
            en="Give --website an address that begins with https://.",
        )
    with environment():
        config, env, app_id = config_location(os.environ), env_location(), _teams_app_id()

    fresh = not config.exists()
    if fresh:
        contact = _answer(contact, wording.ASK_CONTACT(language))
        company = _answer(company, wording.ASK_COMPANY(language))
        for folder in FOLDERS:  # .keep tells an emptied folder from a failed mount
            path = config.parent / folder
            _tell(_create(path / ".keep", b""), path, language)
    _tell(_create(config, _config_text(language, contact, company).encode()), config, language)
    _tell(_create(env, _template(f"{language}.env").encode(), mode=0o600), env, language)

    company = company or next(iter(read_config(config).desks.company), None)
    package = config.with_name("teams-app.zip" if app_id else "teams-app-draft.zip")
    _tell(_create(package, teams_package(app_id, company, website)), package, language)

    if fresh != bool(contact):  # none was given, or it came too late to be written
        click.echo(wording.WRITE_CONTACT(language, config=config))
    teams = wording.UPLOAD_PACKAGE if app_id else wording.FINISH_PACKAGE
    click.echo(wording.NEXT_STEPS(language, link=creation_link(), teams=teams(language)))


def _teams_app_id() -> str | None:
    written = os.environ.get("TEAMS_APP_ID", "").strip()
    if written and not guid(written):
        raise Mistake(
            ja="TEAMS_APP_ID が GUID ではありません。Azure Bot の「構成」からコピーしてください。",
            en="TEAMS_APP_ID is not a GUID. Copy it from the Azure Bot's Configuration page.",
        )
    return guid(written)


def _answer(given: str | None, question: str) -> str:
    """Asks only at a terminal, so that a script never waits."""
    if given is None and sys.stdin and sys.stdin.isatty():
        click.echo(question, nl=False)
        given = sys.stdin.readline()
    return "".join(filter(str.isprintable, " ".join((given or "").split())))


def _config_text(language: Language, contact: str | None, company: str | None) -> str:
    def line(key: str, given: str | None, example: Phrase, shape: str = "{}") -> str:
        text = json.dumps(given or example(language), ensure_ascii=False)  # valid as TOML too
        return f"{'' if given else '#'}{key} = {shape.format(text)}"

    return Template(_template(f"{language}.toml")).substitute(
        contact=line("contact", contact, wording.EXAMPLE_CONTACT),
        company=line("company", company, wording.EXAMPLE_COMPANY, "[{}]"),
    )


def _template(name: str) -> str:
    return (files("bot.setup") / "templates" / name).read_text(encoding="utf-8")


def _create(path: Path, content: bytes, mode: int = 0o666) -> bool:
    """False if something of that name is there already."""
    if os.path.lexists(path):
        return False
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode, exist_ok=False)
        path.write_bytes(content)
    except OSError as error:
        raise Mistake(
            ja=f"{path} を作れません（{error.strerror}）。別のフォルダーで実行してください。",
            en=f"Cannot create {path}: {error.strerror}. Try in an empty folder of your own.",
        ) from error
    return True


def _tell(created: bool, path: Path, language: Language) -> None:
    click.echo((wording.CREATED if created else wording.KEPT)(language, path=path))
