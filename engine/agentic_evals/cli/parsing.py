"""Turning what was typed into options. No message here repeats a value that may be a secret."""

import math
import re
from typing import Any

from typer import Context

from agentic_evals.model.access import Given
from agentic_evals.model.errors import BadInput
from agentic_evals.model.flows import FLOW_PREFIX
from agentic_evals.model.plan import Options
from agentic_evals.project.app_settings import HEADER_NAME

_IS_IT_SET = "If its value comes from a variable, check that it is set."


def review_options(context: Context) -> Options:
    """Gather the shared parameters that were given, which leaves the others to the config."""
    typed: dict[str, Any] = {
        name: value
        for name, value in context.params.items()
        if (source := context.get_parameter_source(name)) and source.name != "DEFAULT"
    }
    if "price" in typed:
        typed["price"] = _price(typed["price"])
    if not math.isfinite(typed.get("max_cost", 0)):
        raise BadInput("--max-cost must be an amount.", "Write it like 2.50.")
    if "max_cost" in typed:
        typed["caps_cost"] = True
    if "flow" in typed:
        flows = (FLOW_PREFIX + name.removeprefix(FLOW_PREFIX) for name in typed["flow"])
        typed["targets"] = (*typed.get("targets", ()), *flows)
    if typed.get("signed_out") and typed.keys() & {"cookie", "storage_state"}:
        raise BadInput("--signed-out contradicts --cookie and --storage-state.", "Drop one.")
    if (given := _given(typed)) != Given():
        typed["given"] = given
    return Options.model_validate(
        typed | {name: str(typed[name]) for name in ("level", "fail_on") if name in typed}
    )


def _given(typed: dict[str, Any]) -> Given:
    if ":" not in typed.get("basic_auth", ":"):
        raise BadInput("--basic-auth is not USER:PASSWORD.", _IS_IT_SET)
    if not re.match(r"(ws|http)s?://\w|(ws|http)s?://\[", typed.get("browser_endpoint", "ws://a")):
        raise BadInput("--browser-endpoint is not a URL.", "Begin it with ws:// or http://.")
    for name in (name for name in ("scheduler", "storage_state") if typed.get(name) == ""):
        raise BadInput(f"--{name.replace('_', '-')} is empty.", _IS_IT_SET)
    cookies = [pair for text in typed.get("cookie", ()) for pair in text.strip("; ").split(";")]
    return Given.model_validate(
        typed
        | {
            "headers": _pairs(typed.get("header", ()), ":", "--header", "'NAME: VALUE'"),
            "cookies": _pairs(cookies, "=", "--cookie", "NAME=VALUE"),
        }
    )


def _pairs(texts: list[str], sign: str, flag: str, form: str) -> dict[str, str]:
    pairs = {}
    for text in texts:
        name, _, value = map(str.strip, text.partition(sign))
        if not (HEADER_NAME.fullmatch(name) and value):
            raise BadInput(f"A {flag} is not written as {form}.", _IS_IT_SET)
        pairs[name] = value
    return pairs


def _price(text: str) -> tuple[float, float]:
    found = re.fullmatch(r"\$?(\d*\.?\d+) *[,/] *\$?(\d*\.?\d+)", text.strip())
    if not found:
        raise BadInput(f"--price {text} is not two amounts.", "Write it like 3,15 or 0.25,1.5.")
    return float(found[1]), float(found[2])
