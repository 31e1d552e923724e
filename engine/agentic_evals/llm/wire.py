"""One call through litellm, and what its failure means."""

import asyncio
import importlib
import logging
import math
import os
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any, Literal

from agentic_evals.llm.models import is_ollama, stand_in_key
from agentic_evals.model.spending import ModelChoice
from agentic_evals.model.text import one_line, shorten
from agentic_evals.project.environment import secrets_by_name

Kind = Literal["busy", "too-long", "no-images", "no-schema", "denied", "fatal", "refused"]

# Without these litellm fetches lists from the network, and reads the working folder's .env.
_SETTINGS = {
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_OFFLINE_MODE": "True",
    "LITELLM_MODE": "PRODUCTION",
}
_CONTEXT_STEP = 32_768
_LEAST_CONTEXT = 1000
_OF_IMAGES = re.compile(r"image|\bvision\b|multi-?modal|mmproj", re.IGNORECASE)
_OF_SCHEMAS = re.compile(r"response_format|output_format|schema|tool|grammar", re.IGNORECASE)
_OF_CREDIT = re.compile(r"insufficient_quota|credit balance", re.IGNORECASE)
_PREFIXES = re.compile(r"^(?:litellm\.\w+: |\w+Error: |\w+Exception - )+")


@dataclass(frozen=True)
class Request:
    messages: list[dict[str, Any]]
    tokens: int
    """Our count of its input."""
    reply_tokens: int
    schema: dict[str, Any] | None = None
    tools: Sequence[dict[str, Any]] = ()
    """As OpenAI's API describes functions."""
    temperature: float = 0


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str


@dataclass(frozen=True)
class Completion:
    text: str
    was_cut_off: bool
    input_tokens: int
    output_tokens: int
    tool_calls: tuple[ToolCall, ...] = ()


class Failure(Exception):
    def __init__(self, kind: Kind, status: int, message: str, wait: float | None) -> None:
        super().__init__(message)
        self.kind = kind
        self.status = status
        self.wait = wait
        """The seconds that Retry-After asks for."""


async def prepare() -> None:
    """The import takes seconds, so it is made off the event loop, and only for a real call."""
    await asyncio.to_thread(_litellm)


async def close() -> None:
    """litellm keeps connections and a logging task, which would outlive the event loop."""
    if _litellm.cache_info().currsize:
        with suppress(Exception):
            await _litellm().close_litellm_async_clients()
            _litellm().in_memory_llm_clients_cache.flush_cache()
            logs = importlib.import_module("litellm.litellm_core_utils.logging_worker")
            await asyncio.wait_for(logs.GLOBAL_LOGGING_WORKER.flush(), 2)
            await logs.GLOBAL_LOGGING_WORKER.stop()


async def call(choice: ModelChoice, request: Request, most_output: int) -> Completion:
    messages, schema = request.messages, request.schema
    shape = {
        "type": "json_schema",
        "json_schema": {"name": "reply", "schema": schema, "strict": True},
    }
    try:
        response = await _litellm().acompletion(
            model=choice.name,
            api_base=choice.api_base,
            api_key=stand_in_key(choice),
            messages=messages,
            response_format=shape if schema else None,
            max_tokens=most_output,
            tools=list(request.tools) or None,
            temperature=request.temperature,
            drop_params=True,
            # Its own retries ignore Retry-After, and its time limit is for each read.
            max_retries=0,
            timeout=choice.seconds * 2,
            **({"num_ctx": _context(request, most_output)} if is_ollama(choice.name) else {}),
        )
        first, usage = response.choices[0], getattr(response, "usage", None)
    except Exception as error:
        has_images = any(isinstance(message["content"], list) for message in messages)
        raise _failure(error, choice.name, has_images, bool(schema)) from None
    counted = getattr(usage, "prompt_tokens", 0) or 0
    if is_ollama(choice.name) and _LEAST_CONTEXT <= counted < request.tokens / 2:
        raise Failure("too-long", 200, "The server read only a part of the prompt", None)
    return Completion(
        text=first.message.content or "",
        was_cut_off=first.finish_reason == "length",
        input_tokens=counted,
        output_tokens=getattr(usage, "completion_tokens", 0) or 0,
        tool_calls=tuple(
            ToolCall(each.id, each.function.name or "", each.function.arguments or "{}")
            for each in first.message.tool_calls or ()
        ),
    )


def _context(request: Request, most_output: int) -> int:
    """Ollama cuts a prompt to 4k unless told. It reloads for another size, so there are few."""
    return _CONTEXT_STEP * math.ceil((request.tokens * 1.3 + most_output) / _CONTEXT_STEP)


@cache
def _litellm() -> Any:
    os.environ.update(_SETTINGS)
    litellm: Any = importlib.import_module("litellm")
    litellm.suppress_debug_info = True
    litellm.telemetry = False
    logging.getLogger("LiteLLM").disabled = True
    warnings.filterwarnings("ignore", module="pydantic|litellm")
    return litellm


def _failure(error: Exception, name: str, has_images: bool, has_schema: bool) -> Failure:
    text = _without_secrets(str(error))
    status = getattr(error, "status_code", None) or 0
    unnamed = text.replace(name.partition("/")[2], "")
    kind: Kind = "refused"
    if isinstance(error, _litellm().ContextWindowExceededError) or status == 413:
        kind = "too-long"
    elif status in (401, 403):
        kind = "denied"
    elif has_images and status in (400, 404, 415, 422, 500) and _OF_IMAGES.search(unnamed):
        kind = "no-images"
    elif has_schema and status in (400, 422) and _OF_SCHEMAS.search(text):
        kind = "no-schema"
    elif status in (402, 404) or _OF_CREDIT.search(text) or "Provider NOT provided" in text:
        kind = "fatal"
    elif status in (408, 409, 429) or status >= 500:
        kind = "busy"
    inner = re.search(r'"message": ?"((?:[^"\\]|\\.)+)"', text)
    message = inner[1] if inner else _PREFIXES.sub("", text).partition("\n")[0]
    if re.search(r"Connection error|Cannot connect", message):
        message, status = "The server cannot be reached", 0
    headers = getattr(error, "litellm_response_headers", None) or {}
    wait = {key.lower(): value for key, value in headers.items()}.get("retry-after")
    return Failure(kind, status, shorten(one_line(message), 200).rstrip("."), _seconds(wait))


def _seconds(retry_after: str | None) -> float | None:
    if retry_after is None:
        return None
    if re.fullmatch(r"\d+(\.\d+)?", retry_after.strip()):
        return float(retry_after)
    with suppress(ValueError, TypeError):
        return max(0, (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds())
    return None


def _without_secrets(text: str) -> str:
    """A server may quote the key that it refuses, and reasons are stored and published."""
    for name, value in secrets_by_name().items():
        text = text.replace(value, f"[{name}]")
    return re.sub(r"(?<=://)[^/\s@]+@", "", text)
