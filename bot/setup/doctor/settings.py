"""sodan.toml and .env."""

import os
from collections.abc import AsyncIterator

from agents.errors import SodanError
from bot.settings import Settings
from bot.setup.doctor.finding import Finding, broken, ok, refused, warning
from bot.setup.environment import env_location, read_env
from bot.setup.mistake import Mistake
from bot.setup.network import check_network, for_every_client


async def check(settings: Settings) -> AsyncIterator[Finding]:
    if path := settings.config_path:
        yield ok(ja=f"{path} を読み込みました。", en=f"Read {path}.")
        if not any(expert.contact for expert in settings.config.experts.values()):
            yield warning(
                ja="問い合わせ先がありません。sodan.toml の contact に書いてください。",
                en="Staff are not told whom to ask. Set contact in sodan.toml.",
            )
    else:
        yield warning(
            ja="sodan.toml がないため、サンプルの会社を使います。sodan init で作れます。",
            en="There is no sodan.toml here, so the sample company is used. Run sodan init.",
        )
    for finding in _env_file():
        yield finding
    if not settings.environ.keys() & {"SLACK_BOT_TOKEN", "TEAMS_APP_ID"}:
        yield warning(
            ja="sodan serve には Slack か Teams が必要です。どちらかを .env に設定してください。",
            en="sodan serve needs Slack or Teams. Set up one of them in .env.",
        )
    check_network(settings.environ)


def _env_file() -> list[Finding]:
    env, findings = env_location(), []
    if env.with_name(".env.txt").exists():
        findings.append(
            warning(
                ja=".env.txt は読み込まれません。メモ帳が付けた .txt を名前から消してください。",
                en=".env.txt is not read. Remove the .txt that Notepad added to its name.",
            )
        )
    if env.is_file():
        findings.append(ok(ja=f"{env.absolute()} を読み込みました。", en=f"Read {env.absolute()}."))
        written = read_env(env)
        wanted = written | for_every_client(written)
        if names := ", ".join(name for name in written if os.environ.get(name) != wanted[name]):
            findings.append(
                warning(
                    ja=f"{names} は、.env ではなく環境変数の値が使われます。",
                    en=f"The environment overrides .env for {names}.",
                )
            )
    return findings


def unloadable(error: SodanError) -> Finding:
    if isinstance(error, Mistake):
        return broken(ja=error.ja, en=error.en)
    ja = "設定に誤りがあります。次の項目を sodan.toml か .env で直してください。"
    return refused(error, ja=ja)
