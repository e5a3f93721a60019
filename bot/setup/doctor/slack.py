"""Logging in to Slack with each token."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack

from adapters.slack.api import Refused
from adapters.slack.connection import Connection
from adapters.slack.credentials import Credentials
from agents.errors import SodanError
from bot.settings import Settings
from bot.setup.doctor.finding import Finding, broken, off, ok, refused, unreachable, warning
from bot.setup.slack_app import needed_scopes

_BOT_TOKEN = (
    "SLACK_BOT_TOKEN には、OAuth & Permissions の xoxb- で始まるトークンを貼り付けてください。"
)
_APP_TOKEN = (
    "SLACK_APP_TOKEN には、Basic Information で作る xapp- で始まるトークン"
    "（スコープは connections:write）を貼り付けてください。"
)


async def check(settings: Settings) -> AsyncIterator[Finding]:
    try:
        credentials = Credentials.read(settings.environ)
    except SodanError as error:
        yield refused(error, ja=f"トークンがそろっていません。{_BOT_TOKEN}{_APP_TOKEN}")
        return
    if not credentials:
        yield off(ja="SLACK_BOT_TOKEN が未設定です。", en="SLACK_BOT_TOKEN is not set.")
        return
    async with AsyncExitStack() as stack:
        connection = Connection(credentials, settings.config.chat.retry_delay, stack)
        try:
            identity = await connection.log_in()
        except SodanError as error:
            yield _failure(error, _BOT_TOKEN)
            return
        team = identity.get("team") or identity["team_id"]
        yield ok(ja=f"{team} にログインできました。", en=f"Logged in to {team}.")
        yield await _scopes(connection)
        if credentials.signing_secret:
            yield warning(
                ja="SLACK_SIGNING_SECRET は、Slack に Request URL を登録するまで確認できません。",
                en="SLACK_SIGNING_SECRET cannot be tried until Slack verifies the request URL.",
            )
        if credentials.app_token:  # last, since a running Sodan shares its events with this socket
            yield await _socket(connection, credentials.app_token)


async def _scopes(connection: Connection) -> Finding:
    response = await connection.api.client.auth_test()
    headers = {name.lower(): value for name, value in response.headers.items()}
    granted = {scope.strip() for scope in headers.get("x-oauth-scopes", "").split(",")}
    if granted == {""}:
        return warning(
            ja="応答にスコープの一覧がないため、権限は確認できませんでした。",
            en="The reply listed no scopes, so they were not checked.",
        )
    if missing := ", ".join(sorted(needed_scopes() - granted)):
        return broken(
            ja=f"スコープ {missing} がありません。OAuth & Permissions で追加し、"
            "アプリを再インストールしてください。",
            en=f"The token lacks {missing}. Add that under OAuth & Permissions, "
            "and reinstall the app.",
        )
    return ok(ja="必要なスコープがそろっています。", en="The token has every scope.")


async def _socket(connection: Connection, token: str) -> Finding:
    try:
        await connection.open_socket(token)
    except SodanError as error:
        return _failure(error, _APP_TOKEN)
    return ok(ja="ソケットモードで接続できました。", en="Connected in Socket Mode.")


def _failure(error: SodanError, where_to_find: str) -> Finding:
    if isinstance(error.__context__, TimeoutError):
        return refused(
            error, ja="WebSocket を開けません。プロキシとファイアウォールで許可してください。"
        )
    if error.__context__ is None or isinstance(error.__context__, Refused):
        return refused(error, ja=f"トークンが拒否されました。{where_to_find}")
    return unreachable("Slack", error)
