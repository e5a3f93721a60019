"""Which model provider the environment names."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from pydantic import HttpUrl, ValidationError

from agents.errors import SodanError
from agents.model import Models
from bot.settings import Settings
from bot.setup.network import check_network

if TYPE_CHECKING:
    from httpx2 import AsyncClient
    from openai import AsyncOpenAI

KEEP_ALIVE = 60  # seconds. At the SDK's 5, most questions would begin with TLS handshakes
OPENAI_URL = "https://api.openai.com/v1"
AZURE_API_VERSION = "2024-10-21"  # the first stable version with structured outputs


def models_of(settings: Settings) -> Models:
    options, by_agent = settings.config.models, own_models(settings)
    default = settings.environ.get("SODAN_MODEL", options.default)
    if by_agent and not default:
        raise SodanError("Some agents have a model and the rest have none. Set SODAN_MODEL.")
    client = provider_client(settings.environ, options.retries) if default else None
    return Models(client, options.model_copy(update={"default": default}), by_agent)


def own_models(settings: Settings) -> dict[str, str]:
    """The agents that sodan.toml gives a model of their own."""
    options = settings.config.models
    named = {
        "planner": options.planner,
        "summarizer": options.summarizer,
        "checker": options.checker,
        **{name: table.model for name, table in settings.config.experts.items()},
    }
    return {agent: model for agent, model in named.items() if model}


def provider_client(environ: Mapping[str, str], retries: int) -> "AsyncOpenAI":
    from openai import AsyncAzureOpenAI, AsyncOpenAI

    check_network(environ)  # or the SDK stops with a traceback
    for name in ("AZURE_OPENAI_ENDPOINT", "OPENAI_BASE_URL"):
        try:
            HttpUrl(environ.get(name, "https://unset"))
        except ValidationError as error:
            raise SodanError(f"{name} is not an address. Write it as https://host/path.") from error
    for name in ("AZURE_OPENAI_API_KEY", "OPENAI_API_KEY"):
        if not environ.get(name, "").isascii():
            raise SodanError(f"{name} holds a full-width character. Paste the key again.")
    if endpoint := environ.get("AZURE_OPENAI_ENDPOINT"):
        if "AZURE_OPENAI_API_KEY" not in environ:
            raise SodanError(
                "AZURE_OPENAI_ENDPOINT is set without a key. Set AZURE_OPENAI_API_KEY."
            )
        return AsyncAzureOpenAI(
            azure_endpoint=endpoint,
            api_key=environ["AZURE_OPENAI_API_KEY"],
            api_version=environ.get("OPENAI_API_VERSION", AZURE_API_VERSION),
            max_retries=retries,
            http_client=_connections(),
        )
    if not environ.keys() & {"OPENAI_API_KEY", "OPENAI_BASE_URL"}:
        raise SodanError(
            "A model is named, but no provider. Set OPENAI_API_KEY or OPENAI_BASE_URL."
        )
    return AsyncOpenAI(
        api_key=environ.get("OPENAI_API_KEY", "unused"),  # local servers need none
        base_url=environ.get("OPENAI_BASE_URL", OPENAI_URL),  # the SDK would take an empty one
        max_retries=retries,
        http_client=_connections(),
    )


def _connections() -> "AsyncClient":
    """On aiohttp, since the SDK's default transport takes twice the CPU for a call."""
    from httpx2 import Limits
    from openai import DefaultAioHttpClient

    return DefaultAioHttpClient(limits=Limits(max_connections=1000, keepalive_expiry=KEEP_ALIVE))
