"""One real call to each model, in the shape that the planner uses."""

import time
from collections.abc import AsyncIterator
from contextlib import aclosing

from openai import APIConnectionError, APIStatusError
from pydantic import BaseModel

from agents.model import ModelError, Models
from agents.planner import Routing
from agents.prompts import prompt
from bot.models import models_of, own_models
from bot.settings import Settings
from bot.setup.doctor.finding import Finding, broken, ok, unreachable, warning

# It does not describe the reply, so only a server that enforces the schema gets it right.
PROBE = prompt("You are the planner. The only expert is rules. Be brief.", "When is payday?")


class Clock(BaseModel):
    """Tell the time."""

    city: str


async def check(settings: Settings) -> AsyncIterator[Finding]:
    async with aclosing(models_of(settings)) as models:
        if not (default := models.options.default):
            yield warning(
                ja="未設定のため、文書の引用だけで回答します。使うには SODAN_MODEL を設定します。",
                en="None is set, so Sodan replies with quotations. To use one, set SODAN_MODEL.",
            )
            return
        own, experts = own_models(settings), settings.config.experts
        with_tools = {own.get(name, default) for name, table in experts.items() if table.tools}
        agents = {default: ""} | {model: agent for agent, model in own.items()}
        for model, agent in agents.items():
            yield await _tried(models, agent, model, model in with_tools)


async def _tried(models: Models, agent: str, model: str, with_tools: bool) -> Finding:
    started = time.monotonic()
    try:
        await models.ask(agent, Routing, PROBE)
    except ModelError as error:
        return _diagnosis(model, error.__cause__ or error)
    seconds = f"{time.monotonic() - started:.1f}"
    try:
        if with_tools:
            await models.ask_or_call(agent, Routing, PROBE, [Clock])
    except ModelError as error:
        return broken(
            ja=f"{model} はツールを呼び出せません。"
            "tools のある専門家には、別の model を指定してください。",
            en=f"{model} cannot call tools. Give the experts that have tools another model.",
            cause=error.__cause__,
        )
    return ok(
        ja=f"{model} が {seconds} 秒で、構造化出力で応答しました。",
        en=f"{model} answered with structured output in {seconds} s.",
    )


def _diagnosis(model: str, error: BaseException) -> Finding:
    if isinstance(error, APIConnectionError):
        return unreachable(error.request.url.host, error)
    if isinstance(error, TimeoutError):
        return broken(
            ja=f"{model} が時間内に応答しません。HTTPS_PROXY を確認するか、"
            "[models] の timeout を延ばしてください。",
            en=f"{model} did not answer in time. Check HTTPS_PROXY, or raise timeout in [models].",
        )
    match error.status_code if isinstance(error, APIStatusError) else None:
        case 401:
            ja = "キーが無効です。OPENAI_API_KEY か AZURE_OPENAI_API_KEY を貼り直してください。"
            en = "The key was refused. Paste OPENAI_API_KEY or AZURE_OPENAI_API_KEY again."
        case 403:
            ja = f"{model} の利用が許可されていません。キーの権限と接続元の制限を確認してください。"
            en = f"{model} is forbidden. Check the key's permissions, and any network rules."
        case 404:
            ja = f"{model} がありません。名前（Azure ではデプロイ名）と URL を確認してください。"
            en = (
                f"There is no {model}. Check the name (on Azure, the deployment's) and the address."
            )
        case 429:
            ja = f"{model} の利用上限に達しています。残高とクォータを確認してください。"
            en = f"{model} is over its limit. Check the account's credit and quota."
        case int(status) if status >= 500:
            ja = f"{model} のサーバーでエラーが起きました。時間をおいて試してください。"
            en = f"The server of {model} failed. Try again later."
        case _:
            ja = (
                f"{model} から構造化出力（JSON スキーマ）を得られません。対応するモデルを選ぶか、"
                "[models] の max_tokens を見直してください。"
            )
            en = (
                f"{model} gave no structured output. Choose a model that takes JSON schemas, "
                "or adjust max_tokens in [models]."
            )
    return broken(ja=ja, en=en, cause=str(error)[:300])
