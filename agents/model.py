"""Calls to a language model, which always answers in a given shape."""

import asyncio
import logging
import time
from collections.abc import Mapping
from typing import TYPE_CHECKING, TypeVar

from pydantic import BaseModel, Field, ValidationError

from agents.events import ModelCall, Trouble
from agents.records import Options
from agents.stages import count_call

if TYPE_CHECKING:  # importing openai takes a second, which quote mode does not pay
    from openai import AsyncOpenAI, OpenAIError
    from openai.types.chat import ChatCompletionMessageParam as Message

log = logging.getLogger(__name__)

Shape = TypeVar("Shape", bound=BaseModel)

_SETUP_MISTAKES = {
    400: "The provider rejected a request. Check that {model} has structured outputs, and room "
    "for the prompt; --debug shows its reason.",
    401: "The model provider refused the key. Check OPENAI_API_KEY or AZURE_OPENAI_API_KEY.",
    403: "The key may not use the model {model}. Check its permissions, or SODAN_MODEL.",
    404: "The provider has no model {model}. Check SODAN_MODEL and the provider's address.",
}


class ModelOptions(Options):
    """The `[models]` table of sodan.toml."""

    default: str | None = None
    planner: str | None = None
    summarizer: str | None = None
    timeout: float = Field(45, gt=0)  # seconds for one call, its retries included
    retries: int = Field(2, ge=0)
    concurrency: int = Field(16, ge=1)
    max_tokens: int = Field(4000, ge=1)  # of output, which includes a reasoning model's thinking


class ModelError(Exception):
    def __init__(self, trouble: Trouble) -> None:
        super().__init__(trouble)
        self.trouble: Trouble = trouble


class Models:
    """Every agent's way to its model. With no client, each call fails as `no_model`."""

    def __init__(
        self, client: "AsyncOpenAI | None", options: ModelOptions, by_agent: Mapping[str, str]
    ) -> None:
        self._client = client
        self.options = options
        self._by_agent = by_agent
        self._slots = asyncio.Semaphore(options.concurrency)
        self._advice_given: set[str] = set()

    async def ask(
        self,
        agent: str,
        shape: type[Shape],
        messages: "list[Message]",
        timeout: float | None = None,
    ) -> Shape:
        """Raises ModelError, whatever went wrong. The timeout excludes the wait for a slot."""
        model = self._by_agent.get(agent, self.options.default)
        if not self._client or not model:
            raise ModelError("no_model")
        from openai import OpenAIError

        async with self._slots:
            started, usage = time.monotonic(), None
            try:
                async with asyncio.timeout(timeout or self.options.timeout):
                    completion = await self._client.chat.completions.parse(
                        model=model,
                        messages=messages,
                        response_format=shape,
                        max_completion_tokens=self.options.max_tokens,
                    )
                usage = completion.usage
                parsed = completion.choices[0].message.parsed
            except TimeoutError as error:
                raise _failure(agent, "timeout", error) from error
            except OpenAIError as error:
                raise self._explained(agent, model, error) from error
            # A proxy's login page or a half-compatible server breaks the SDK's parsing.
            except (ValidationError, ValueError, LookupError, TypeError, AttributeError) as error:
                raise _failure(agent, "unusable", error) from error
            finally:
                count_call(
                    ModelCall(
                        agent=agent,
                        model=model,
                        seconds=round(time.monotonic() - started, 3),
                        input_tokens=(usage and usage.prompt_tokens) or 0,
                        output_tokens=(usage and usage.completion_tokens) or 0,
                    )
                )
        if parsed is None:
            raise _failure(agent, "unusable", ValueError("the model refused"))
        self._advice_given.clear()
        return parsed

    def _explained(self, agent: str, model: str, error: "OpenAIError") -> ModelError:
        from openai import APIConnectionError, APIStatusError

        if isinstance(error, APIConnectionError):
            return _failure(agent, "unreachable", error)
        if not isinstance(error, APIStatusError):
            return _failure(agent, "unusable", error)
        if advice := _SETUP_MISTAKES.get(error.status_code, "").format(model=model):
            if advice not in self._advice_given:  # once, not once an agent
                self._advice_given.add(advice)
                log.error(advice)
            log.debug("%s", error)
            return ModelError("unusable" if error.status_code == 400 else "misconfigured")
        return _failure(agent, "unreachable", error)

    async def aclose(self) -> None:
        if self._client:
            await self._client.close()


def _failure(agent: str, trouble: Trouble, error: Exception) -> ModelError:
    # An error's own text can quote the prompt, so only --debug shows it.
    cause = getattr(error, "status_code", type(error).__name__)
    log.warning("The %s model call failed: %s (%s)", agent, trouble, cause)
    log.debug("%s", error)
    return ModelError(trouble)
