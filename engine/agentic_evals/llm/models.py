"""Which model a run uses and what is known of it, without the slow import of litellm."""

import difflib
import importlib.util
import json
import os
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from agentic_evals.model.errors import BadInput
from agentic_evals.model.plan import Options
from agentic_evals.model.spending import ModelChoice, Price
from agentic_evals.model.urls import host_of, is_loopback

NAME_VARIABLE = "AGENTIC_EVALS_MODEL"
BASE_VARIABLE = "AGENTIC_EVALS_API_BASE"


class _Provider(NamedTuple):
    keys: tuple[str, ...]
    suggested: str


_PROVIDERS = {
    "anthropic": _Provider(("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"), "claude-sonnet-5-5"),
    "openai": _Provider(("OPENAI_API_KEY",), "gpt-6.2-sol"),
    "gemini": _Provider(("GEMINI_API_KEY", "GOOGLE_API_KEY"), "gemini-flash-latest"),
    "mistral": _Provider(("MISTRAL_API_KEY",), "mistral-large-latest"),
    "xai": _Provider(("XAI_API_KEY",), "grok-4.7"),
}
_SECONDS_ON_THIS_MACHINE = 600
"""Without a GPU, a model takes minutes to read a page."""


class Suggestion(NamedTuple):
    name: str
    why: str


def suggestions() -> list[Suggestion]:
    """A model for each provider whose key is set. A key alone never puts one to use."""
    return [
        Suggestion(f"{name}/{provider.suggested}", f"{key} is set")
        for name, provider in _PROVIDERS.items()
        if (key := _key_of(name))
    ]


def named(options: Options) -> str | None:
    if options.no_model and options.model:
        raise BadInput("--model and --no-model contradict each other.", "Drop one of them.")
    name = options.model or os.environ.get(NAME_VARIABLE, "")
    return None if options.no_model else name.strip() or None


def choose(options: Options) -> ModelChoice | None:
    if not (name := named(options)):
        return None
    base = os.environ.get(BASE_VARIABLE, "").strip() or None
    if base and not _is_url(base):
        raise BadInput(f"{BASE_VARIABLE} is not a URL.", "Write it like http://localhost:8080/v1.")
    entry = _entry(name)
    if "/" not in name:
        if not entry:
            raise BadInput(f"The provider of the model {name} is not known.", _remedy(name, base))
        if entry["litellm_provider"] in _PROVIDERS:
            name = f"{entry['litellm_provider']}/{name}"
    provider = name.partition("/")[0]
    if provider in _PROVIDERS and not (base or _key_of(provider)):
        raise BadInput(
            f"{name} needs a key.",
            f"Set {_PROVIDERS[provider].keys[0]}, or {BASE_VARIABLE} for a server of your own.",
        )
    if base and provider == "anthropic":
        # litellm adds /v1 for this provider, and for no other.
        base = base.rstrip("/").removesuffix("/v1")
    costs = [entry.get(f"{side}_cost_per_token") for side in Price._fields]
    listed = (
        None
        if None in costs
        else Price(*(round(cost * 1e6, 6) for cost in costs if cost is not None))
    )
    vision = bool(entry.get("supports_vision")) if entry else None
    choice = ModelChoice(
        name=name,
        api_base=base,
        price=options.price or listed,
        vision=vision if options.vision is None else options.vision,
        context=entry.get("max_input_tokens"),
        longest_reply=entry.get("max_output_tokens"),
        reasons=bool(entry.get("supports_reasoning")) or is_ollama(name),
        max_cost=options.max_cost,
        max_tokens=options.max_tokens,
    )
    if options.caps_cost and options.max_cost and receiver(choice) and not choice.price:
        raise BadInput(
            f"The price of {name} is not known, so a cap on its cost cannot be kept.",
            "Give the price with --price, or drop that cap and set --max-tokens.",
        )
    usual = choice.seconds if receiver(choice) else _SECONDS_ON_THIS_MACHINE
    return choice.model_copy(update={"seconds": options.model_timeout or usual})


def receiver(choice: ModelChoice) -> str | None:
    """Who is sent the prompts, unless they stay on this machine."""
    provider = choice.name.partition("/")[0]
    # Ollama passes these on to its own servers, though it listens on loopback.
    if choice.name.endswith(("-cloud", ":cloud")):
        return "ollama.com"
    variables = (f"{provider.partition('_')[0].upper()}_{end}" for end in ("API_BASE", "BASE_URL"))
    if base := choice.api_base or next(filter(None, map(os.environ.get, variables)), None):
        return None if is_loopback(host_of(base)) else host_of(base)
    return None if is_ollama(choice.name) else provider


def is_ollama(name: str) -> bool:
    return name.partition("/")[0] in ("ollama", "ollama_chat")


def stand_in_key(choice: ModelChoice) -> str | None:
    """A server of one's own may need no key, but litellm calls none without one."""
    provider = choice.name.partition("/")[0]
    return "none" if provider in _PROVIDERS and choice.api_base and not _key_of(provider) else None


def _key_of(provider: str) -> str | None:
    return next((key for key in _PROVIDERS[provider].keys if os.environ.get(key)), None)


def _is_url(text: str) -> bool:
    try:
        parts = urlsplit(text)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _remedy(name: str, base: str | None) -> str:
    if base:
        return f"Write openai/{name} for a server that speaks OpenAI's API."
    chats = [key for key, entry in _listed().items() if entry.get("mode") == "chat"]
    nearest = difflib.get_close_matches(name, chats, n=1, cutoff=0.8)
    return f"Did you mean {nearest[0]}?" if nearest else "Write it as PROVIDER/MODEL."


def _entry(name: str) -> dict[str, Any]:
    if name in _listed():
        return _listed()[name]
    provider, _, short = name.partition("/")
    entry = _listed().get(short, {})
    return entry if str(entry.get("litellm_provider")).startswith(provider) else {}


@cache
def _listed() -> dict[str, dict[str, Any]]:
    """litellm's own list of models. Without it every price is merely unknown."""
    spec = importlib.util.find_spec("litellm")
    assert spec
    path = Path(str(spec.origin)).with_name("model_prices_and_context_window_backup.json")
    return json.loads(path.read_bytes()) if path.exists() else {}
