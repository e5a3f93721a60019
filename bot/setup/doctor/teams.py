"""Logging in to Microsoft, and fetching the keys that it signs messages with."""

from collections.abc import AsyncIterator

from adapters.teams.gate import signing_keys_url
from adapters.teams.keys import SigningKeys
from adapters.teams.login import Login
from adapters.teams.registration import Registration, read_registration
from agents.errors import SodanError
from bot.settings import Settings
from bot.setup.doctor.finding import Finding, broken, off, ok, refused, unreachable


async def check(settings: Settings) -> AsyncIterator[Finding]:
    try:
        registration = read_registration(settings.environ)
    except SodanError as error:
        yield refused(
            error,
            ja="TEAMS_APP_ID と TEAMS_TENANT_ID（どちらも GUID）、TEAMS_APP_PASSWORD の 3 つを、"
            "Azure Bot の「構成」から設定してください。",
        )
        return
    if not registration:
        yield off(ja="TEAMS_APP_ID が未設定です。", en="TEAMS_APP_ID is not set.")
        return
    yield await _login(registration)
    yield await _keys()


async def _login(registration: Registration) -> Finding:
    try:
        await Login(registration).headers()
    except (PermissionError, ValueError) as error:
        return broken(
            ja="ログインが拒否されました。TEAMS_APP_ID、TEAMS_TENANT_ID と、TEAMS_APP_PASSWORD が"
            "期限内のシークレットの「値」（ID ではありません）であることを確認してください。",
            en="Microsoft refused the login. Check TEAMS_APP_ID and TEAMS_TENANT_ID, and that "
            "TEAMS_APP_PASSWORD is the Value, not the id, of a secret that has not expired.",
            cause=str(error)[:300],
        )
    except (OSError, RuntimeError) as error:  # the last is MSAL's, for a 5xx
        return unreachable("login.microsoftonline.com", error)
    return ok(ja="Microsoft にログインできました。", en="Logged in to Microsoft.")


async def _keys() -> Finding:
    if await SigningKeys(url := signing_keys_url()).can_be_fetched():
        return ok(ja="署名の検証用の鍵を取得できました。", en="Fetched Microsoft's signing keys.")
    return broken(
        ja=f"{url} から鍵を取得できず、メッセージを受け取れません。"
        "ファイアウォール、HTTPS_PROXY、SSL_CERT_FILE を確認してください。",
        en=f"No keys came from {url}, so no message can be accepted. "
        "Check the firewall, HTTPS_PROXY and SSL_CERT_FILE.",
    )
