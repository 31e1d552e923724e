"""Declaring a tool: its signature gives the schemas, and its docstring the description."""

import asyncio
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType
from typing import Any, Literal

from mcp.types import Tool as Listed
from mcp.types import ToolAnnotations
from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from agentic_evals.mcp.context import Turn
from agentic_evals.mcp.errors import bad_arguments

Effect = Literal["reads", "asks", "stores", "browses", "spends", "publishes"]
"""Reading the store; asking the server's own model, within one budget; writing to the store;
loading pages; paying a model; creating issues or files."""

_OF_ANY_REPLY = {
    "status": {"type": "string", "description": "running: poll job_id"},
    "job_id": {"type": "string"},
}


@dataclass(frozen=True)
class Tool:
    function: Callable[..., Any]
    effect: Effect
    waits_itself: bool

    @property
    def name(self) -> str:
        return self.function.__name__

    def listed(self, spends: bool) -> Listed:
        reply = inspect.signature(self.function).return_annotation
        output = None
        if issubclass(reply, BaseModel):
            # Nothing is required, since an error or a running job is sent in the reply's stead.
            output = _tidied(reply.model_json_schema(mode="serialization"))
            output.pop("required", None)
            output["properties"] = output["properties"] | _OF_ANY_REPLY
        return Listed(
            name=self.name,
            description=" ".join(str(self.function.__doc__).split()),
            input_schema=_tidied(self._arguments.model_json_schema()),
            output_schema=output,
            annotations=ToolAnnotations(
                read_only_hint=self.effect in ("reads", "asks"),
                # Money that is spent cannot be had back.
                destructive_hint=self.effect in ("spends", "publishes")
                or (spends and self.effect != "asks" and "confirm" in self._arguments.model_fields),
                idempotent_hint=self.effect == "reads",
                open_world_hint=self.effect not in ("reads", "stores"),
            ),
        )

    async def run(self, turn: Turn, arguments: dict[str, Any]) -> Any:
        try:
            given = dict(self._arguments.model_validate(_without_nulls(arguments)))
        except ValidationError as error:
            raise bad_arguments(error, _tidied(self._arguments.model_json_schema())) from None
        if inspect.iscoroutinefunction(self.function):
            return await self.function(turn, **given)
        return await asyncio.to_thread(self.function, turn, **given)

    @cached_property
    def _arguments(self) -> type[BaseModel]:
        _, *parameters = inspect.signature(self.function).parameters.values()
        fields: dict[str, Any] = {
            parameter.name: (
                parameter.annotation,
                ... if parameter.default is parameter.empty else parameter.default,
            )
            for parameter in parameters
        }
        return create_model(self.name, __config__=ConfigDict(extra="forbid"), **fields)


def tool(effect: Effect, waits_itself: bool = False) -> Callable[[Callable[..., Any]], Tool]:
    return lambda function: Tool(function, effect, waits_itself)


def tools_in(*modules: ModuleType) -> dict[str, Tool]:
    found = (each for module in modules for each in vars(module).values())
    return {each.name: each for each in found if isinstance(each, Tool)}


def _without_nulls(value: Any) -> Any:
    """Many clients send null for what they mean to leave out."""
    if isinstance(value, dict):
        return {
            key: _without_nulls(each)
            for key, each in value.items()
            if each is not None or key == "score"
        }
    return list(map(_without_nulls, value)) if isinstance(value, list) else value


def _tidied(schema: dict[str, Any]) -> dict[str, Any]:
    """With no references, titles or null alternatives, which cost tokens and trip some clients."""
    definitions = schema.pop("$defs", {})

    def tidy(node: dict[str, Any]) -> dict[str, Any]:
        if reference := node.pop("$ref", None):
            node = definitions[reference.rpartition("/")[2]] | node
        if node.get("default", ...) is None and "anyOf" in node:
            return tidy(dict(node.pop("anyOf")[0]) | node)
        node = {key: value for key, value in node.items() if key != "title"}
        if node.get("default") in (None, [], ""):
            node.pop("default", None)
        # Gemini refuses the exclusive bound, which is still held to when the arguments are read.
        if "exclusiveMinimum" in node:
            node["minimum"] = node.pop("exclusiveMinimum")
        if "properties" in node:
            node["properties"] = {k: tidy(dict(v)) for k, v in node["properties"].items()}
        if "anyOf" in node:
            node["anyOf"] = [tidy(dict(each)) for each in node["anyOf"]]
        if "items" in node:
            node["items"] = tidy(dict(node["items"]))
        return node

    return tidy(schema)
