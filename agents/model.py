"""Calls to a language model, which always answers in a given shape."""

import asyncio
import logging
import time
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from pydantic import BaseModel, Field

from agents.events import ModelCall, Trouble
from agents.records import Options
from agents.stages import count_call

if TYPE_CHECKING:  # importing openai takes a second, which quote mode does not pay
    from openai import AsyncOpenAI, OpenAIError
    from openai.types.chat import ChatCompletionMessage
    from openai.types.chat import ChatCompletionMessageParam as Message
    from openai.types.shared_params import FunctionDefinition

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
    checker: str | None = None
    timeout: float = Field(45, gt=0)  # seconds for one call, its retries included
    retries: int = Field(2, ge=0)
    concurrency: int = Field(32, ge=1)  # a question takes up to four at once
    max_tokens: int = Field(4000, ge=1)  # of output, which includes a reasoning model's thinking


class ToolCall(NamedTuple):
    name: str
    arguments: str  # JSON, not yet validated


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
        self._absence: Trouble = "no_model"
        self._slots = asyncio.Semaphore(options.concurrency)
        # A desk holds this around each piece of work. Its backlog then waits here, and a
        # question gets the next free slot.
        self.bulk = asyncio.Semaphore(options.concurrency)
        self._advice_given: set[str] = set()

    @property
    def available(self) -> bool:
        return self._client is not None

    @property
    def busy(self) -> bool:
        """Whether another call would have to wait its turn."""
        return self._slots.locked()

    def over_budget(self) -> "Models":
        """The same, for a day whose tokens are spent."""
        spent = Models(None, self.options, self._by_agent)
        spent._absence = "over_budget"
        return spent

    async def ask(self, agent: str, shape: type[Shape], messages: "list[Message]") -> Shape:
        """Raises ModelError, whatever went wrong."""
        return cast(Shape, await self.ask_or_call(agent, shape, messages, tools=()))

    async def ask_or_call(
        self,
        agent: str,
        shape: type[Shape],
        messages: "list[Message]",
        tools: Sequence[type[BaseModel]],
        timeout: float | None = None,
    ) -> Shape | list[ToolCall]:
        """As `ask`, but the model may call tools, each given as the shape of its arguments."""
        model = self._by_agent.get(agent, self.options.default)
        if not self._client or not model:
            raise ModelError(self._absence)
        from openai import OpenAIError

        try:
            # In this order, so that the wait for a slot does not count against the timeout.
            async with self._slots, asyncio.timeout(timeout or self.options.timeout):
                message = await self._complete(self._client, agent, model, shape, messages, tools)
            self._advice_given.clear()
            calls = [call.function for call in message.tool_calls or () if call.type == "function"]
            if tools and calls:
                return [ToolCall(call.name, call.arguments) for call in calls]
            return shape.model_validate_json(message.content or "")
        except TimeoutError as error:
            raise _failure(agent, "timeout", error) from error
        except OpenAIError as error:
            raise self._explained(agent, model, error) from error
        # A refusal, JSON cut short, a proxy's login page or a half-compatible server.
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise _failure(agent, "unusable", error) from error

    async def _complete(
        self,
        client: "AsyncOpenAI",
        agent: str,
        model: str,
        shape: type[BaseModel],
        messages: "list[Message]",
        tools: Sequence[type[BaseModel]],
    ) -> "ChatCompletionMessage":
        from openai import omit

        schema = {"name": shape.__name__, "strict": True, "schema": _strict(shape)["parameters"]}
        started, usage = time.monotonic(), None
        try:
            completion = await client.chat.completions.create(
                model=model,
                messages=messages,
                response_format=cast(Any, {"type": "json_schema", "json_schema": schema}),
                tools=[{"type": "function", "function": _strict(tool)} for tool in tools] or omit,
                max_completion_tokens=self.options.max_tokens,
            )
            usage = completion.usage
            return completion.choices[0].message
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


@cache
def _strict(shape: type[BaseModel]) -> "FunctionDefinition":
    from openai import pydantic_function_tool

    return cast("FunctionDefinition", dict(pydantic_function_tool(shape)["function"]))


def _failure(agent: str, trouble: Trouble, error: Exception) -> ModelError:
    # An error's own text can quote the prompt, so only --debug shows it.
    cause = getattr(error, "status_code", type(error).__name__)
    log.warning("The %s model call failed: %s (%s)", agent, trouble, cause)
    log.debug("%s", error)
    return ModelError(trouble)
