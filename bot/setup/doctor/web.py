"""One web search."""

from collections.abc import AsyncIterator

from bot.settings import Settings
from bot.setup.doctor.finding import Finding, broken, ok
from bot.web import open_web


async def check(settings: Settings) -> AsyncIterator[Finding]:
    async with open_web(settings) as web:
        if not web:
            return
        if await web.search("minimum wage"):
            yield ok(ja=f"{web.provider} で検索できました。", en=f"{web.provider} gave results.")
        else:
            yield broken(
                ja="検索できません。[web] の url、BRAVE_API_KEY、HTTPS_PROXY を確認してください。",
                en="It gave no results. Check url in [web], BRAVE_API_KEY and HTTPS_PROXY.",
            )
